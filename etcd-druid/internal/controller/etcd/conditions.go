package etcd

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func conditions(s State, status *v1alpha1.EtcdStatus, report component.Report) []metav1.Condition {
	result := []metav1.Condition{
		quorate(s, status), allMembersReady(status), allMembersUpdated(s), dataVolumesReady(s, report), clusterIDMismatch(s),
		scaleOperationComplete(s), specAccepted(s, report), fieldsSupported(s), imagesCurrent(s), defaultsCurrent(s), databaseHealthy(s),
	}

	if s.Accepted != nil && (len(secretUses(s.Design.Spec)) > 0 || s.Design.Spec.Certificates != nil) {
		result = append(result, certificatesValid(s))
	}

	if s.Cluster.Existing != nil || s.Intent.Move != nil || status.BootstrapWithExistingCluster != nil {
		result = append(result, bootstrapped(s, status, report))
	}

	if s.Design.Spec.Backup.Store != nil {
		result = append(result, backupReady(s))
	}

	if last := s.Intent.Recovered; last != nil {
		result = append(result, component.Condition(v1alpha1.ConditionRecovered, true, string(last.Cause), last.Summary()))
	}

	if stalled := report.Outcome(); stalled.Blocked() {
		result = append(result, component.Condition(v1alpha1.ConditionStalled, true, stalled.Reason, nameTheField(stalled).Message))
	}

	return result
}

// nameTheField adds what the library cannot know: which field a claim's size comes from.
func nameTheField(result outcome.Outcome) outcome.Outcome {
	if result.Reason == component.ReasonVolumeNotExpandable {
		result.Message = "spec.storageCapacity: " + result.Message
	}

	return result
}

func quorate(s State, status *v1alpha1.EtcdStatus) metav1.Condition {
	switch {
	case s.Cluster.Quorate() && s.Cluster.Replicas > 0 && s.Cluster.RecoverAfter != nil:
		return component.Condition(v1alpha1.ConditionReady, true, v1alpha1.ReasonQuorate, fmt.Sprintf(
			"a quorum of members serves; if most volumes are lost, recovery begins after %s",
			*s.Cluster.RecoverAfter))
	case s.Cluster.Quorate() && s.Cluster.Size() > 0:
		return component.Condition(v1alpha1.ConditionReady, true, v1alpha1.ReasonQuorate, "a quorum of members serves")
	case s.Accepted != nil && s.Cluster.Replicas == 0 && s.Cluster.Size() == 0:
		return metav1.Condition{
			Type:    v1alpha1.ConditionReady,
			Status:  metav1.ConditionUnknown,
			Reason:  v1alpha1.ReasonNoMembersInStatus,
			Message: "the cluster is hibernated",
		}
	case status.ClusterID == "" || s.Intent.Move != nil && !s.Intent.Move.Joined:
		return component.Condition(v1alpha1.ConditionReady, false, "NotStarted",
			"the cluster has not had its first quorum yet")
	}

	return component.Condition(v1alpha1.ConditionReady, false, v1alpha1.ReasonQuorumLost,
		"no member that the operator can reach has a quorum")
}

func allMembersReady(status *v1alpha1.EtcdStatus) metav1.Condition {
	message := fmt.Sprintf("%d of %d members are ready", status.ReadyReplicas, len(status.Members))
	if *status.Ready && len(status.Members) > 0 {
		return component.Condition(v1alpha1.ConditionAllMembersReady, true, "AllMembersReady", message)
	}

	return component.Condition(v1alpha1.ConditionAllMembersReady, false, "NotAllMembersReady", message)
}

func allMembersUpdated(s State) metav1.Condition {
	var behind []quorum.Slot
	for _, slot := range s.Cluster.Slots[:s.Cluster.Size()] {
		if !slot.Pod.Exists || slot.Pod.Outdated {
			behind = append(behind, slot)
		}
	}

	switch {
	case !s.statefulSetIsCurrent() || s.Cluster.Release.Held:
		return component.Condition(v1alpha1.ConditionAllMembersUpdated, false, "NotAllMembersUpdated",
			"the StatefulSet does not show the accepted spec yet")
	case len(behind) > 0:
		return component.Condition(v1alpha1.ConditionAllMembersUpdated, false, "NotAllMembersUpdated", "not yet running the accepted spec: "+memberNames(behind))
	}

	return component.Condition(v1alpha1.ConditionAllMembersUpdated, true, "AllMembersUpdated", "every member runs the accepted spec")
}

func dataVolumesReady(s State, report component.Report) metav1.Condition {
	notReady := func(reason, message string) metav1.Condition {
		return component.Condition(v1alpha1.ConditionDataVolumesReady, false, reason, message)
	}
	if step := report.Step(stepStatefulSet).Outcome; step.Reason == component.ReasonVolumeNotExpandable {
		return notReady(step.Reason, nameTheField(step).Message)
	}

	for _, slot := range s.Cluster.Slots[:s.Cluster.Size()] {
		claim := s.Workload.Claims[slot.Ordinal]
		switch {
		case slot.Claim.Lost:
			return notReady("VolumeLost", "the volume of claim "+slot.Claim.Name+" no longer exists")
		case slot.Claim.Deleted:
			return notReady("VolumeDeleted", "claim "+slot.Claim.Name+" has been deleted")
		case claim == nil || claim.Status.Phase != corev1.ClaimBound:
			return notReady("VolumePending", "claim "+slot.Claim.Name+" has no volume yet")
		case !claim.Status.Capacity.Storage().IsZero() && claim.Status.Capacity.Storage().Cmp(*claim.Spec.Resources.Requests.Storage()) < 0:
			return notReady("VolumeExpanding", fmt.Sprintf(
				"claim %s is growing to %s; if its driver cannot do that while it is mounted, delete pod %s",
				claim.Name, claim.Spec.Resources.Requests.Storage(), slot.Pod.Name))
		}
	}

	return component.Condition(v1alpha1.ConditionDataVolumesReady, true, "VolumesBound", "every member has its volume")
}

func clusterIDMismatch(s State) metav1.Condition {
	if mismatch := s.Cluster.Mismatch(); !mismatch.Done() {
		return component.Condition(v1alpha1.ConditionClusterIDMismatch, true, "MultipleClusterIDsDetected", mismatch.Message)
	}

	return component.Condition(v1alpha1.ConditionClusterIDMismatch, false, "SingleClusterIDDetected", "no member holds data of another cluster")
}

func scaleOperationComplete(s State) metav1.Condition {
	cluster := s.Cluster
	holds := false
	reason := v1alpha1.ReasonNoScaleOperation

	// The recorded size rises before the first member is added, so the member list shows the rest.
	entries := cluster.Members()
	voters := 0
	for _, entry := range entries {
		if !entry.Learner {
			voters++
		}
	}

	switch {
	case len(cluster.Decommissioning()) > 0:
		reason = v1alpha1.ReasonBootstrapMembersRemoval
	case cluster.Replicas > 0 && cluster.Intent.Size > cluster.Replicas, cluster.Replicas == 0 && len(s.Workload.Pods) > 0:
		reason = v1alpha1.ReasonScalingIn
	case cluster.Intent.Size < cluster.Replicas || entries != nil && voters < cluster.Replicas:
		reason = v1alpha1.ReasonScalingOut
	default:
		holds = true
	}

	return component.Condition(v1alpha1.ConditionScaleOperationComplete, holds, reason, fmt.Sprintf("the spec asks for %d members", cluster.Replicas))
}

func specAccepted(s State, report component.Report) metav1.Condition {
	step := report.Step(stepSpec)
	switch {
	case report.Suspended && (s.Edit.Proposal != nil || len(s.Edit.Problems) > 0):
		return component.Condition(v1alpha1.ConditionSpecAccepted, false, "Suspended", "the edit waits until the annotation "+v1alpha1.SuspendAnnotation+" is removed")
	case step.Err != nil:
		return component.Condition(v1alpha1.ConditionSpecAccepted, false, "Failed", step.Err.Error())
	case !report.Suspended && !step.Done():
		return component.Condition(v1alpha1.ConditionSpecAccepted, false, step.Outcome.Reason, step.Outcome.Message)
	}

	return component.Condition(v1alpha1.ConditionSpecAccepted, true, "Accepted", "the cluster is run from the present spec")
}

func fieldsSupported(s State) metav1.Condition {
	if sentences := unsupportedIn(s.Etcd); len(sentences) > 0 {
		return component.Condition(v1alpha1.ConditionFieldsSupported, false, "UnsupportedFields", strings.Join(sentences, "; "))
	}

	return component.Condition(v1alpha1.ConditionFieldsSupported, true, "AllSupported", "every field that is set takes effect")
}

func imagesCurrent(s State) metav1.Condition {
	var lags []string
	if s.Accepted != nil {
		running := s.Accepted.Images
		fresh := freshImages(s.Accepted.Spec, s.Defaults)

		_, next := followDefaults(s.Accepted.Spec, *s.Accepted, s.Defaults)
		for _, pair := range [][2]string{{running.Agent, next.Agent}, {running.Etcd, next.Etcd}} {
			if pair[0] != pair[1] {
				lags = append(lags, fmt.Sprintf(
					"%s gives way to %s with the next rollout, or on the annotation %s=true",
					pair[0], pair[1], v1alpha1.UpdateImagesAnnotation))
			}
		}

		if next.Etcd != fresh.Etcd {
			lags = append(lags, fmt.Sprintf(
				"%s stays, since the default %s may be another minor version; set spec.etcd.image to move",
				running.Etcd, fresh.Etcd))
		}
	}

	if len(lags) > 0 {
		return component.Condition(v1alpha1.ConditionImagesCurrent, false, "NewerDefaults", strings.Join(lags, "; "))
	}

	return component.Condition(v1alpha1.ConditionImagesCurrent, true, "Current", "no newer default image waits")
}
