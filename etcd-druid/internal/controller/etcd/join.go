package etcd

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

// This file is about spec.etcd.bootstrapWithExistingCluster, with which an Etcd joins a cluster that runs elsewhere.

var clusterToJoinPath = etcdPath.Child("bootstrapWithExistingCluster")

// clusterToJoin returns nil if the spec names none.
func (d desiredCluster) clusterToJoin() *quorum.Existing {
	spec := d.Spec.Etcd.BootstrapWithExistingCluster
	if spec == nil {
		return nil
	}

	existing := &quorum.Existing{Endpoints: spec.ClientEndpoints}
	for _, listed := range spec.Members {
		existing.Members = append(existing.Members, member.Peer{Name: listed.Name, PeerURLs: listed.PeerURLs})
	}

	return existing
}

// hasMembersElsewhere reports whether the Etcd is about to join another cluster, or still has that one's members.
func (s State) hasMembersElsewhere() bool {
	return s.Cluster.Existing != nil || s.Intent.Move != nil
}

func checkMemberNamesToJoin(next desiredCluster) field.ErrorList {
	existing := next.clusterToJoin()
	if existing == nil {
		return nil
	}

	ownPrefix := next.agentConfig().Name(next.podPrefix())

	var problems field.ErrorList

	for i, listed := range existing.Members {
		if _, isOwnName := ordinalOf(listed.Name, ownPrefix); isOwnName {
			problems = append(problems, invalid.Field(clusterToJoinPath.Child("members").Index(i).Child("name"),
				"is also the name of one of this Etcd's members; "+
					"create it with a spec.memberNamePrefix, or under another name"))
		}
	}

	return problems
}

// checkEditWhileJoined refuses the edits that would harm the other cluster's members.
func checkEditWhileJoined(state State, next desiredCluster) field.ErrorList {
	move := state.Intent.Move
	if move == nil {
		return nil
	}

	const remedy = "Revert it; to call the move off, delete the Etcd"

	afterEdit := quorum.Cluster{Intent: state.Intent, Existing: next.clusterToJoin()}
	if dropped := afterEdit.Decommissioning(); len(dropped) > 0 && !move.Joined {
		return field.ErrorList{invalid.Field(clusterToJoinPath,
			"cannot drop member %s until all of this Etcd's have joined. %s", dropped[0].Name, remedy)}
	}

	if next.Spec.Replicas == 0 {
		return field.ErrorList{invalid.Field(specPath.Child("replicas"),
			"stopping these members could cost the joined cluster its quorum. %s", remedy)}
	}

	if next.Spec.Certificates != nil || togglesPeerTLS(state, next) {
		return field.ErrorList{invalid.Field(clusterToJoinPath,
			"its members have to be gone before TLS changes. "+
				"Remove it in an edit of its own, and wait for the condition %s",
			v1alpha1.ConditionScaleOperationComplete)}
	}

	return nil
}

func togglesPeerTLS(state State, next desiredCluster) bool {
	if state.Accepted == nil {
		return false
	}

	hadTLS := state.acceptedCluster().peerTLS() != nil
	hasTLS := next.peerTLS() != nil

	return hadTLS != hasTLS
}

// joinedClusterStatus is written once, and stays after the other cluster's members have been removed.
func joinedClusterStatus(state State, now metav1.Time) *v1alpha1.JoinedCluster {
	if written := state.Etcd.Status.BootstrapWithExistingCluster; written != nil {
		return written
	}

	move := state.Intent.Move
	if move == nil || !move.Joined {
		return nil
	}

	joined := &v1alpha1.JoinedCluster{JoinedAt: now}
	for _, host := range move.Hosts {
		joined.Members = append(joined.Members, v1alpha1.JoinedMember{Name: host.Name, PeerURLs: host.PeerURLs})
	}

	slices.SortFunc(joined.Members, func(a, b v1alpha1.JoinedMember) int {
		return strings.Compare(a.Name, b.Name)
	})

	return joined
}

func bootstrappedCondition(state State, status *v1alpha1.EtcdStatus, report component.Report) metav1.Condition {
	const conditionType = v1alpha1.ConditionBootstrappedWithExistingCluster

	membership := report.Step(stepMembership).Outcome

	switch {
	case state.Intent.Move == nil && state.Cluster.Founded():
		return trueCondition(conditionType, "TakenOver", "none of the other cluster's members is left")
	case status.BootstrapWithExistingCluster != nil:
		return trueCondition(conditionType, "Joined", fmt.Sprintf(
			"all members have joined. Point clients at Service %s, then remove %s; "+
				"stop the other members only once they have been removed",
			state.Desired.clientServiceName(), clusterToJoinPath))
	case !membership.Done():
		return falseCondition(conditionType, membership.Reason, membership.Message)
	default:
		return falseCondition(conditionType, "NotStarted", "no member has joined yet")
	}
}
