package pki_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/netip"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/shared/pki"
)

const day = 24 * time.Hour

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 500, time.UTC)

func testPolicy() pki.Policy {
	return pki.Policy{
		Name:       "test",
		Validity:   30 * day,
		CAValidity: 300 * day,
		Overlap:    day,
		Leaves: map[string]pki.Request{
			"server": {
				CommonName: "db",
				DNSNames:   []string{"db.example"},
				IPs:        []netip.Addr{netip.MustParseAddr("192.0.2.1")},
				Server:     true,
			},
		},
	}
}

// advance takes the step that is due. It passes the result through JSON, as a caller that stores it would.
func advance(g Gomega, ring pki.Keyring, policy pki.Policy, now time.Time, settled bool) (pki.Keyring, pki.Step) {
	step := ring.Next(policy, now, settled)
	if step == pki.None {
		return ring, step
	}

	next, err := ring.Take(step, policy, now)
	g.Expect(err).NotTo(HaveOccurred())

	text, err := json.Marshal(next)
	g.Expect(err).NotTo(HaveOccurred())

	var stored pki.Keyring
	g.Expect(json.Unmarshal(text, &stored)).To(Succeed())

	return stored, step
}

// trusts returns an error unless a holder of the bundle accepts the leaf for that name at that time.
func trusts(bundle []byte, leaf pki.Pair, name string, now time.Time) error {
	pair, err := tls.X509KeyPair(leaf.Cert, leaf.Key)
	if err != nil {
		return err
	}

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(bundle)
	_, err = pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: name, CurrentTime: now})

	return err
}

func TestHoldersAlwaysTrustEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewGomega(func(message string, _ ...int) { t.Fatal(message) })
		policy := testPolicy()
		now := epoch
		ring, _ := advance(g, pki.Keyring{}, policy, now, false)

		// The slow holder loads a new bundle only now and then, but within a few rounds.
		slow := ring
		lag := 0
		for round := range 90 {
			now = now.Add(time.Duration(rapid.IntRange(0, 4*24).Draw(t, "hours")) * time.Hour)

			if rapid.IntRange(0, 30).Draw(t, "ask") == 0 {
				policy.Rotation = fmt.Sprint(round)
			}

			lag++

			if lag == 2 || rapid.Bool().Draw(t, "reload") {
				slow = ring
				lag = 0
			}

			sameBundle := bytes.Equal(slow.Bundle(), ring.Bundle())
			sameSigner := bytes.Equal(slow.Signer.Cert, ring.Signer.Cert)
			settled := sameBundle && sameSigner

			ring, _ = advance(g, ring, policy, now, settled)
			g.Expect(trusts(slow.Bundle(), ring.Leaves["server"], "db.example", now)).To(Succeed())
			g.Expect(trusts(ring.Bundle(), slow.Leaves["server"], "192.0.2.1", now)).To(Succeed())
		}
	})
}

func TestRotationWaitsForHoldersAndOverlap(t *testing.T) {
	g := NewWithT(t)
	policy := testPolicy()
	first, _ := advance(g, pki.Keyring{}, policy, epoch, false)
	ring := first
	policy.Rotation = "now"

	stages := []struct {
		after   time.Duration
		settled bool
		step    pki.Step
	}{
		{after: 0, settled: false, step: pki.Introduce},
		{after: day / 2, settled: true, step: pki.None},
		{after: day, settled: false, step: pki.None},
		{after: day, settled: true, step: pki.Switch},
		{after: day + day/2, settled: true, step: pki.None},
		{after: 2 * day, settled: false, step: pki.None},
		{after: 2 * day, settled: true, step: pki.Retire},
		{after: 3 * day, settled: true, step: pki.None},
	}

	for _, stage := range stages {
		var step pki.Step
		ring, step = advance(g, ring, policy, epoch.Add(stage.after), stage.settled)
		g.Expect(step).To(Equal(stage.step), "%+v", stage)
	}

	g.Expect(trusts(ring.Bundle(), first.Leaves["server"], "db.example", epoch.Add(3*day))).NotTo(Succeed())

	policy.Rotation = ""
	g.Expect(ring.Next(policy, epoch.Add(3*day), true)).To(Equal(pki.None))
}

func TestEditsAndAge(t *testing.T) {
	tests := map[string]struct {
		edit  func(*pki.Policy)
		after time.Duration
		step  pki.Step
	}{
		"young":        {after: 19 * day, step: pki.None},
		"old":          {after: 20 * day, step: pki.Renew},
		"expired leaf": {after: 100 * day, step: pki.Renew},
		"expired CA":   {after: 301 * day, step: pki.Found},
		"shorter life": {edit: func(policy *pki.Policy) { policy.Validity = day }, step: pki.Renew},
		"another name": {
			edit: func(policy *pki.Policy) {
				policy.Leaves["server"] = pki.Request{DNSNames: []string{"db.example", "b"}, Server: true}
			},
			step: pki.Renew,
		},
		"one more holder": {
			edit: func(policy *pki.Policy) { policy.Leaves["client"] = pki.Request{CommonName: "app", Client: true} },
			step: pki.Renew,
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			policy := testPolicy()
			now := epoch.Add(test.after)
			ring, _ := advance(g, pki.Keyring{}, policy, epoch, false)

			if test.edit != nil {
				test.edit(&policy)
			}

			ring, step := advance(g, ring, policy, now, false)
			g.Expect(step).To(Equal(test.step))
			g.Expect(trusts(ring.Bundle(), ring.Leaves["server"], "db.example", now)).To(Succeed())
			g.Expect(ring.Next(policy, now, true)).To(Equal(pki.None))
		})
	}
}

func TestLostKeyringIsRotatedOut(t *testing.T) {
	g := NewWithT(t)
	policy := testPolicy()
	lost, _ := advance(g, pki.Keyring{}, policy, epoch, false)

	ring, step := advance(g, pki.Salvage(lost.Bundle(), lost.Leaves), policy, epoch, false)
	g.Expect(step).To(Equal(pki.Introduce))
	g.Expect(ring.Leaves).To(Equal(lost.Leaves))
	g.Expect(ring.Next(policy, epoch.Add(policy.Validity), false)).
		To(Equal(pki.Switch), "leaves that cannot be renewed have expired")

	next, step := advance(g, ring, policy, epoch.Add(day), true)
	g.Expect(step).To(Equal(pki.Switch))
	g.Expect(trusts(ring.Bundle(), next.Leaves["server"], "db.example", epoch.Add(day))).To(Succeed())
	g.Expect(trusts(next.Bundle(), lost.Leaves["server"], "db.example", epoch.Add(day))).To(Succeed())

	g.Expect(pki.Salvage([]byte("not PEM"), nil).Next(policy, epoch, false)).To(Equal(pki.Found))
}

func TestTheBundleOfAnEmptyKeyringIsNotNil(t *testing.T) {
	if bundle := (pki.Keyring{}).Bundle(); bundle == nil || len(bundle) > 0 {
		t.Errorf("the bundle is %#v, want an empty slice", bundle)
	}
}
