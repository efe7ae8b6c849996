package webhooks

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/pki"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// startAged starts two replicas on keys of the given ages.
func startAged(t *testing.T, caAge, leafAge time.Duration) (*site, pki.Keyring) {
	s := newSite(t)
	policy := policyFor(s.configurations().request())
	now := time.Now()
	aged, err := pki.Keyring{}.Take(pki.Found, policy, now.Add(-caAge))
	s.Expect(err).NotTo(HaveOccurred())
	aged.Leaves = nil
	aged, err = aged.Take(pki.Renew, policy, now.Add(-leafAge))
	s.Expect(err).NotTo(HaveOccurred())
	s.store(aged)
	s.start(s.Address)
	s.start(testenv.FreeAddress(t))
	s.agree()

	return s, aged
}

// finishRotation moves the start of each stage back, so that its overlap is about to end.
func (s *site) finishRotation(old pki.Keyring) {
	s.t.Helper()

	hurry := func(keys pki.Keyring) {
		keys.Since = time.Now().Add(300*time.Millisecond - policyFor(pki.Request{}).Overlap)
		s.store(keys)
	}

	s.Eventually(s.keys).Should(HaveField("Successor", Not(BeNil())))
	introduced := s.agree()
	s.Expect(introduced.Leaves).To(Equal(old.Leaves))
	hurry(introduced)

	s.Eventually(s.keys).Should(HaveField("Retired", Equal(old.Signer.Cert)))
	hurry(s.agree())

	s.Eventually(s.keys).Should(HaveField("Rotating()", false))
	s.Expect(s.agree().Bundle()).To(Equal(introduced.Successor.Cert))
}

func TestAnOldCertificateIsRenewedWithNoGap(t *testing.T) {
	s, keys := startAged(t, 100*day, day)
	defer s.watchForGaps()()

	keys.Leaves = nil
	old, err := keys.Take(pki.Renew, policyFor(s.configurations().request()), time.Now().Add(-70*day))
	s.Expect(err).NotTo(HaveOccurred())
	s.store(old)
	s.Eventually(s.keys).ShouldNot(HaveField("Leaves", old.Leaves))
	s.Expect(s.agree().Bundle()).To(Equal(old.Bundle()))
}

func TestAnOldCAIsRotatedWithNoGap(t *testing.T) {
	s, old := startAged(t, 4*365*day, day)
	defer s.watchForGaps()()

	s.finishRotation(old)
}

func TestExpiredKeysAreReplaced(t *testing.T) {
	s, expired := startAged(t, 6*365*day, 6*365*day)
	s.Expect(s.keys().Bundle()).NotTo(Equal(expired.Bundle()))
}

func TestLostKeysAreRotatedWithNoGap(t *testing.T) {
	for name, lose := range map[string]func(*site){
		"deleted": func(s *site) { s.Expect(admin.Delete(s.t.Context(), s.secret())).To(Succeed()) },
		"garbled": func(s *site) { s.storeRaw([]byte(`{"signer": `)) },
		"a wrong key": func(s *site) {
			keys := s.keys()
			keys.Signer.Key = keys.Leaves[servingLeaf].Key
			s.store(keys)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, old := startAged(t, day, day)
			defer s.watchForGaps()()

			lose(s)
			s.finishRotation(old)
		})
	}
}
