package common

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

// The conditions of every kind, beside the library's.
const (
	// ConditionFieldsSupported is true while every field that is set takes effect.
	ConditionFieldsSupported = "FieldsSupported"
	// ConditionFullyManaged is false while the operator lacks a right that it needs to be as careful as it can.
	ConditionFullyManaged = "FullyManaged"
	// ConditionDataOnVolumes is false while a node's data would go with its pod.
	ConditionDataOnVolumes = "DataOnVolumes"
)

func (o *operator[R, X]) status(resource R, s State[X], report component.Report) []metav1.Condition {
	s.scaleIn = report.Step(stepScaleIn).Outcome
	supported := component.Condition(ConditionFieldsSupported, true, "AllSupported", "every field that is set takes effect")
	if len(s.Unsupported) > 0 {
		supported = component.Condition(ConditionFieldsSupported, false, "UnsupportedFields", strings.Join(s.Unsupported, "; "))
	}

	conditions := []metav1.Condition{supported, s.closedCondition()}
	if s.Cluster.Mode != doris.MetaOnly {
		conditions = append(conditions, s.fullyManaged(), s.dataOnVolumes())
	}

	return append(conditions, o.kind.Status(resource, s, report)...)
}

func (s State[X]) fullyManaged() metav1.Condition {
	survey := s.doris.Survey
	switch {
	case !s.forbidden.Done():
		return component.Condition(ConditionFullyManaged, false, s.forbidden.Reason, s.forbidden.Message)
	case !survey.Known():
		return unknown(ConditionFullyManaged, "NoMaster", "no FE has answered")
	case survey.Limit != "":
		return component.Condition(ConditionFullyManaged, false, "Limited", survey.Limit+
			", so restarts do not pause balancing. Without that privilege, releases before March 2024 also hide the "+
			"tablets' health. Grant ADMIN_PRIV, or set spec.rootPasswordSecretRef")
	case s.Cluster.Mode != doris.Classic:
		return component.Condition(ConditionFullyManaged, true, "Privileged", "the operator can list the nodes")
	}

	return component.Condition(ConditionFullyManaged, true, "Privileged",
		"the operator can read the tablets' health, and pause balancing")
}

func (s State[X]) dataOnVolumes() metav1.Condition {
	if len(s.Cluster.Groups) == 0 {
		return unknown(ConditionDataOnVolumes, s.Obstacle.Reason, "the spec cannot be resolved")
	}

	var kept, chosen []string
	for _, g := range s.Cluster.Groups {
		live := s.workload.live(g)

		dirs := live.UnclaimedDirsOfNewPods(g)
		switch {
		case len(dirs) == 0 && !live.Unclaimed:
		case g.Storage.EmptyDir:
			chosen = append(chosen, g.Field)
		case len(dirs) == 0:
			kept = append(kept, g.Field+" (until its pods have restarted)")
		default:
			kept = append(kept, fmt.Sprintf("%s (%s)", g.Field, strings.Join(dirs, ", ")))
		}
	}

	switch {
	case len(kept) > 0:
		return component.Condition(ConditionDataOnVolumes, false, "NoVolume", "the data of "+strings.Join(kept, ", ")+
			" goes with its pod, so node drains may not evict those pods. Back the data up, name a volume in "+
			"persistentVolumes, and follow the condition Stalled; or accept the risk with emptyDir: true")
	case len(chosen) > 0:
		return component.Condition(ConditionDataOnVolumes, false, "EmptyDirChosen",
			"the data of "+strings.Join(chosen, ", ")+" goes with its pod, also in a node drain")
	}

	return component.Condition(ConditionDataOnVolumes, true, "AllOnClaims", "every node's data outlasts its pod")
}

func unknown(conditionType, reason, message string) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionUnknown, Reason: reason, Message: message}
}

// Summary is how the group with that StatefulSet is doing.
func (s State[X]) Summary(name string) (summary Summary) {
	if set := s.workload.sets[name]; set != nil {
		summary.Exists = true
		summary.Size = ptr.Deref(set.Spec.Replicas, 0)
	}

	var wanted nodegroup.Group
	var group doris.Group
	for i, g := range s.Cluster.Groups {
		if g.Name == name && i < len(s.doris.Groups) {
			wanted = g
			group = s.doris.Groups[i]
		}
	}

	running := s.workload.podsOf(name)
	for _, ordinal := range slices.Sorted(maps.Keys(running)) {
		pod := running[ordinal]
		_, fatal := pods.Trouble(pod)
		switch {
		case pods.IsReady(pod):
			summary.Running = append(summary.Running, pod.Name)
		case fatal:
			summary.Failed = append(summary.Failed, pod.Name)
		default:
			summary.Creating = append(summary.Creating, pod.Name)
		}

		summary.Unscheduled = summary.Unscheduled || pod.Spec.NodeName == ""
		if described, known := group.Pods[ordinal]; known && (described.Outdated || group.Held) {
			summary.Outdated++
			summary.Upgrading = summary.Upgrading || !s.hasImage(pod.Annotations, pod.Spec, wanted)
		}
	}

	summary.Decommissioning = s.doris.Decommissioning(name)
	summary.ComputeGroupID = s.doris.ComputeGroupID(name)
	summary.ScaleInBlocked = s.scaleIn.Blocked() && int(summary.Size) > group.Replicas

	return summary
}
