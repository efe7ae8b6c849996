package stored_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/golden"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/keys"
	"github.com/quartet-operators/quartet/storage-client-operator/test/integration/stored"
)

// decode returns the sample's object of that kind and name, and fails the test if its Go type loses any of it.
func decode[T any](t *testing.T, sample, kind, name string) *T {
	t.Helper()
	g := NewWithT(t)

	for _, object := range stored.Objects(t, sample) {
		if object.GetKind() != kind || object.GetName() != name {
			continue
		}

		typed := new(T)
		err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, typed, true)
		g.Expect(err).NotTo(HaveOccurred())

		written, err := json.Marshal(object)
		g.Expect(err).NotTo(HaveOccurred())
		golden.Whole(t, written, typed)

		return typed
	}

	t.Fatalf("%s has no %s %s", sample, kind, name)

	return nil
}

// providerSecrets reads Secrets from the provider's sample.
type providerSecrets struct {
	client.Reader
	t *testing.T
}

func (p providerSecrets) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	secret := decode[corev1.Secret](p.t, stored.Provider, "Secret", key.Name)
	secret.DeepCopyInto(into.(*corev1.Secret))

	return nil
}

func loadProviderKeys(t *testing.T) keys.Keys {
	loaded, err := keys.Load(t.Context(), providerSecrets{t: t}, "")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return loaded
}

func storedConsumer(t *testing.T) *storage.StorageConsumer {
	return decode[storage.StorageConsumer](t, stored.Provider, "StorageConsumer", "shop")
}

func TestTheTicketIsStillVerifiedByTheProvidersKeys(t *testing.T) {
	g := NewWithT(t)
	providerKeys := loadProviderKeys(t)
	text := decode[ocs.StorageClient](t, stored.Client, "StorageClient", "shop").Spec.OnboardingTicket

	signed, err := ticket.Parse(text)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(signed.Verify(&providerKeys.Signer.PublicKey)).To(Succeed())

	g.Expect(signed.Ticket).To(Equal(ticket.Ticket{
		ID:       storedConsumer(t).Spec.TicketID,
		Expiry:   1798852558,
		QuotaGiB: 1,
		Role:     ticket.ClientRole,
		Pin:      providerKeys.Pin(),
	}))

	signedAgain, err := ticket.Sign(signed.Ticket, providerKeys.Signer)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(signedAgain.Text() + "\n").To(Equal(text))
}

func TestTheClientsIdentityIsStillTheOneThatItsProviderDerives(t *testing.T) {
	g := NewWithT(t)
	providerKeys := loadProviderKeys(t)
	spec := storedConsumer(t).Spec
	secret := decode[corev1.Secret](t, stored.Client, "Secret", identity.SecretKey("", "shop").Name)

	parsed := identity.FromSecret(secret)
	g.Expect(parsed).To(Equal(identity.Identity{
		ConsumerID:   providerKeys.ConsumerID(spec),
		Pin:          providerKeys.Pin(),
		Version:      "4.18.0",
		TicketID:     spec.TicketID,
		Acknowledged: true,
	}))

	g.Expect(parsed.SecretData()).To(Equal(secret.Data))
	g.Expect(secret.Annotations).To(HaveKeyWithValue(identity.ClientAnnotation, "shop"))
}

func TestSharesAndCephUsersKeepTheirNames(t *testing.T) {
	g := NewWithT(t)
	spec := storedConsumer(t).Spec
	keyring := stored.Text(t, stored.CephUsers)

	for _, claim := range []string{"shop-ceph-rbd", "shop-cephfs"} {
		storedShare := decode[storage.StorageShare](t, stored.Provider, "StorageShare", share.Name(spec.Tenant, claim))
		g.Expect(storedShare.Spec.Claim).To(Equal(claim))
		g.Expect(storedShare.Finalizers).To(ConsistOf(storage.Finalizer))

		provisioner, node := share.UserNames(storedShare.Name, spec.TicketID, storedShare.Spec.KeyGeneration)
		data := decode[corev1.Secret](t, stored.Provider, "Secret", storedShare.Name).Data
		g.Expect(string(data[share.ProvisionerID])).To(Equal(provisioner))
		g.Expect(string(data[share.NodeID])).To(Equal(node))

		const entry = "[client.%s]\n\tkey = %s\n"
		g.Expect(keyring).To(ContainSubstring(fmt.Sprintf(entry, provisioner, data[share.ProvisionerKey])))
		g.Expect(keyring).To(ContainSubstring(fmt.Sprintf(entry, node, data[share.NodeKey])))
	}
}

func TestTheHeartbeatKeepsItsLease(t *testing.T) {
	key := consumer.LeaseKey(storedConsumer(t))
	lease := decode[coordinationv1.Lease](t, stored.Provider, "Lease", key.Name)

	NewWithT(t).Expect(lease.Spec.HolderIdentity).To(HaveValue(Equal("shop")))
}

func TestClaimsKeepTheirClusterIDsAndTheirEntriesInTheDriversConfig(t *testing.T) {
	g := NewWithT(t)
	configMap := decode[corev1.ConfigMap](t, stored.Client, "ConfigMap", csi.ConfigMapName)

	config := csi.ParseConfig(configMap.Data[csi.ConfigKey])
	g.Expect(config.String()).To(Equal(configMap.Data[csi.ConfigKey]))

	driversByClaim := map[string]string{"shop-ceph-rbd": csi.RBDDriver, "shop-cephfs": csi.CephFSDriver}

	for name, driver := range driversByClaim {
		claim := decode[ocs.StorageClaim](t, stored.Client, "StorageClaim", name)
		g.Expect(config.Has(claim, *claim.Status.Location, configMap.Namespace)).To(BeTrue(), name)
		g.Expect(claim.Finalizers).To(ConsistOf(ocs.ClaimFinalizer))
		g.Expect(identity.ClientNameOf(claim)).To(Equal("shop"))

		class := decode[storagev1.StorageClass](t, stored.Client, "StorageClass", name)
		g.Expect(class.Provisioner).To(Equal(driver))
		g.Expect(class.Parameters).To(HaveKeyWithValue("clusterID", csi.ClusterID(name)))
		g.Expect(class.Annotations).To(HaveKeyWithValue(ocs.ClaimAnnotation, name))
	}
}

func TestTheClientKeepsItsRecords(t *testing.T) {
	g := NewWithT(t)

	connected := decode[ocs.StorageClient](t, stored.Client, "StorageClient", "shop")
	g.Expect(connected.Finalizers).To(ConsistOf(ocs.ClientFinalizer))

	g.Expect(connected.Annotations).To(Equal(map[string]string{
		ocs.ClaimsMadeAnnotation: "true",
		ocs.DefaultAnnotation:    "true",
	}))

	set := decode[storage.DriverSet](t, stored.Client, "DriverSet", "ocs-client-operator-config")
	g.Expect(set.Finalizers).To(ConsistOf(storage.Finalizer))
}
