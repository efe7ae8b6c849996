package etcd

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

var existingPath = etcdPath.Child("bootstrapWithExistingCluster")

func (d design) existing() *quorum.Existing {
	stated := d.Spec.Etcd.BootstrapWithExistingCluster
	if stated == nil {
		return nil
	}

	existing := &quorum.Existing{Endpoints: stated.ClientEndpoints}
	for _, m := range stated.Members {
		existing.Members = append(existing.Members, member.Peer{Name: m.Name, PeerURLs: m.PeerURLs})
	}

	return existing
}

func checkExisting(s State, next design) (problems field.ErrorList) {
	existing := next.existing()
	config := next.agentConfig()
	if existing != nil {
		for i, stated := range existing.Members {
			if _, ours := ordinalOf(stated.Name, config.Name(next.podPrefix())); ours {
				problems = append(problems, problem(existingPath.Child("members").Index(i).Child("name"),
					"is also the name of one of this Etcd's members; "+
						"create it with a spec.memberNamePrefix, or under another name"))
			}
		}
	}

	move := s.Intent.Move
	dropped := (quorum.Cluster{Intent: s.Intent, Existing: existing}).Decommissioning()
	switch {
	case move == nil:
	case len(dropped) > 0 && !move.Joined:
		problems = append(problems, problem(existingPath,
			"cannot drop member %s until all of this Etcd's have joined. "+
				"Revert it; to call the move off, delete the Etcd", dropped[0].Name))
	case next.Spec.Replicas == 0:
		problems = append(problems, problem(specPath.Child("replicas"),
			"stopping these members could cost the joined cluster its quorum. "+
				"Revert it; to call the move off, delete the Etcd"))
	case next.Spec.Certificates != nil || s.Accepted != nil && newDesign(s.Etcd, *s.Accepted).agentConfig().Peer.TLS != config.Peer.TLS:
		problems = append(problems, problem(existingPath,
			"its members have to be gone before TLS changes. "+
				"Remove it in an edit of its own, and wait for the condition %s",
			v1alpha1.ConditionScaleOperationComplete))
	}

	return problems
}

// joinedCluster is written once, and stays after the hosts have gone.
func joinedCluster(s State, now metav1.Time) *v1alpha1.JoinedCluster {
	before := s.Etcd.Status.BootstrapWithExistingCluster
	if before != nil || s.Intent.Move == nil || !s.Intent.Move.Joined {
		return before
	}

	joined := &v1alpha1.JoinedCluster{JoinedAt: now}
	for _, host := range slices.SortedFunc(slices.Values(s.Intent.Move.Hosts), func(a, b member.Peer) int { return strings.Compare(a.Name, b.Name) }) {
		joined.Members = append(joined.Members, v1alpha1.JoinedMember{Name: host.Name, PeerURLs: host.PeerURLs})
	}

	return joined
}

func bootstrapped(s State, status *v1alpha1.EtcdStatus, report component.Report) metav1.Condition {
	const kind = v1alpha1.ConditionBootstrappedWithExistingCluster
	step := report.Step(stepMembership).Outcome
	switch {
	case s.Intent.Move == nil && s.Cluster.Founded():
		return component.Condition(kind, true, "TakenOver", "none of the other cluster's members is left")
	case status.BootstrapWithExistingCluster != nil:
		return component.Condition(kind, true, "Joined", "all members have joined. Point clients at Service "+s.Design.clientService()+", then remove "+existingPath.String()+"; stop the other members only once they have been removed")
	case !step.Done():
		return component.Condition(kind, false, step.Reason, step.Message)
	}

	return component.Condition(kind, false, "NotStarted", "no member has joined yet")
}
