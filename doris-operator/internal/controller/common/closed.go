package common

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/shared/progress"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
)

// ConditionClosed is false while somebody could get in with no secret.
const ConditionClosed = "Closed"

const (
	reasonRootOpen       = "RootHasNoPassword"
	reasonAccountsHidden = "AccountsHidden"
)

// opening is one way in, and how to close it.
type opening struct{ reason, message string }

func (s State[X]) closedCondition() metav1.Condition {
	survey := s.doris.Survey

	switch {
	case !s.Obstacle.Done():
		return unknown(ConditionClosed, s.Obstacle.Reason, "nothing is checked while the resource is stalled")
	case s.Cluster.Mode != doris.MetaOnly && !survey.Known():
		return unknown(ConditionClosed, "NoMaster", "no FE has answered")
	}

	openings := slices.Concat(accountOpenings(survey), metaServiceOpenings(s.Cluster))
	if len(openings) > 0 {
		var messages []string
		for _, found := range openings {
			messages = append(messages, found.message)
		}

		return component.Condition(ConditionClosed, false, openings[0].reason, strings.Join(messages, ". "))
	}

	if survey.AccountsHidden {
		return unknown(ConditionClosed, reasonAccountsHidden,
			"root has a password. Whether admin has one shows only to an account with ADMIN_PRIV")
	}

	return component.Condition(ConditionClosed, true, "Closed",
		"every built-in account has a password, and any meta service its own token and a NetworkPolicy")
}

func accountOpenings(survey doris.Survey) (openings []opening) {
	if slices.Contains(survey.Passwordless, doris.Root) {
		openings = append(openings, opening{reasonRootOpen, "root has no password. Set spec.rootPasswordSecretRef"})
	}

	if slices.Contains(survey.Passwordless, doris.BuiltInAdmin) {
		openings = append(openings, opening{"AdminHasNoPassword", "The built-in account admin has no password. Give it one with ALTER USER"})
	}

	return openings
}

func metaServiceOpenings(cluster nodegroup.Cluster) (openings []opening) {
	for _, g := range cluster.Groups {
		if g.IsMetaService() && g.Token() == nodegroup.DefaultToken && !g.HasGeneratedToken {
			message := fmt.Sprintf(
				"The pods of %s have the default token. Set http_token in their %s, and restart them",
				g.Field, g.ConfFile())
			openings = append(openings, opening{"DefaultToken", message})
		}
	}

	field := "spec.metaService.networkPolicy"
	if cluster.Mode == doris.MetaOnly {
		field = "spec.networkPolicy"
	}

	policy := cluster.NetworkPolicy
	if slices.ContainsFunc(cluster.Groups, nodegroup.Group.IsMetaService) && (policy == nil || policy.Disabled) {
		openings = append(openings, opening{"NoNetworkPolicy", "The meta service has no NetworkPolicy. Set " + field + " to {}"})
	}

	return openings
}

// rootMayBeOpen is false once the status has said that root has a password. Trying again at every poll would
// fill Doris's log with failed logins.
func rootMayBeOpen(resource component.Resource) bool {
	last := meta.FindStatusCondition(progress.Of(resource).Conditions, ConditionClosed)
	if last == nil || last.Reason == reasonRootOpen {
		return true
	}

	return last.Status == metav1.ConditionUnknown && last.Reason != reasonAccountsHidden
}
