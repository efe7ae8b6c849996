package client_test

import (
	"maps"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// claimsAtProvider names the claims whose data the first provider has.
func (w world) claimsAtProvider() []string {
	var names []string

	w.changeProvider(func(p *odfprovider.Provider) {
		for _, record := range p.Consumers {
			names = slices.AppendSeq(names, maps.Keys(record.Claims))
		}
	})

	return names
}

// asksForConsentOn matches a message that tells the user to annotate the resource, given as "KIND NAME".
func asksForConsentOn(resource string) OmegaMatcher {
	return ContainSubstring("Annotate %s with %s=true", resource, ocs.EraseAnnotation)
}

func TestADeletedClaimIsErasedOnlyWithConsent(t *testing.T) {
	w := newConnectedWorld(t)

	t.Log("the client's consent is only for its own deletion")
	w.Merge(withEraseConsent)
	w.deleteAndSettle(w.claim(blockClaim))

	w.Expect(w.blockClaimStalled()).To(HavePrefix("True ErasureNotConfirmed"))
	w.Expect(w.blockClaimStalled()).To(asksForConsentOn("StorageClaim a-ceph-rbd"))
	w.Expect(w.claimsAtProvider()).To(ConsistOf(blockClaim, fileClaim))

	w.annotateClaim(blockClaim, ocs.EraseAnnotation)
	w.Expect(w.Read(blockClaim, &storageClaim{})).To(BeFalse())
	w.Expect(w.claimsAtProvider()).To(ConsistOf(fileClaim))
}

func TestADeletedClientErasesItsDefaultClaimsOnlyWithConsent(t *testing.T) {
	w := newConnectedWorld(t)

	w.deleteAndSettle(w.Now())
	w.Expect(w.clientStalled()).To(asksForConsentOn("StorageClient a"))
	w.Expect(w.claimsAtProvider()).To(HaveLen(2))

	w.Merge(withEraseConsent)
	w.Must(w.Settle())
	w.Expect(w.Read("a", &storageClient{})).To(BeFalse())
	w.Expect(w.Model.first.Consumers).To(BeEmpty())
}

func TestOffboardingDoesNotEraseWhatAbandonedClaimsHaveLeft(t *testing.T) {
	w := newConnectedWorld(t)

	// Abandoning wins over consent.
	w.annotateClaim(blockClaim, ocs.EraseAnnotation)

	for _, name := range []string{blockClaim, fileClaim} {
		w.annotateClaim(name, ocs.AbandonAnnotation)
		w.deleteAndSettle(w.claim(name))
	}

	w.deleteAndSettle(w.Now())
	w.Expect(w.clientStalled()).To(And(HavePrefix("True ErasureNotConfirmed"), asksForConsentOn("StorageClient a")))

	w.Merge(abandoned)
	w.Must(w.Settle())
	w.Expect(w.Read("a", &storageClient{})).To(BeFalse())
	w.Expect(w.claimsAtProvider()).To(HaveLen(2))
}

func TestAClaimThatTheProviderDoesNotHaveNeedsNoConsent(t *testing.T) {
	w := newConnectedWorld(t)
	w.changeProvider(func(p *odfprovider.Provider) { delete(p.Consumers[w.consumerID()].Claims, fileClaim) })

	w.deleteAndSettle(w.claim(fileClaim))

	w.Expect(w.Read(fileClaim, &storageClaim{})).To(BeFalse())
	w.Expect(w.providerCalls()).NotTo(ContainElement("RevokeStorageClaim"))
}
