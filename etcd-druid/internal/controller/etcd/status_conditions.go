package etcd

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

// conditions returns the Etcd's own conditions. The status must have its other fields filled in.
func conditions(state State, status *v1alpha1.EtcdStatus, report component.Report) []metav1.Condition {
	all := []metav1.Condition{
		readyCondition(state, status),
		allMembersReadyCondition(status),
		allMembersUpdatedCondition(state),
		dataVolumesReadyCondition(state, report),
		clusterIDMismatchCondition(state),
		scaleOperationCompleteCondition(state),
		specAcceptedCondition(state, report),
		imagesCurrentCondition(state),
		defaultsCurrentCondition(state),
		databaseHealthyCondition(state),
	}

	if usesCertificates(state) {
		all = append(all, certificatesValidCondition(state))
	}

	if state.hasMembersElsewhere() || status.BootstrapWithExistingCluster != nil {
		all = append(all, bootstrappedCondition(state, status, report))
	}

	if state.Desired.Spec.Backup.Store != nil {
		all = append(all, backupReadyCondition(state))
	}

	if recovery := state.Intent.Recovered; recovery != nil {
		all = append(all, trueCondition(v1alpha1.ConditionRecovered, string(recovery.Cause), recovery.Summary()))
	}

	// The library sets Stalled too. This one replaces it, so that the message can name the field at fault.
	if result := report.Outcome(); result.Blocked() {
		all = append(all, trueCondition(v1alpha1.ConditionStalled, result.Reason, messageOf(result)))
	}

	return all
}

func trueCondition(conditionType, reason, message string) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionTrue, Reason: reason, Message: message}
}

func falseCondition(conditionType, reason, message string) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse, Reason: reason, Message: message}
}

func unknownCondition(conditionType, reason, message string) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionUnknown, Reason: reason, Message: message}
}

func readyCondition(state State, status *v1alpha1.EtcdStatus) metav1.Condition {
	const conditionType = v1alpha1.ConditionReady

	cluster := state.Cluster

	recoversByItself := cluster.Replicas > 0 && cluster.RecoverAfter != nil
	isHibernated := cluster.Replicas == 0 && cluster.Size() == 0
	isJoining := state.Intent.Move != nil && !state.Intent.Move.Joined

	switch {
	case cluster.Quorate() && recoversByItself:
		return trueCondition(conditionType, v1alpha1.ReasonQuorate, fmt.Sprintf(
			"a quorum of members serves; if most volumes are lost, recovery begins after %s", *cluster.RecoverAfter))
	case cluster.Quorate() && cluster.Size() > 0:
		return trueCondition(conditionType, v1alpha1.ReasonQuorate, "a quorum of members serves")
	case state.Accepted != nil && isHibernated:
		return unknownCondition(conditionType, v1alpha1.ReasonNoMembersInStatus, "the cluster is hibernated")
	case status.ClusterID == "" || isJoining:
		return falseCondition(conditionType, "NotStarted", "the cluster has not had its first quorum yet")
	default:
		return falseCondition(conditionType, v1alpha1.ReasonQuorumLost,
			"no member that the operator can reach has a quorum")
	}
}

func allMembersReadyCondition(status *v1alpha1.EtcdStatus) metav1.Condition {
	message := fmt.Sprintf("%d of %d members are ready", status.ReadyReplicas, len(status.Members))

	if *status.Ready && len(status.Members) > 0 {
		return trueCondition(v1alpha1.ConditionAllMembersReady, "AllMembersReady", message)
	}

	return falseCondition(v1alpha1.ConditionAllMembersReady, "NotAllMembersReady", message)
}

// memberSlots leaves out the slots that have only a leftover pod or claim.
func memberSlots(cluster quorum.Cluster) []quorum.Slot {
	return cluster.Slots[:cluster.Size()]
}

func allMembersUpdatedCondition(state State) metav1.Condition {
	const (
		conditionType    = v1alpha1.ConditionAllMembersUpdated
		reasonNotUpdated = "NotAllMembersUpdated"
	)

	if !state.statefulSetIsCurrent() || state.Cluster.Release.Held {
		return falseCondition(conditionType, reasonNotUpdated, "the StatefulSet does not show the accepted spec yet")
	}

	var behind []quorum.Slot

	for _, slot := range memberSlots(state.Cluster) {
		if !slot.Pod.Exists || slot.Pod.Outdated {
			behind = append(behind, slot)
		}
	}

	if len(behind) > 0 {
		return falseCondition(conditionType, reasonNotUpdated, "not yet running the accepted spec: "+namesOf(behind))
	}

	return trueCondition(conditionType, "AllMembersUpdated", "every member runs the accepted spec")
}

func dataVolumesReadyCondition(state State, report component.Report) metav1.Condition {
	const conditionType = v1alpha1.ConditionDataVolumesReady

	if result := report.Step(stepStatefulSet).Outcome; result.Reason == component.ReasonVolumeNotExpandable {
		return falseCondition(conditionType, result.Reason, messageOf(result))
	}

	for _, slot := range memberSlots(state.Cluster) {
		name := slot.Claim.Name
		claim := state.Workload.Claims[slot.Ordinal]

		switch {
		case slot.Claim.Lost:
			return falseCondition(conditionType, "VolumeLost", "the volume of claim "+name+" no longer exists")
		case slot.Claim.Deleted:
			return falseCondition(conditionType, "VolumeDeleted", "claim "+name+" has been deleted")
		case claim == nil || claim.Status.Phase != corev1.ClaimBound:
			return falseCondition(conditionType, "VolumePending", "claim "+name+" has no volume yet")
		case isExpanding(claim):
			return falseCondition(conditionType, "VolumeExpanding", fmt.Sprintf(
				"claim %s is growing to %s; if its driver cannot do that while it is mounted, delete pod %s",
				name, claim.Spec.Resources.Requests.Storage(), slot.Pod.Name))
		}
	}

	return trueCondition(conditionType, "VolumesBound", "every member has its volume")
}

func isExpanding(claim *corev1.PersistentVolumeClaim) bool {
	actual := claim.Status.Capacity.Storage()
	requested := claim.Spec.Resources.Requests.Storage()

	return !actual.IsZero() && actual.Cmp(*requested) < 0
}

func clusterIDMismatchCondition(state State) metav1.Condition {
	const conditionType = v1alpha1.ConditionClusterIDMismatch

	if mismatch := state.Cluster.Mismatch(); !mismatch.Done() {
		return trueCondition(conditionType, "MultipleClusterIDsDetected", mismatch.Message)
	}

	return falseCondition(conditionType, "SingleClusterIDDetected", "no member holds data of another cluster")
}

func scaleOperationCompleteCondition(state State) metav1.Condition {
	const conditionType = v1alpha1.ConditionScaleOperationComplete

	message := fmt.Sprintf("the spec asks for %d members", state.Cluster.Replicas)

	switch {
	case len(state.Cluster.Decommissioning()) > 0:
		return falseCondition(conditionType, v1alpha1.ReasonBootstrapMembersRemoval, message)
	case isScalingIn(state):
		return falseCondition(conditionType, v1alpha1.ReasonScalingIn, message)
	case isScalingOut(state.Cluster):
		return falseCondition(conditionType, v1alpha1.ReasonScalingOut, message)
	default:
		return trueCondition(conditionType, v1alpha1.ReasonNoScaleOperation, message)
	}
}

func isScalingIn(state State) bool {
	// Hibernation stops the pods, and keeps the members.
	if state.Cluster.Replicas == 0 {
		return len(state.Workload.Pods) > 0
	}

	return state.Cluster.Intent.Size > state.Cluster.Replicas
}

func isScalingOut(cluster quorum.Cluster) bool {
	if cluster.Intent.Size < cluster.Replicas {
		return true
	}

	// The recorded size rises before a member is added, so only etcd's member list shows the rest of the operation.
	listed := cluster.Members()
	if listed == nil {
		return false
	}

	voters := 0

	for _, entry := range listed {
		if !entry.Learner {
			voters++
		}
	}

	return voters < cluster.Replicas
}

func specAcceptedCondition(state State, report component.Report) metav1.Condition {
	const conditionType = v1alpha1.ConditionSpecAccepted

	step := report.Step(stepSpec)

	switch {
	case report.Suspended && state.Edit.isPending():
		return falseCondition(conditionType, "Suspended",
			"the edit waits until the annotation "+v1alpha1.SuspendAnnotation+" is removed")
	case step.Err != nil:
		return falseCondition(conditionType, "Failed", step.Err.Error())
	case !report.Suspended && !step.Done():
		return falseCondition(conditionType, step.Outcome.Reason, step.Outcome.Message)
	default:
		return trueCondition(conditionType, "Accepted", "the cluster runs from the current spec")
	}
}
