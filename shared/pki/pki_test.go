package pki_test

import (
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

func policy() pki.Policy {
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

// advance takes the step that is due, and stores the result as a caller would.
func advance(
	g Gomega, ring pki.Keyring, p pki.Policy, now time.Time, settled bool,
) (stored pki.Keyring, step pki.Step) {
	step = ring.Next(p, now, settled)
	if step == pki.None {
		return ring, step
	}

	ring, err := ring.Take(step, p, now)
	g.Expect(err).NotTo(HaveOccurred())
	text, err := json.Marshal(ring)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Unmarshal(text, &stored)).To(Succeed())

	return stored, step
}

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
		p := policy()
		now := epoch
		ring, _ := advance(g, pki.Keyring{}, p, now, false)

		// The slow holder loads a new bundle only now and then, but within a few rounds.
		slow := ring
		lag := 0
		for round := range 90 {
			now = now.Add(time.Duration(rapid.IntRange(0, 4*24).Draw(t, "hours")) * time.Hour)

			if rapid.IntRange(0, 30).Draw(t, "ask") == 0 {
				p.Rotation = fmt.Sprint(round)
			}

			lag++

			if lag == 2 || rapid.Bool().Draw(t, "reload") {
				slow = ring
				lag = 0
			}

			settled := string(slow.Bundle()) == string(ring.Bundle()) && string(slow.Signer.Cert) == string(ring.Signer.Cert)
			ring, _ = advance(g, ring, p, now, settled)
			g.Expect(trusts(slow.Bundle(), ring.Leaves["server"], "db.example", now)).To(Succeed())
			g.Expect(trusts(ring.Bundle(), slow.Leaves["server"], "192.0.2.1", now)).To(Succeed())
		}
	})
}

func TestRotationWaitsForHoldersAndOverlap(t *testing.T) {
	g := NewWithT(t)
	p := policy()
	first, _ := advance(g, pki.Keyring{}, p, epoch, false)
	ring := first
	p.Rotation = "now"
	for _, stage := range []struct {
		after   time.Duration
		settled bool
		step    pki.Step
	}{
		{0, false, pki.Introduce},
		{day / 2, true, pki.None},
		{day, false, pki.None},
		{day, true, pki.Switch},
		{day + day/2, true, pki.None},
		{2 * day, false, pki.None},
		{2 * day, true, pki.Retire},
		{3 * day, true, pki.None},
	} {
		var step pki.Step
		ring, step = advance(g, ring, p, epoch.Add(stage.after), stage.settled)
		g.Expect(step).To(Equal(stage.step), "%+v", stage)
	}

	g.Expect(trusts(ring.Bundle(), first.Leaves["server"], "db.example", epoch.Add(3*day))).NotTo(Succeed())
	p.Rotation = ""
	g.Expect(ring.Next(p, epoch.Add(3*day), true)).To(Equal(pki.None))
}

func TestEditsAndAge(t *testing.T) {
	for name, c := range map[string]struct {
		edit  func(*pki.Policy)
		after time.Duration
		step  pki.Step
	}{
		"young":        {after: 19 * day, step: pki.None},
		"old":          {after: 20 * day, step: pki.Renew},
		"expired leaf": {after: 100 * day, step: pki.Renew},
		"expired CA":   {after: 301 * day, step: pki.Found},
		"shorter life": {edit: func(p *pki.Policy) { p.Validity = day }, step: pki.Renew},
		"another name": {
			edit: func(p *pki.Policy) {
				p.Leaves["server"] = pki.Request{DNSNames: []string{"db.example", "b"}, Server: true}
			},
			step: pki.Renew,
		},
		"one more holder": {
			edit: func(p *pki.Policy) { p.Leaves["client"] = pki.Request{CommonName: "app", Client: true} },
			step: pki.Renew,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			p := policy()
			now := epoch.Add(c.after)
			ring, _ := advance(g, pki.Keyring{}, p, epoch, false)

			if c.edit != nil {
				c.edit(&p)
			}

			ring, step := advance(g, ring, p, now, false)
			g.Expect(step).To(Equal(c.step))
			g.Expect(trusts(ring.Bundle(), ring.Leaves["server"], "db.example", now)).To(Succeed())
			g.Expect(ring.Next(p, now, true)).To(Equal(pki.None))
		})
	}
}

func TestLostKeyringIsRotatedOut(t *testing.T) {
	g := NewWithT(t)
	p := policy()
	lost, _ := advance(g, pki.Keyring{}, p, epoch, false)
	ring, step := advance(g, pki.Salvage(lost.Bundle(), lost.Leaves), p, epoch, false)
	g.Expect(step).To(Equal(pki.Introduce))
	g.Expect(ring.Leaves).To(Equal(lost.Leaves))
	g.Expect(ring.Next(p, epoch.Add(p.Validity), false)).
		To(Equal(pki.Switch), "leaves that cannot be renewed have expired")
	next, step := advance(g, ring, p, epoch.Add(day), true)
	g.Expect(step).To(Equal(pki.Switch))
	g.Expect(trusts(ring.Bundle(), next.Leaves["server"], "db.example", epoch.Add(day))).To(Succeed())
	g.Expect(trusts(next.Bundle(), lost.Leaves["server"], "db.example", epoch.Add(day))).To(Succeed())
	g.Expect(pki.Salvage([]byte("not PEM"), nil).Next(p, epoch, false)).To(Equal(pki.Found))
}
