// Package claims is the kinds ClusterClaim and ClusterUpdateClaim, which are approved in the same way.
package claims

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// State is all that a pass knows about one claim of either kind.
type State struct {
	claim seal.Claim
	names clusterspec.Names
	// request counts only if it is authentic.
	request    seal.Request
	authentic  bool
	keyMissing bool
	decision   *claimv1.Decision
	// manager is that of the claim's cluster name, and nil if there is none.
	manager *clusterv1.ClusterManager
	// cluster is what would be, unless there is an obstacle.
	cluster        clusterspec.Cluster
	updateSettings bool
	obstacle       outcome.Outcome
	// done is the approval with which the claim has been carried out, and ended is true if its cluster has gone since.
	done  *seal.Approval
	ended bool
	// inForce is true while the manager is as this claim has made it. For an update, that ends with the next.
	inForce     bool
	verdict     policy.Verdict
	room        outcome.Outcome
	unsupported []string
}

// ruling is where a claim stands. It has an approval only if that may be carried out now.
type ruling struct {
	phase  claimv1.Phase
	reason string
	outcome.Outcome
	approval *seal.Approval
}

func (s State) rule() ruling {
	stalled := func(phase claimv1.Phase, result outcome.Outcome) ruling {
		return ruling{phase: phase, reason: result.Message, Outcome: result}
	}
	d := s.decision
	switch {
	case s.ended:
		return ruling{phase: claimv1.ClusterDeleted, reason: "cluster is deleted"}
	case s.done != nil:
		return ruling{phase: claimv1.Approved, reason: cmp.Or(s.done.Reason, "approved by "+s.done.Approver)}
	case s.keyMissing:
		return stalled(cmp.Or(s.claim.Status.Phase, claimv1.Awaiting), outcome.Blocked("SealKeyMissing", seal.Missing))
	case !s.authentic:
		return stalled(cmp.Or(s.claim.Status.Phase, claimv1.Awaiting), outcome.Blocked("AdmissionMissing",
			"this claim was not written through the operator's admission webhooks, "+
				"so its requester is unknown and no approval counts. "+
				"Install the chart's webhooks, and create the claim again"))
	case d != nil && d.Phase == claimv1.Rejected:
		return ruling{
			phase:   claimv1.Rejected,
			reason:  cmp.Or(d.Reason, "rejected by "+d.By),
			Outcome: outcome.Blocked("Rejected", "%s has rejected the claim. Edit it to ask again", d.By),
		}
	case !s.obstacle.Done():
		return stalled(claimv1.Error, s.obstacle)
	case s.verdict.Refusal != "":
		return stalled(claimv1.Rejected, outcome.Blocked("RefusedByPolicy", "%s", s.verdict.Refusal))
	case d != nil:
		return ruling{
			phase:    claimv1.Approved,
			reason:   cmp.Or(d.Reason, "approved by "+d.By),
			approval: s.approvalBy(d.By, d.Reason, d.Time),
		}
	case s.verdict.Approver != "":
		return ruling{
			phase:    claimv1.Awaiting,
			reason:   "within what " + s.verdict.Approver + " approves",
			approval: s.approvalBy(s.verdict.Approver, "", metav1.Time{}),
		}
	case s.claim.Status.Phase == claimv1.Approved && s.claim.Status.Decision == nil:
		return stalled(claimv1.Approved, outcome.Blocked("AdmissionMissing",
			"this approval did not pass the operator's admission webhooks, so nobody is known to have given it. "+
				"Install the chart's webhooks, and approve again"))
	}

	who := "an approver who has not written it"
	if s.verdict.SelfApproval {
		who = "an approver"
	}

	return ruling{
		phase:  claimv1.Awaiting,
		reason: "Waiting for admin approval",
		Outcome: outcome.Blocked("AwaitingApproval",
			"%s has to run `%s approve %s`, or reject it", who, config.Operator, s.claim.GetName()),
	}
}

func (s State) approvalBy(approver, reason string, at metav1.Time) *seal.Approval {
	return &seal.Approval{
		Claim:     s.claim.GetName(),
		UID:       s.claim.GetUID(),
		Requester: s.request.Authors[0],
		Approver:  approver,
		Reason:    reason,
		Time:      at,
	}
}

func (s State) status(report component.Report) {
	ruling := s.rule()

	status := s.claim.Status
	status.Phase = ruling.phase
	status.Reason = ruling.reason
	status.Message = report.Outcome().Message

	// A list of claims shows only the phase and the reason.
	if ruling.approval != nil && !s.room.Done() {
		status.Reason = fmt.Sprintf("%.2000s, but %s", ruling.reason, s.room.Message)
	}

	// A decision that fails only because the seal key is wrong counts again once that is back.
	if s.authentic && s.decision == nil && s.done == nil {
		status.Decision = nil
	}
}

func review(s State) ([]string, error) {
	if s.done == nil && s.obstacle.Reason == reasonInvalid {
		return nil, errors.New(s.obstacle.Message)
	}

	return slices.DeleteFunc(append([]string{s.obstacle.Message, s.verdict.Refusal, s.room.Message}, s.unsupported...), func(text string) bool { return text == "" }), nil
}

func plan(s State) []string {
	if s.done != nil || !s.obstacle.Done() {
		return nil
	}

	return Effects(s.manager, s.cluster, s.updateSettings)
}

// Effects say what carrying a claim out would do. The manager is nil for a new cluster.
func Effects(m *clusterv1.ClusterManager, wanted clusterspec.Cluster, updateSettings bool) []string {
	if m == nil {
		return []string{"creates the " + wanted.Describe()}
	}

	before := clusterspec.Managed(m)
	effects := []string{"changes the " + before.Describe(), "into the " + wanted.Describe()}
	newRelease := before.Version != wanted.Version || before.VSphere.Template != wanted.VSphere.Template

	switch {
	case clusterspec.IsOlder(wanted.Version, before.Version):
		effects = append(effects, "calls off "+before.Version+", which has never come up")

		if stages, _ := rollout.StagesOf(m); stages.Rest.Settings == nil {
			effects = append(effects,
				"may replace every machine, since those that were kept as found get the present settings")
		}
	case newRelease:
		effects = append(effects,
			"replaces every machine or pod, the control plane's first, and gives them the present settings")
	}

	if updateSettings {
		effects = append(effects,
			"takes the present settings, which may replace every machine or pod, and change a hosted cluster's address")
	}

	return effects
}
