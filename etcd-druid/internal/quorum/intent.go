package quorum

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"reflect"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// intentLocation tells a person where a cluster's Intent is stored.
const intentLocation = "the key cluster from the Etcd's ConfigMap NAME-etcd-records"

// Intent holds the facts that cannot be observed while the members are down. The operator records a change to it
// before it acts on that change. Its JSON is stored in users' clusters, so it must stay compatible.
type Intent struct {
	// Founding is the only authorisation to start a new cluster. It is removed once all members are healthy.
	Founding *Founding `json:"founding,omitempty"`
	// ClusterID is the ID that the cluster had at its first quorum, or that the last recovery gave it.
	ClusterID member.ID `json:"clusterID,omitempty"`
	// Size is greater than every member's ordinal. It rises before a member is added and falls after one is
	// removed, so this many pods can always form the quorum.
	Size int `json:"size,omitempty"`

	// Recovery is the recovery in progress.
	Recovery *Recovery `json:"recovery,omitempty"`
	// Recovered is the last recovery that has finished.
	Recovered *Recovery `json:"recovered,omitempty"`
	// Bumped is the revision at which the last Plan started its cluster. A later Plan must start above it. It is
	// recorded here because the volumes and the store may not have it.
	Bumped int64 `json:"bumped,omitempty"`
	// Former lists the clusters that recoveries have replaced.
	Former []member.ID `json:"former,omitempty"`
	// Restores lists the keys of the restore tasks that have been carried out, so that none runs twice.
	Restores []string `json:"restores,omitempty"`

	// Borrowed is set once data has been restored from a store whose owner may still be running elsewhere.
	Borrowed *Borrowed `json:"borrowed,omitempty"`
	// Move is set while this Etcd has joined an existing cluster that still has some of its original members.
	Move *Move `json:"move,omitempty"`
	// Snapshotted is the ID of the Release for which the snapshot before the upgrade has been taken.
	Snapshotted string `json:"snapshotted,omitempty"`
}

// Borrowed describes a store at the time when its data was restored.
type Borrowed struct {
	Owner       member.ID `json:"owner,omitempty"`
	LastWritten int64     `json:"lastWritten,omitempty"`
}

// Check returns an error for an Intent that no decision would have recorded, and that the decisions cannot work with.
func (i Intent) Check() error {
	if i.Recovery != nil && i.Recovery.Plan != nil {
		seed := i.Recovery.Plan.Seed
		if seed < 0 || seed >= i.Size {
			return errors.New("the recovery's seed is not a member")
		}
	}

	if i.Recovered != nil && i.Recovered.Plan == nil {
		return errors.New("the last recovery has no plan")
	}

	return nil
}

// borrowedFrom reports whether data has been restored from the store of that owner, which may still be running.
func (i Intent) borrowedFrom(owner member.ID) bool {
	return i.Borrowed != nil && i.Borrowed.Owner == owner
}

// updateIntent keeps the Intent in line with the member list.
func (v *view) updateIntent() Decision {
	intent := v.Intent
	intent.ClusterID = v.reporter.clusterID()
	intent.Size = v.sizeToRecord()
	intent.Move = v.moveToRecord()

	allMembersHealthy := count(v.Slots, v.Healthy) == len(v.members())
	if allMembersHealthy {
		intent.Founding = nil
	}

	if !v.isUpgrading() {
		intent.Snapshotted = ""
	}

	if reflect.DeepEqual(intent, v.Intent) {
		return Decision{}
	}

	step := Step{Verb: Record, Intent: intent}

	return takeStep(step, "Recording", "recording cluster %s, with room for %d members", intent.ClusterID, intent.Size)
}

// sizeToRecord returns a size that covers the listed members, and those that are about to be added.
func (v *view) sizeToRecord() int {
	size := v.Replicas
	if v.soleVoterAwaitsNewPeerSettings() {
		// A cluster of one may still revert the edit of its peer settings, and a larger one may not.
		size = 1
	}

	for ordinal := range v.entries {
		size = max(size, ordinal+1)
	}

	return size
}

// The lengths of the IDs that are derived from digests, in hexadecimal digits.
const (
	taskKeyLength      = 8
	recoveryIDLength   = 12
	fetchIDLength      = 12
	clusterIDLength    = 16
	clusterTokenLength = 32
)

// digest returns the first hexadecimal digits of a hash of the parts. The decisions use it in place of random IDs, so
// that the same state always leads to the same step.
func digest(length int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, ",")))

	return hex.EncodeToString(sum[:])[:length]
}
