package common

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// Review gives the render and plan commands their warnings, or the reason why the resource would be refused.
func (s State) Review() ([]string, error) {
	if !s.IsValid() {
		return nil, errors.New(s.Validation.Message)
	}

	warnings := slices.Clone(s.Warnings)
	if !s.mayCallFEs() {
		warnings = append(warnings, s.feAccess.Message)
	}

	return warnings, nil
}

// PlanScaleIn says which nodes a scale-in would remove. It goes by the StatefulSets, because the plan command cannot
// reach the FEs.
func (s State) PlanScaleIn() []string {
	var effects []string

	for _, group := range s.doris.Groups {
		if group.Size <= group.Replicas {
			continue
		}

		podNames := strings.Join(surplusPodNames(group), ", ")

		var effect string

		switch {
		case s.isDrainedOnScaleIn(group):
			effect = "drains " + podNames + ", and removes the pods once Doris has dropped their nodes"
		case group.Role == doris.FE:
			effect = "drops " + podNames + ", one at a time, and first restarts the master if it is among them"
		default:
			effect = "removes " + podNames
		}

		effects = append(effects, effect+"; the volumes stay")
	}

	return effects
}

// surplusPodNames returns the names with the highest ordinal first.
func surplusPodNames(group doris.Group) []string {
	var names []string
	for ordinal := group.Size - 1; ordinal >= group.Replicas; ordinal-- {
		names = append(names, fmt.Sprintf("%s-%d", group.Name, ordinal))
	}

	return names
}

func (s State) isDrainedOnScaleIn(group doris.Group) bool {
	switch group.Role {
	case doris.BE:
		return true
	case doris.Compute:
		return s.Cluster.Mode == doris.Cloud && !group.Removed
	default:
		return false
	}
}

// PlanRollout says how many nodes a rollout would restart, and whether that needs the user's consent.
func (s State) PlanRollout() []string {
	var counts []string
	erasesData := false

	for _, role := range doris.RestartOrder {
		outdated := s.podsToRestart(role)
		if len(outdated) == 0 {
			continue
		}

		counts = append(counts, countNodes(len(outdated), role))

		for _, pod := range outdated {
			if pod.Ephemeral {
				erasesData = true
			}
		}
	}

	if len(counts) == 0 {
		return nil
	}

	restarts := "restarts " + strings.Join(counts, ", then ") + ", one at a time"
	if len(s.PlanScaleIn()) > 0 {
		restarts = "then " + restarts
	}

	if !erasesData {
		return []string{restarts}
	}

	warning := fmt.Sprintf("that erases data which has no volume, so it waits for the annotation %s=%s",
		doris.ConsentAnnotation, s.doris.Consent)

	return []string{restarts, warning}
}

// podsToRestart returns the outdated pods of a role, except those that a scale-in removes.
func (s State) podsToRestart(role doris.Role) []doris.Pod {
	var outdated []doris.Pod

	for _, group := range s.doris.Groups {
		if group.Role != role {
			continue
		}

		for ordinal, pod := range group.Pods {
			if pod.Outdated && ordinal < group.Replicas {
				outdated = append(outdated, pod)
			}
		}
	}

	return outdated
}

var nodeNouns = map[doris.Role]string{
	doris.FE:          "FE",
	doris.BE:          "BE",
	doris.CN:          "CN",
	doris.Broker:      "broker",
	doris.Compute:     "compute node",
	doris.MetaService: "meta service node",
	doris.Recycler:    "recycler",
}

// countNodes returns a text such as "1 FE" or "3 BEs".
func countNodes(count int, role doris.Role) string {
	if count == 1 {
		return "1 " + nodeNouns[role]
	}

	return fmt.Sprintf("%d %ss", count, nodeNouns[role])
}
