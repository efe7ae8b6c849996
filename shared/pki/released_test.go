package pki_test

import (
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/golden"
	"github.com/quartet-operators/quartet/shared/pki"
)

// A keyring that is misread gets a new CA, which its holders do not trust.
func TestAReleasedKeyringGoesOnWhereItWas(t *testing.T) {
	written := time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)

	member := pki.Request{
		CommonName: "member",
		Groups:     []string{"peers"},
		DNSNames:   []string{"member.test"},
		IPs:        []netip.Addr{netip.MustParseAddr("127.0.0.1")},
		Server:     true,
		Client:     true,
	}

	policy := pki.Policy{
		Name:       "sample",
		Leaves:     map[string]pki.Request{"member": member},
		Validity:   90 * 24 * time.Hour,
		CAValidity: 5 * 365 * 24 * time.Hour,
		Overlap:    time.Hour,
	}

	for stage, want := range map[string]pki.Step{
		"founded":    pki.None,
		"introduced": pki.Switch,
		"switched":   pki.Retire,
	} {
		t.Run(stage, func(t *testing.T) {
			g := NewWithT(t)
			keys := golden.WholeFile[pki.Keyring](t, "testdata/v1/"+stage+".json")

			g.Expect(keys.Next(policy, written.Add(time.Minute), true)).To(Equal(pki.None))
			g.Expect(keys.Next(policy, written.Add(2*time.Hour), true)).To(Equal(want))
			g.Expect(keys.Take(pki.Renew, policy, written.Add(80*24*time.Hour))).To(HaveField("Signer", keys.Signer))
		})
	}
}
