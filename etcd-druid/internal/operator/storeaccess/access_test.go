package storeaccess

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

func specOf(t *testing.T, text string) v1alpha1.StoreSpec {
	t.Helper()

	var spec v1alpha1.StoreSpec
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), &spec)).To(Succeed())

	return spec
}

func TestACloudStoreMountsItsSecret(t *testing.T) {
	g := NewWithT(t)
	spec := specOf(t, `{provider: aws, container: b, prefix: /a//b/, endpointOverride: 'http://s3:9000/',
		secretRef: {name: keys}}`)

	access := For("source", spec, "", 1)

	g.Expect(access.Location).To(Equal(store.Location{
		Provider:  store.S3,
		Container: "b",
		Prefix:    "a/b",
		Endpoint:  "http://s3:9000",
	}))
	g.Expect(yaml.Marshal(access.Volumes)).To(MatchYAML(
		"[{name: source, secret: {secretName: keys, optional: true, defaultMode: 0440}}]"))
	g.Expect(*access.Mounts[0].MountPath).To(Equal(access.CredentialsDir))
	g.Expect(PrepareContainer("prepare", "image", access)).To(BeNil())
}

func TestACloudStoreWithNoSecretMountsNothing(t *testing.T) {
	access := For("source", specOf(t, "{provider: gcp, container: b}"), "", 1)

	NewWithT(t).Expect(access).To(Equal(Access{Location: store.Location{Provider: store.GCS, Container: "b"}}))
}

func TestALocalStoreMountsADirectoryOfTheNode(t *testing.T) {
	g := NewWithT(t)
	spec := specOf(t, "{provider: Local, prefix: a, secretRef: {name: keys}}")
	secret := &corev1.Secret{StringData: map[string]string{"hostPath": "/mnt/\n"}}

	access := For("target", spec, HostPath(secret), 7)

	g.Expect(yaml.Marshal(access.Volumes)).To(MatchYAML(
		"[{name: target, hostPath: {path: /mnt/default.bkp, type: DirectoryOrCreate}}]"))
	g.Expect(access.Location.String()).To(Equal("file://" + *access.Mounts[0].MountPath + "/a"))
	g.Expect(access.CredentialsDir).To(BeEmpty())

	command := PrepareContainer("prepare", "image", access).Command
	g.Expect(command).To(HaveExactElements("/etcd-agent", "prepare-local", mountRoot+"/target/a", "--owner", "7"))

	g.Expect(HostPath(nil)).To(Equal(store.DefaultHostPath))
}
