package quorum

import (
	"errors"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Verb is a kind of step. Its value is the reason of the event that announces it.
type Verb string

// The steps that change Kubernetes objects.
const (
	Record      Verb = "Recorded"
	GiveOrders  Verb = "OrderGiven"
	Ask         Verb = "BackupRequested"
	RestartPod  Verb = "MemberRestarted"
	DeleteClaim Verb = "ClaimDeleted"

	UpdateSidecar Verb = "BackupContainerUpdated"
	RevertSidecar Verb = "BackupContainerReverted"
)

// The steps that call etcd.
const (
	AddLearner     Verb = "LearnerAdded"
	Promote        Verb = "LearnerPromoted"
	Remove         Verb = "MemberRemoved"
	UpdatePeerURLs Verb = "PeerURLsUpdated"
	MoveLeader     Verb = "LeadershipMoved"
	Compact        Verb = "HistoryCompacted"
	Disarm         Verb = "AlarmCleared"
)

// Step is one change. Its Verb says which other fields count.
type Step struct {
	Verb Verb
	// Ordinal is the slot that the step is about, and ID that slot's member.
	Ordinal int
	ID      member.ID
	// Else are members of which Remove may take one instead, if etcd cannot spare that one yet.
	Else     []member.ID
	PeerURLs []string
	Alarm    member.Alarm
	Intent   Intent
	// Result, if set, ends the task in the same write as the Intent.
	Result *Result
	// Announced is true of a record that users should hear of, and Notable of one that should alert them.
	Announced, Notable bool
	// Orders and Requests are by ordinal. The zero value withdraws one.
	Orders   map[int]member.Order
	Requests map[int]member.BackupRequest
	// Via is the slot whose etcd takes the call, and Expect the member list that the decision rests on.
	Via    int
	Expect []member.Peer
}

// Decision is the next step, if one is safe and needed now, and what to tell the user.
type Decision struct {
	Step *Step
	outcome.Outcome
}

func take(step Step, reason, format string, args ...any) Decision {
	return Decision{Step: &step, Outcome: outcome.Waiting(reason, format, args...)}
}

func wait(result outcome.Outcome) Decision { return Decision{Outcome: result} }

func order(slot Slot, wanted member.Order, reason, format string, args ...any) Decision {
	wanted.Token = slot.Report.Token
	decision := take(Step{
		Verb:   GiveOrders,
		Orders: map[int]member.Order{slot.Ordinal: wanted},
	}, reason, format, args...)

	if slot.Pod.Order == wanted {
		decision.Step = nil
	}

	return decision
}

// first returns the first step that any rule wants, and failing that the worst outcome among them.
func first(rules ...func() Decision) Decision {
	var worst outcome.Outcome
	for _, rule := range rules {
		decision := rule()
		if decision.Step != nil {
			return decision
		}

		worst = outcome.Worst(worst, decision.Outcome)
	}

	return wait(worst)
}

// each is the rule that applies another to every slot in turn.
func each(slots []Slot, rule func(Slot) Decision) func() Decision {
	return func() Decision {
		rules := make([]func() Decision, len(slots))
		for i, slot := range slots {
			rules[i] = func() Decision { return rule(slot) }
		}

		return first(rules...)
	}
}

// RemoveOne tries the step's members in turn, for as long as etcd positively refuses.
func (s Step) RemoveOne(remove func(member.ID) error) (err error) {
	for _, id := range append([]member.ID{s.ID}, s.Else...) {
		if err = remove(id); !errors.Is(err, rpctypes.ErrUnhealthy) {
			break
		}
	}

	return err
}
