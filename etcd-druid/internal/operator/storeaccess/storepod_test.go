package storeaccess

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

func specOf(t *testing.T, text string) (spec v1alpha1.StoreSpec) {
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), &spec)).To(Succeed())
	return spec
}

func TestAccess(t *testing.T) {
	g := NewWithT(t)
	cloud := For("source", specOf(t,
		"{provider: aws, container: b, prefix: /a//b/, endpointOverride: 'http://s3:9000/', secretRef: {name: keys}}"), "", 1)
	g.Expect(cloud.Location).To(Equal(store.Location{
		Provider:  store.S3,
		Container: "b",
		Prefix:    "a/b",
		Endpoint:  "http://s3:9000",
	}))

	g.Expect(yaml.Marshal(cloud.Volumes)).To(MatchYAML(
		"[{name: source, secret: {secretName: keys, optional: true, defaultMode: 0440}}]"))
	g.Expect(*cloud.Mounts[0].MountPath).To(Equal(cloud.CredentialsDir))
	g.Expect(PrepareContainer("prepare", "image", cloud)).To(BeNil())

	g.Expect(For("source", specOf(t, "{provider: gcp, container: b}"), "", 1)).To(Equal(Access{Location: store.Location{Provider: store.GCS, Container: "b"}}))

	hostPath := HostPath(&corev1.Secret{StringData: map[string]string{"hostPath": "/mnt/\n"}})
	local := For("target", specOf(t, "{provider: Local, prefix: a, secretRef: {name: keys}}"), hostPath, 7)
	g.Expect(yaml.Marshal(local.Volumes)).To(MatchYAML(
		"[{name: target, hostPath: {path: /mnt/default.bkp, type: DirectoryOrCreate}}]"))
	g.Expect(local.Location.String()).To(Equal("file://" + *local.Mounts[0].MountPath + "/a"))
	g.Expect(local.CredentialsDir).To(BeEmpty())
	g.Expect(PrepareContainer("prepare", "image", local).Command).To(Equal([]string{"/etcd-agent", "prepare-local", MountRoot + "/target/a", "--owner", "7"}))
	g.Expect(HostPath(nil)).To(Equal(store.DefaultHostPath))
}

func TestValidate(t *testing.T) {
	g := NewWithT(t)
	at := field.NewPath("store")
	keys := &corev1.Secret{Data: map[string][]byte{"accessKeyID": []byte("id"), "secretAccessKey": []byte("key")}}
	for _, valid := range []string{
		"{provider: local}", "{provider: S3, container: b}", "{provider: dell, container: b, endpointOverride: 'https://ecs', secretRef: {name: keys, namespace: here}}",
	} {
		g.Expect(Validate(at, specOf(t, valid), "here", keys)).To(BeEmpty(), valid)
	}

	for invalid, complaint := range map[string]string{
		"{}":                                 "store.provider: .*no provider",
		"{provider: Swift}":                  "store.provider: .*unsupported",
		"{provider: S3}":                     "store.container: ",
		"{provider: Local, prefix: a/../..}": "store.prefix: ",
		"{provider: ABS, container: b}":      "store.secretRef: .*is needed",
		"{provider: Local, secretRef: {}}":   "store.secretRef.name: ",
		"{provider: Local, secretRef: {name: keys, namespace: there}}":       "store.secretRef.namespace: .*copy it to here",
		"{provider: S3, container: b, secretRef: {name: keys}}":              "store.secretRef: .*in Secret keys, the key region is missing",
		"{provider: S3, container: b, endpointOverride: 'https://a:b@host'}": "store.endpointOverride: .*no credentials",
		"{provider: Local, endpointOverride: 'https://host'}":                "store.endpointOverride: .*remove",
	} {
		g.Expect(Validate(at, specOf(t, invalid), "here", keys)).To(ConsistOf(MatchError(MatchRegexp(complaint))), invalid)
	}

	g.Expect(Validate(at, specOf(t, "{provider: Local, secretRef: {name: keys}}"), "here", nil)).To(ConsistOf(And(
		HaveField("Type", field.ErrorTypeNotFound), MatchError(
			"store.secretRef: Not found: Secret keys does not exist; create it in here"))))
}
