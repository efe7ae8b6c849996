package etcd

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// migrationStage is a stage on the way from issued peer certificates to those of spec.etcd.peerUrlTls.
// Each stage is one rollout, and the members of two neighbouring stages trust each other.
type migrationStage string

const (
	notMigrating migrationStage = ""
	// trustBothCAs adds the spec's CA to the issued one.
	trustBothCAs migrationStage = "TrustBoth"
	// presentOwnCertificate switches to the spec's certificate. The rollout after it drops the issued CA.
	presentOwnCertificate migrationStage = "PresentOwn"
)

// migrationStageAfterEdit returns the stage at which an edit to this spec leaves the peers.
func (s State) migrationStageAfterEdit(spec v1alpha1.EtcdSpec) migrationStage {
	if s.Accepted == nil || spec.Etcd.PeerURLTLS == nil {
		return notMigrating
	}

	// A single member has no peers, so it can switch at once.
	if s.Intent.Size <= 1 || !s.acceptedCluster().issues(peerCA) {
		return notMigrating
	}

	if stage := s.Accepted.Defaults.PeerMigration; stage != notMigrating {
		return stage
	}

	return trustBothCAs
}

// nextMigrationStage moves on once every member runs the current stage and can connect to its peers.
func (s State) nextMigrationStage() migrationStage {
	stage := s.Accepted.Defaults.PeerMigration
	if stage == notMigrating {
		return notMigrating
	}

	if slices.ContainsFunc(s.Cluster.Slots, holdsUpMigration) || !s.membersUseCurrentCAs() {
		return stage
	}

	if stage == trustBothCAs {
		return presentOwnCertificate
	}

	return notMigrating
}

func holdsUpMigration(slot quorum.Slot) bool {
	hasPeerProblem := slot.Report != nil && slot.Report.PeerProblem != ""

	return slot.Pod.Outdated || hasPeerProblem
}

// presentsIssuedCertificate reports whether members show each other a certificate that the operator has issued.
func (d desiredCluster) presentsIssuedCertificate() bool {
	return d.issues(peerCA) && d.Defaults.PeerMigration != presentOwnCertificate
}

// ownPeerCABundle returns the CA bundle of spec.etcd.peerUrlTls, or nil if there is none.
func (s State) ownPeerCABundle() []byte {
	own := s.Desired.Spec.Etcd.PeerURLTLS
	if own == nil {
		return nil
	}

	secret := s.Secrets[own.TLSCASecretRef.Name]
	if secret == nil {
		return nil
	}

	return secret.Data[*own.TLSCASecretRef.DataKey]
}
