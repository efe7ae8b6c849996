package common

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/component"
)

// The conditions of all kinds, in addition to the library's.
const (
	// conditionClosed is false while somebody could get in without a secret.
	conditionClosed = "Closed"
	// conditionFullyManaged is false while the operator lacks a privilege that one of its safety checks needs.
	conditionFullyManaged = "FullyManaged"
	// conditionDataOnVolumes is false while a node's data would be lost with its pod.
	conditionDataOnVolumes = "DataOnVolumes"
)

// reasonNoMaster is also the reason with which package doris waits for a master.
const reasonNoMaster = "NoMaster"

// Conditions returns the resource's conditions other than the library's.
func (s State) Conditions() []metav1.Condition {
	if s.Cluster.Mode == doris.MetaOnly {
		return []metav1.Condition{s.closedCondition()}
	}

	return []metav1.Condition{s.closedCondition(), s.fullyManagedCondition(), s.dataOnVolumesCondition()}
}

func (s State) fullyManagedCondition() metav1.Condition {
	survey := s.doris.Survey

	switch {
	case !s.mayCallFEs():
		return falseCondition(conditionFullyManaged, s.feAccess.Reason, s.feAccess.Message)
	case !survey.Known():
		return unknownCondition(conditionFullyManaged, reasonNoMaster, "no FE has answered")
	case survey.Limitation != "":
		message := survey.Limitation + ", so restarts do not pause balancing. " +
			"Without that privilege, releases from before the end of March 2024 also hide the " +
			"tablets' health. Grant ADMIN_PRIV, or set spec.rootPasswordSecretRef"

		return falseCondition(conditionFullyManaged, "Limited", message)
	case s.Cluster.Mode == doris.Classic:
		return trueCondition(conditionFullyManaged, "Privileged",
			"the operator can read the tablets' health, and pause balancing")
	default:
		return trueCondition(conditionFullyManaged, "Privileged", "the operator can list the nodes")
	}
}

func (s State) dataOnVolumesCondition() metav1.Condition {
	if len(s.Cluster.Groups) == 0 {
		return unknownCondition(conditionDataOnVolumes, s.Validation.Reason, "the spec cannot be resolved")
	}

	var withoutVolume []string
	var onChosenEmptyDir []string

	for _, group := range s.Cluster.Groups {
		live := s.workload.live(group)

		ephemeralDirs := live.EphemeralDirsOfNewPods(group)
		if len(ephemeralDirs) == 0 && !live.HasEphemeralData {
			continue
		}

		switch {
		case group.Storage.EmptyDir:
			onChosenEmptyDir = append(onChosenEmptyDir, group.Field)
		case len(ephemeralDirs) == 0:
			withoutVolume = append(withoutVolume, group.Field+" (until its pods have restarted)")
		default:
			withoutVolume = append(withoutVolume, group.Field+" ("+strings.Join(ephemeralDirs, ", ")+")")
		}
	}

	if len(withoutVolume) > 0 {
		message := fmt.Sprintf("the data of %s is lost with its pod, so node drains may not evict those pods. "+
			"Back the data up, name a volume in persistentVolumes, and follow the condition Stalled; "+
			"or accept the risk with emptyDir: true", strings.Join(withoutVolume, ", "))

		return falseCondition(conditionDataOnVolumes, "NoVolume", message)
	}

	if len(onChosenEmptyDir) > 0 {
		message := fmt.Sprintf("the data of %s is lost with its pod, also in a node drain",
			strings.Join(onChosenEmptyDir, ", "))

		return falseCondition(conditionDataOnVolumes, "EmptyDirChosen", message)
	}

	return trueCondition(conditionDataOnVolumes, "AllOnClaims", "every node's data outlasts its pod")
}

func trueCondition(conditionType, reason, message string) metav1.Condition {
	return component.Condition(conditionType, true, reason, message)
}

func falseCondition(conditionType, reason, message string) metav1.Condition {
	return component.Condition(conditionType, false, reason, message)
}

func unknownCondition(conditionType, reason, message string) metav1.Condition {
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionUnknown, Reason: reason, Message: message}
}
