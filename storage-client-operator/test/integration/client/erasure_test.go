package client_test

import (
	"maps"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// annotate sets one of a claim's annotations to true.
func (w world) annotate(name, annotation string) {
	claim := w.claim(name)
	before := claim.DeepCopy()
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, annotation, "true")

	w.Must(w.Client.Patch(w.ctx, claim, client.MergeFrom(before)))
	w.Must(w.Settle())
}

// stored are the claims whose data the provider has.
func (w world) stored() (names []string) {
	w.Model.first.Change(func(p *odfprovider.Provider) {
		for _, consumer := range p.Consumers {
			names = slices.AppendSeq(names, maps.Keys(consumer.Claims))
		}
	})

	return names
}

func awaitsConsentOn(resource string) OmegaMatcher {
	return ContainSubstring("Annotate %s with %s=true", resource, ocs.EraseAnnotation)
}

func TestADeletedClaimIsErasedOnlyWithConsent(t *testing.T) {
	w := connected(t)
	w.Merge(erasable)
	w.remove(w.claim("a-ceph-rbd"))

	t.Log("the client's consent is for its own deletion")
	w.Expect(testkit.Condition(w.claim("a-ceph-rbd"), component.ConditionStalled)).
		To(And(HavePrefix("True ErasureNotConfirmed"), awaitsConsentOn("StorageClaim a-ceph-rbd")))
	w.Expect(w.stored()).To(ConsistOf("a-ceph-rbd", "a-cephfs"))

	w.annotate("a-ceph-rbd", ocs.EraseAnnotation)
	w.Expect(w.Read("a-ceph-rbd", &storageClaim{})).To(BeFalse())
	w.Expect(w.stored()).To(ConsistOf("a-cephfs"))
}

func TestADeletedClientErasesItsDefaultClaimsOnlyWithConsent(t *testing.T) {
	w := connected(t)
	w.remove(w.Now())
	w.Expect(w.stalled()).To(awaitsConsentOn("StorageClient a"))
	w.Expect(w.stored()).To(HaveLen(2))

	w.Merge(erasable)
	w.Must(w.Settle())
	w.Expect(w.Read("a", &storageClient{})).To(BeFalse())
	w.Expect(w.Model.first.Consumers).To(BeEmpty())
}

func TestOffboardingDoesNotEraseWhatAbandonedClaimsHaveLeft(t *testing.T) {
	w := connected(t)
	w.annotate("a-ceph-rbd", ocs.EraseAnnotation)

	for _, name := range []string{"a-ceph-rbd", "a-cephfs"} {
		w.annotate(name, ocs.AbandonAnnotation)
		w.remove(w.claim(name))
	}

	w.remove(w.Now())
	w.Expect(w.stalled()).To(And(HavePrefix("True ErasureNotConfirmed"), awaitsConsentOn("StorageClient a")))

	w.Merge("{metadata: {annotations: {" + ocs.AbandonAnnotation + ": 'true'}}}")
	w.Must(w.Settle())
	w.Expect(w.Read("a", &storageClient{})).To(BeFalse())
	w.Expect(w.stored()).To(HaveLen(2))
}

func TestAClaimThatTheProviderDoesNotHaveNeedsNoConsent(t *testing.T) {
	w := connected(t)
	w.Model.first.Change(func(p *odfprovider.Provider) { delete(p.Consumers[w.consumerID()].Claims, "a-cephfs") })

	w.remove(w.claim("a-cephfs"))
	w.Expect(w.Read("a-cephfs", &storageClaim{})).To(BeFalse())
	w.Expect(w.calls()).NotTo(ContainElement("RevokeStorageClaim"))
}
