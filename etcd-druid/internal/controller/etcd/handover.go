package etcd

import (
	"cmp"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// handover is a stage on the way from issued peer certificates to the spec's own. Each is one rollout, and the
// members of two neighbouring stages trust each other.
type handover string

const (
	noHandover handover = ""
	// trustBoth adds the spec's CA to the issued one.
	trustBoth handover = "TrustBoth"
	// presentOwn changes to the spec's certificate. After it, the issued CA is dropped.
	presentOwn handover = "PresentOwn"
)

// handoverFor is the stage at which an edit to this spec leaves the peers. A lone member has none to agree with.
func (s State) handoverFor(spec v1alpha1.EtcdSpec) handover {
	if s.Accepted == nil || spec.Etcd.PeerURLTLS == nil || s.Intent.Size <= 1 {
		return noHandover
	}

	if !newDesign(s.Etcd, *s.Accepted).issues(peerRing) {
		return noHandover
	}

	return cmp.Or(s.Accepted.Defaults.Handover, trustBoth)
}

// nextHandover moves on once every member runs the present stage, and can call the others.
func (s State) nextHandover() handover {
	stage := s.Accepted.Defaults.Handover

	unproven := slices.ContainsFunc(s.Cluster.Slots, func(slot quorum.Slot) bool {
		return slot.Pod.Outdated || slot.Report != nil && slot.Report.PeerProblem != ""
	})
	if stage == noHandover || unproven || !s.membersUseKeyring() {
		return stage
	}

	if stage == trustBoth {
		return presentOwn
	}

	return noHandover
}

// presentsIssued is true if members show each other a certificate that the operator has issued.
func (d design) presentsIssued() bool {
	return d.issues(peerRing) && d.Defaults.Handover != presentOwn
}

// ownPeerCA is the bundle of spec.etcd.peerUrlTls. Pods that mount the issued Secret trust it too.
func (s State) ownPeerCA() []byte {
	own := s.Design.Spec.Etcd.PeerURLTLS
	if own == nil || s.Secrets[own.TLSCASecretRef.Name] == nil {
		return nil
	}

	return s.Secrets[own.TLSCASecretRef.Name].Data[*own.TLSCASecretRef.DataKey]
}
