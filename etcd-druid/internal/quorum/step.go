package quorum

import (
	"errors"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Decision is the next step, if one is safe and needed now, and what to tell the user.
type Decision = outcome.Decision[Step]

// Verb is a kind of step. Its value is the reason of the event that announces the step.
type Verb string

// The steps that change Kubernetes objects. The controller carries them out.
const (
	// Record stores the step's Intent, and its Result if it has one.
	Record Verb = "Recorded"
	// GiveOrders writes the step's Orders to the pods.
	GiveOrders Verb = "OrderGiven"
	// SendBackupRequests writes the step's Requests to the pods, for their backup containers.
	SendBackupRequests Verb = "BackupRequested"
	// RestartPod deletes the slot's pod, so that the StatefulSet creates it again.
	RestartPod Verb = "MemberRestarted"
	// DeleteClaim deletes the slot's volume claim.
	DeleteClaim Verb = "ClaimDeleted"
	// UpdateSidecar gives the slot's backup container the cluster's BackupImage.
	UpdateSidecar Verb = "BackupContainerUpdated"
	// RevertSidecar gives the slot's backup container its previous image.
	RevertSidecar Verb = "BackupContainerReverted"
)

// The steps that call etcd. See client.go.
const (
	// AddLearner adds a learner with the step's PeerURLs.
	AddLearner Verb = "LearnerAdded"
	// Promote makes the learner with the step's ID a voter.
	Promote Verb = "LearnerPromoted"
	// Remove removes the member with the step's ID.
	Remove Verb = "MemberRemoved"
	// UpdatePeerURLs lists the member with the step's ID under the step's PeerURLs.
	UpdatePeerURLs Verb = "PeerURLsUpdated"
	// MoveLeader makes the member with the step's ID the leader.
	MoveLeader Verb = "LeadershipMoved"
	// Compact drops the history of all keys.
	Compact Verb = "HistoryCompacted"
	// Disarm clears the step's Alarm.
	Disarm Verb = "AlarmCleared"
)

// Step is one change to the cluster. Its Verb says which of the other fields apply.
type Step struct {
	Verb Verb
	// Ordinal is the slot that the step is about.
	Ordinal int

	// Intent is the new Intent, for Record.
	Intent Intent
	// Result, if set, ends the task in the same write as the Intent.
	Result *Result

	// Orders are the new orders for the agents, by ordinal. The zero value withdraws an order.
	Orders map[int]member.Order
	// Requests are the new requests for the backup containers, by ordinal. The zero value withdraws a request.
	Requests map[int]member.BackupRequest

	// Via is the ordinal of the slot whose etcd takes the call.
	Via int
	// Expect is the member list that the decision was based on. The call is not made if etcd's list differs.
	Expect []member.Peer
	// ID is the member that the call is about.
	ID member.ID
	// Else lists other members, of which Remove takes one if etcd refuses to remove the member with ID.
	Else     []member.ID
	PeerURLs []string
	Alarm    member.Alarm

	// NormalEvent asks for a Normal event. A Record has no event otherwise.
	NormalEvent bool
	// WarningEvent asks for a Warning event.
	WarningEvent bool
}

// RemoveOne calls remove for the step's members in turn, until one is removed. It tries the next member only if etcd
// has clearly refused the last. After any other error, that member may have been removed all the same.
func (s Step) RemoveOne(remove func(member.ID) error) error {
	err := remove(s.ID)

	for _, id := range s.Else {
		if !errors.Is(err, rpctypes.ErrUnhealthy) {
			return err
		}

		err = remove(id)
	}

	return err
}
