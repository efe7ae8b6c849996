package common

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/progress"
)

const (
	reasonRootHasNoPassword = "RootHasNoPassword"
	reasonAccountsHidden    = "AccountsHidden"
)

// exposure is one way to get in without a secret. Its message says how to close it.
type exposure struct {
	reason  string
	message string
}

func (s State) closedCondition() metav1.Condition {
	survey := s.doris.Survey

	if !s.IsValid() {
		return unknownCondition(conditionClosed, s.Validation.Reason,
			"nothing is checked while the resource is stalled")
	}

	if s.Cluster.Mode != doris.MetaOnly && !survey.Known() {
		return unknownCondition(conditionClosed, reasonNoMaster, "no FE has answered")
	}

	exposures := slices.Concat(accountExposures(survey), metaServiceExposures(s.Cluster))
	if len(exposures) > 0 {
		var messages []string
		for _, exposure := range exposures {
			messages = append(messages, exposure.message)
		}

		return falseCondition(conditionClosed, exposures[0].reason, strings.Join(messages, ". "))
	}

	if survey.AccountsHidden {
		return unknownCondition(conditionClosed, reasonAccountsHidden,
			"root has a password. Only an account with ADMIN_PRIV can see whether admin has one")
	}

	return trueCondition(conditionClosed, "Closed",
		"every built-in account has a password, and any meta service its own token and a NetworkPolicy")
}

// accountExposures lists root first, because rootMayLackPassword relies on the reason of the first exposure.
func accountExposures(survey doris.Survey) []exposure {
	var exposures []exposure

	if slices.Contains(survey.Passwordless, doris.Root) {
		exposures = append(exposures, exposure{
			reason:  reasonRootHasNoPassword,
			message: "root has no password. Set spec.rootPasswordSecretRef",
		})
	}

	if slices.Contains(survey.Passwordless, doris.BuiltInAdmin) {
		exposures = append(exposures, exposure{
			reason:  "AdminHasNoPassword",
			message: "The built-in account admin has no password. Give it one with ALTER USER",
		})
	}

	return exposures
}

func metaServiceExposures(cluster nodegroup.Cluster) []exposure {
	var exposures []exposure

	for _, group := range cluster.Groups {
		hasDefaultToken := group.Token() == nodegroup.DefaultToken && !group.HasGeneratedToken
		if !group.IsMetaService() || !hasDefaultToken {
			continue
		}

		message := fmt.Sprintf("The pods of %s have the default token. Set http_token in their %s, and restart them",
			group.Field, group.ConfFile())

		exposures = append(exposures, exposure{reason: "DefaultToken", message: message})
	}

	if cluster.HasMetaService() && !cluster.HasNetworkPolicy() {
		field := "spec.metaService.networkPolicy"
		if cluster.Mode == doris.MetaOnly {
			field = "spec.networkPolicy"
		}

		exposures = append(exposures, exposure{
			reason:  "NoNetworkPolicy",
			message: "The meta service has no NetworkPolicy. Set " + field + " to {}",
		})
	}

	return exposures
}

// rootMayLackPassword is false once the condition Closed has shown that root has a password. The survey then stops
// trying root's empty password, which would fill Doris's log with failed logins.
func rootMayLackPassword(resource component.Resource) bool {
	closed := meta.FindStatusCondition(progress.Of(resource).Conditions, conditionClosed)
	if closed == nil || closed.Reason == reasonRootHasNoPassword {
		return true
	}

	// With reasonAccountsHidden, only admin's password is unknown.
	return closed.Status == metav1.ConditionUnknown && closed.Reason != reasonAccountsHidden
}
