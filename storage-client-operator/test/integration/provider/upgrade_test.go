package provider_test

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/test/integration/stored"
)

// restore creates a sample's objects in a namespace as a backup tool would, with no status and no owners.
// It returns the Secrets.
func (s *site) restore(sample, namespace string) (secrets []*unstructured.Unstructured) {
	objects := stored.Objects(s.t, sample)

	var original string
	for _, object := range objects {
		if object.GetKind() == "Secret" {
			original = object.GetNamespace()
		}
	}

	for _, object := range objects {
		text, err := json.Marshal(object)
		s.Expect(err).NotTo(HaveOccurred())
		s.Expect(json.Unmarshal([]byte(strings.ReplaceAll(string(text), original, namespace)), object)).To(Succeed())

		object.SetResourceVersion("")
		object.SetOwnerReferences(nil)

		if object.GetKind() == "StorageClient" {
			object.Object["spec"].(map[string]any)["storageProviderEndpoint"] = s.addresses[0]
		}

		s.Expect(s.api.Create(s.t.Context(), object, client.FieldValidation("Strict"))).To(Succeed())

		if object.GetKind() == "Secret" {
			secrets = append(secrets, object)
		}
	}

	return secrets
}

func TestWhatTheReleaseStoredGoesOnWorking(t *testing.T) {
	s := newSite(t, externalDrivers)
	keyring := stored.Text(t, stored.CephUsers) + "\n"
	s.Expect(s.ceph.Admin(t).Feed(keyring, "ceph", "auth", "import", "-i", "-")).Error().NotTo(HaveOccurred())

	secrets := append(s.restore(stored.Provider, s.provider.Namespace), s.restore(stored.Client, s.tenant.Namespace)...)
	s.startPrograms()
	s.Eventually(s.condition("shop", &ocs.StorageClient{}, component.ConditionReady)).Should(HavePrefix("True"))
	s.awaitClaims("shop")

	t.Log("the keys that exist get the caps that the driver needs")
	files := s.accessOf("shop-cephfs")
	run := func(as func(string, ...any) (string, error), verb, arguments string) {
		s.Eventually(func() error {
			_, err := as(
				"ceph fs subvolume %s %s volume %s --group_name %s",
				verb, files.fileSystem, arguments, files.place)
			return err
		}, "1m").Should(Succeed(), verb)
	}

	run(files.provisioner.Run, "create", "")
	run(files.node.Run, "metadata set", "key value")
	run(files.provisioner.Run, "metadata ls", "")

	t.Log("the block keys that exist lose the right to blocklist a network")
	block := s.accessOf("shop-ceph-rbd")
	s.Eventually(func() error {
		_, err := block.node.Run("ceph osd blocklist range add 203.0.113.0/24")
		return err
	}, "1m").Should(MatchError(ContainSubstring("access denied")))

	t.Log("the block class is replaced, for the same cluster ID")
	class := &storagev1.StorageClass{}
	s.Expect(s.api.Get(t.Context(), client.ObjectKey{Name: "shop-ceph-rbd"}, class)).To(Succeed())
	s.Expect(class.Parameters).To(HaveKeyWithValue("mapOptions", "ms_mode=prefer-crc"))
	s.Expect(class.Parameters).To(HaveKeyWithValue("clusterID", "bad3a2cbc648f2bf119fc0a8b68600eb"))

	t.Log("no key and no identity has changed")

	for _, before := range secrets {
		after := &unstructured.Unstructured{}
		after.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Secret"))
		s.Expect(s.api.Get(t.Context(), client.ObjectKeyFromObject(before), after)).To(Succeed())
		s.Expect(after.Object["data"]).To(Equal(before.Object["data"]), before.GetName())
	}
}
