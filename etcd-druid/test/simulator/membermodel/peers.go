package membermodel

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// BreakPeerTLS stands for a peer certificate that members refuse, or mends it.
func (m *Model) BreakPeerTLS(broken bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.peerTLSFails = broken
}

func (p *pod) answersTo(urls []string) bool {
	return slices.Equal(urls, p.PeerURLs) || slices.Equal(urls, member.WithoutTLS(p.PeerURLs))
}

func usesTLS(e *entry) bool { return !member.ArePlain(e.PeerURLs) }

func (m *Model) peerProblem(p *pod, c *cluster) string {
	if p.plain && m.peerTLSFails && slices.ContainsFunc(c.entries, usesTLS) {
		return "calling a member: the certificate is refused"
	}

	return ""
}

// checkPeerTLS allows one member that cannot be called, since it can still call all the others.
func (m *Model) checkPeerTLS(c *cluster) {
	deaf := 0
	for _, p := range m.pods {
		if m.volumes[p.Volume].cluster != c || !m.runs(p) || len(c.entries) == 1 {
			continue
		}

		own := c.entry(m.volumes[p.Volume].id)
		listens := !p.plain && !member.ArePlain(p.PeerURLs)
		if listens != usesTLS(own) || listens && m.peerTLSFails {
			deaf++
		}

		if member.ArePlain(p.PeerURLs) && slices.ContainsFunc(c.entries, usesTLS) {
			m.harm = append(m.harm, fmt.Errorf("%s has no certificate, and another member is listed with TLS", p.Name))
		}
	}

	if deaf > 1 {
		m.harm = append(m.harm, errors.New("two members cannot call each other"))
	}
}
