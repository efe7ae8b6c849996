package membermodel

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// BreakPeerTLS makes the members refuse each other's peer certificate, or accept it again.
func (m *Model) BreakPeerTLS(broken bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.peerTLSFails = broken
}

// canListenAt reports whether the pod's etcd can start as a member with those URLs. It may listen without its TLS.
func (p *podState) canListenAt(urls []string) bool {
	return slices.Equal(urls, p.PeerURLs) || slices.Equal(urls, member.WithoutTLS(p.PeerURLs))
}

func (e *memberEntry) isListedWithTLS() bool {
	return !member.ArePlain(e.PeerURLs)
}

func (c *clusterState) hasMemberWithTLS() bool {
	return slices.ContainsFunc(c.entries, (*memberEntry).isListedWithTLS)
}

// peerProblem returns the value for member.Report.PeerProblem.
func (m *Model) peerProblem(pod *podState, cluster *clusterState) string {
	if m.peerTLSFails && pod.plainPeer && cluster.hasMemberWithTLS() {
		return "calling a member: the certificate is refused"
	}

	return ""
}

// checkPeerTLS records a violation if the change to TLS has cut members off from each other. One member that cannot be
// called is allowed, because it can still call all the others.
func (m *Model) checkPeerTLS(cluster *clusterState) {
	if len(cluster.entries) == 1 {
		return
	}

	unreachable := 0

	for _, pod := range m.runningPods(cluster) {
		if !m.canBeCalled(pod) {
			unreachable++
		}

		if member.ArePlain(pod.PeerURLs) && cluster.hasMemberWithTLS() {
			m.recordViolation("%s has no certificate, and another member is listed with TLS", pod.Name)
		}
	}

	if unreachable > 1 {
		m.recordViolation("two members cannot call each other")
	}
}

// canBeCalled reports whether other members can connect to the pod's running member under its listed URLs.
func (m *Model) canBeCalled(pod *podState) bool {
	listensWithTLS := !pod.plainPeer && !member.ArePlain(pod.PeerURLs)
	if listensWithTLS && m.peerTLSFails {
		return false
	}

	return listensWithTLS == m.volumeOf(pod).entry().isListedWithTLS()
}
