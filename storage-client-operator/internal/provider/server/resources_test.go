package server

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/golden"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

var (
	blockShare = storage.StorageShareSpec{Pool: "rbd", EncryptionMethod: "vault"}
	fileShare  = storage.StorageShareSpec{Pool: "cephfs-data", FileSystem: "cephfs"}
)

// resourcesFor returns the resources that a client is sent for a share, as YAML.
func resourcesFor(t *testing.T, spec storage.StorageShareSpec, monitors ...string) string {
	granted := &storage.StorageShare{ObjectMeta: metav1.ObjectMeta{Name: "share-0123"}, Spec: spec}

	secret := &corev1.Secret{Data: map[string][]byte{
		share.ProvisionerID:  []byte("provisioner"),
		share.ProvisionerKey: []byte("one"),
		share.NodeID:         []byte("node"),
		share.NodeKey:        []byte("two"),
	}}

	resources := map[string]json.RawMessage{}
	for _, resource := range claimResources(granted, secret, monitors) {
		resources[resource.GetKind()+"/"+resource.GetName()] = resource.GetData()
	}

	text, err := yaml.Marshal(resources)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return string(text)
}

// A change to a StorageClass in these files replaces that class in every client cluster.
func TestGoldenOffers(t *testing.T) {
	golden.Check(t, "testdata/golden/block.yaml", resourcesFor(t, blockShare, "a=192.0.2.1:3300"))
	golden.Check(t, "testdata/golden/files.yaml", resourcesFor(t, fileShare, "a=192.0.2.1:3300"))
}

func TestTheMountOptionsFollowTheMonitorsPorts(t *testing.T) {
	const (
		msgr2Monitor = "a=192.0.2.1:3300"
		msgr1Monitor = "b=192.0.2.2:6789"
	)

	g := NewWithT(t)

	g.Expect(resourcesFor(t, fileShare, msgr2Monitor, msgr1Monitor)).To(ContainSubstring("ms_mode: prefer-crc"))
	g.Expect(resourcesFor(t, fileShare, msgr1Monitor)).NotTo(ContainSubstring("ms_mode"))
}
