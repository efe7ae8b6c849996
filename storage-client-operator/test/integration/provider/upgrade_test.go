package provider_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/storage-client-operator/test/integration/stored"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

// restore creates a sample's objects in a namespace as a backup tool would, with no status and no owners. It returns
// the Secrets.
func (s *site) restore(sample, namespace string) []*unstructured.Unstructured {
	objects := stored.Objects(s.t, sample)

	var secrets []*unstructured.Unstructured
	for _, object := range objects {
		if object.GetKind() == "Secret" {
			secrets = append(secrets, object)
		}
	}

	originalNamespace := secrets[0].GetNamespace()

	for _, object := range objects {
		s.replaceText(object, originalNamespace, namespace)
		object.SetResourceVersion("")
		object.SetOwnerReferences(nil)

		if object.GetKind() == "StorageClient" {
			err := unstructured.SetNestedField(object.Object, s.providerAddresses[0], "spec", "storageProviderEndpoint")
			s.Expect(err).NotTo(HaveOccurred())
		}

		s.Expect(s.api.Create(s.t.Context(), object, client.FieldValidation("Strict"))).To(Succeed())
	}

	return secrets
}

// replaceText replaces a text in all of an object's fields. A namespace also appears in classes and in the config.
func (s *site) replaceText(object *unstructured.Unstructured, old, replacement string) {
	encoded, err := json.Marshal(object)
	s.Expect(err).NotTo(HaveOccurred())

	encoded = bytes.ReplaceAll(encoded, []byte(old), []byte(replacement))
	s.Expect(json.Unmarshal(encoded, object)).To(Succeed())
}

func TestWhatTheReleaseStoredGoesOnWorking(t *testing.T) {
	s := newSite(t, externalDrivers)

	keyring := stored.Text(t, stored.CephUsers) + "\n"
	s.mustSucceed(s.cephAdmin().RunWithInput(keyring, "ceph", "auth", "import", "-i", "-"))

	providerSecrets := s.restore(stored.Provider, s.providerRelease.Namespace)
	clientSecrets := s.restore(stored.Client, s.clientRelease.Namespace)

	s.startPrograms()
	s.awaitReady(clientNamed("shop"))
	s.awaitDefaultClaims("shop")

	t.Log("the existing keys get the caps that the driver needs")
	files := s.accessThrough("shop-cephfs")

	awaitAllowed := func(user localceph.Client, verb, arguments string) {
		s.Eventually(func() error {
			_, err := user.Run("ceph fs subvolume %s %s", verb, files.subvolume(arguments))

			return err
		}, time.Minute).Should(Succeed(), verb)
	}

	awaitAllowed(files.provisioner, "create", "volume")
	awaitAllowed(files.node, "metadata set", "volume key value")
	awaitAllowed(files.provisioner, "metadata ls", "volume")

	t.Log("the existing block keys lose the right to blocklist a network")
	block := s.accessThrough("shop-ceph-rbd")

	s.Eventually(func() error {
		_, err := block.node.Run("ceph osd blocklist range add 203.0.113.0/24")

		return err
	}, time.Minute).Should(MatchError(ContainSubstring("access denied")))

	t.Log("the block class is replaced, for the same cluster ID")
	class := &storagev1.StorageClass{}
	s.readAtClient("shop-ceph-rbd", class)
	s.Expect(class.Parameters).To(HaveKeyWithValue("mapOptions", "ms_mode=prefer-crc"))
	s.Expect(class.Parameters).To(HaveKeyWithValue("clusterID", "bad3a2cbc648f2bf119fc0a8b68600eb"))

	t.Log("no key and no identity has changed")

	for _, before := range slices.Concat(providerSecrets, clientSecrets) {
		after := &unstructured.Unstructured{}
		after.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Secret"))

		s.Expect(s.api.Get(t.Context(), client.ObjectKeyFromObject(before), after)).To(Succeed())
		s.Expect(after.Object["data"]).To(Equal(before.Object["data"]), before.GetName())
	}
}
