package webhooks

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/pki"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// startAged starts two replicas on keys of the given ages.
func startAged(t *testing.T, caAge, leafAge time.Duration) (*testRelease, pki.Keyring) {
	release := installRelease(t)
	policy := policyFor(release.configurations().request())
	now := time.Now()

	aged, err := pki.Keyring{}.Take(pki.Found, policy, now.Add(-caAge))
	release.Expect(err).NotTo(HaveOccurred())

	aged.Leaves = nil
	aged, err = aged.Take(pki.Renew, policy, now.Add(-leafAge))
	release.Expect(err).NotTo(HaveOccurred())

	release.store(aged)
	release.startReplica(release.Address)
	release.startReplica(testenv.FreeAddress(t))
	release.awaitAgreement()

	return release, aged
}

// finishRotation takes a rotation of the CA through its stages. It moves the start of each stage into the past, so
// that the test need not wait for the overlap.
func (r *testRelease) finishRotation(old pki.Keyring) {
	r.t.Helper()

	shortenOverlap := func(keys pki.Keyring) {
		keys.Since = time.Now().Add(300*time.Millisecond - policyFor(pki.Request{}).Overlap)
		r.store(keys)
	}

	r.Eventually(r.keys).Should(HaveField("Successor", Not(BeNil())))
	introduced := r.awaitAgreement()
	r.Expect(introduced.Leaves).To(Equal(old.Leaves))
	shortenOverlap(introduced)

	r.Eventually(r.keys).Should(HaveField("Retired", Equal(old.Signer.Cert)))
	shortenOverlap(r.awaitAgreement())

	r.Eventually(r.keys).Should(HaveField("Rotating()", false))
	r.Expect(r.awaitAgreement().Bundle()).To(Equal(introduced.Successor.Cert))
}

func TestAnOldCertificateIsRenewedWithNoGap(t *testing.T) {
	release, keys := startAged(t, 100*day, day)

	stopWatching := release.watchForGaps()
	defer stopWatching()

	keys.Leaves = nil
	old, err := keys.Take(pki.Renew, policyFor(release.configurations().request()), time.Now().Add(-70*day))
	release.Expect(err).NotTo(HaveOccurred())

	release.store(old)
	release.Eventually(release.keys).ShouldNot(HaveField("Leaves", old.Leaves))
	release.Expect(release.awaitAgreement().Bundle()).To(Equal(old.Bundle()))
}

func TestAnOldCAIsRotatedWithNoGap(t *testing.T) {
	release, old := startAged(t, 4*365*day, day)

	stopWatching := release.watchForGaps()
	defer stopWatching()

	release.finishRotation(old)
}

func TestExpiredKeysAreReplaced(t *testing.T) {
	release, expired := startAged(t, 6*365*day, 6*365*day)
	release.Expect(release.keys().Bundle()).NotTo(Equal(expired.Bundle()))
}

func TestLostKeysAreRotatedWithNoGap(t *testing.T) {
	losses := map[string]func(*testRelease){
		"deleted": func(release *testRelease) {
			release.Expect(admin.Delete(release.t.Context(), release.secret())).To(Succeed())
		},
		"garbled": func(release *testRelease) { release.storeRaw([]byte(`{"signer": `)) },
		"a wrong key": func(release *testRelease) {
			keys := release.keys()
			keys.Signer.Key = keys.Leaves[servingLeaf].Key
			release.store(keys)
		},
	}

	for name, lose := range losses {
		t.Run(name, func(t *testing.T) {
			release, old := startAged(t, day, day)

			stopWatching := release.watchForGaps()
			defer stopWatching()

			lose(release)
			release.finishRotation(old)
		})
	}
}
