package common

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// review is the verdict of the render and plan commands.
func review[X any](s State[X]) ([]string, error) {
	if !s.Obstacle.Done() {
		return nil, errors.New(s.Obstacle.Message)
	}

	warnings := slices.Concat(s.Warnings, s.Unsupported)
	if !s.forbidden.Done() {
		warnings = append(warnings, s.forbidden.Message)
	}

	return warnings, nil
}

var plurals = map[doris.Role]string{
	doris.FE:          "FEs",
	doris.BE:          "BEs",
	doris.CN:          "CNs",
	doris.Broker:      "brokers",
	doris.Compute:     "compute nodes",
	doris.MetaService: "meta service nodes",
	doris.Recycler:    "recyclers",
}

// planScaleIn works from the pods, since the command cannot reach the FEs.
func planScaleIn[X any](s State[X]) (effects []string) {
	for _, group := range s.doris.Groups {
		var leaving []string
		for ordinal := group.Size - 1; ordinal >= group.Replicas; ordinal-- {
			leaving = append(leaving, fmt.Sprint(group.Name, "-", ordinal))
		}

		list := strings.Join(leaving, ", ")
		switch {
		case len(leaving) == 0:
		case group.Role == doris.BE || group.Role == doris.Compute && s.Cluster.Mode == doris.Cloud && !group.Removed:
			effects = append(effects, "drains "+list+", and removes the pods once Doris has let go; the volumes stay")
		case group.Role == doris.FE:
			effects = append(effects, "drops "+list+", one at a time, moving the mastership away first; the volumes stay")
		default:
			effects = append(effects, "removes "+list+"; the volumes stay")
		}
	}

	return effects
}

func planRollout[X any](s State[X]) (effects []string) {
	var parts []string
	var erases bool
	for _, role := range doris.RestartOrder {
		count := 0
		for _, group := range s.doris.Groups {
			for ordinal, pod := range group.Pods {
				if group.Role == role && ordinal < group.Replicas && pod.Outdated {
					count = count + 1
					erases = erases || pod.Ephemeral
				}
			}
		}

		if count == 1 {
			parts = append(parts, "1 "+strings.TrimSuffix(plurals[role], "s"))
		} else if count > 1 {
			parts = append(parts, fmt.Sprint(count, " ", plurals[role]))
		}
	}

	if len(parts) == 0 {
		return nil
	}

	effect := "restarts " + strings.Join(parts, ", then ") + ", one at a time"
	if len(planScaleIn(s)) > 0 {
		effect = "then " + effect
	}

	effects = []string{effect}
	if erases {
		effects = append(effects, fmt.Sprintf(
			"that erases data which has no volume, so it waits for the annotation %s=%s",
			doris.ConsentAnnotation, s.doris.Consent))
	}

	return effects
}
