package storageclient

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// The conditions of a StorageClient, besides those of the library.
const (
	// ConditionOnboarded is true while the client has an identity that its provider has not rejected.
	ConditionOnboarded = "Onboarded"
	// ConditionTrusted is true if the provider's certificate has been verified.
	ConditionTrusted = "Trusted"
	// ConditionMonitorsReachable is true if the operator's pod can connect to each of Ceph's monitors.
	ConditionMonitorsReachable = "MonitorsReachable"
	// ConditionWithinQuota is false if the provider reports more usage than the quota allows.
	ConditionWithinQuota = "WithinQuota"
)

func status(storageClient *ocs.StorageClient, state State, report component.Report) []metav1.Condition {
	clientStatus := &storageClient.Status
	clientStatus.Phase = phaseOf(state, report)

	if state.identity.ConsumerID != "" {
		// The ID that Red Hat's operator has left here is a credential, and is in the Secret now.
		clientStatus.ID = ""
		clientStatus.ProviderVersion = pb.MinorVersion(state.protocolVersion())
	}

	if report.Deleting {
		return nil
	}

	// While the provider does not answer, its last figures stay.
	if state.providerHasAnswered() {
		clientStatus.Monitors = state.answer.Monitors
		clientStatus.Quota = state.answer.Quota
		clientStatus.Used = state.answer.Used
		clientStatus.Provisioned = state.answer.Provisioned
	}

	passOutcome := report.Outcome()

	return []metav1.Condition{
		state.onboardedCondition(passOutcome),
		state.trustedCondition(passOutcome),
		state.monitorsCondition(),
		state.withinQuotaCondition(),
	}
}

func phaseOf(state State, report component.Report) ocs.ClientPhase {
	switch {
	case report.Deleting:
		return ocs.ClientOffboarding
	case state.identity.Acknowledged:
		return ocs.ClientConnected
	case state.specCheck.Done() && state.ticketCheck.Done():
		return ocs.ClientOnboarding
	default:
		return ocs.ClientInitializing
	}
}

func (s State) onboardedCondition(passOutcome outcome.Outcome) metav1.Condition {
	if s.identity.Acknowledged && passOutcome.Reason != remote.ReasonConsumerUnknown {
		return component.Condition(ConditionOnboarded, true, "TicketSpent", "the ticket is no longer needed")
	}

	reason := cmp.Or(passOutcome.Reason, "Onboarding")

	return component.Condition(ConditionOnboarded, false, reason, passOutcome.Message)
}

func (s State) trustedCondition(passOutcome outcome.Outcome) metav1.Condition {
	switch {
	case passOutcome.Reason == remote.ReasonUntrusted:
		return component.Condition(ConditionTrusted, false, passOutcome.Reason, passOutcome.Message)

	case s.answer == nil || s.answer.Reason == remote.ReasonUnreachable:
		return unansweredCondition(ConditionTrusted)

	case s.session().CA != "":
		const message = "a CA in spec.tls.caBundle has signed the provider's certificate"

		return component.Condition(ConditionTrusted, true, "SignedByCA", message)

	default:
		return component.Condition(ConditionTrusted, true, "KeyPinned", "the provider has the pinned key")
	}
}

func (s State) monitorsCondition() metav1.Condition {
	if !s.providerHasAnswered() {
		return unansweredCondition(ConditionMonitorsReachable)
	}

	if unreachable := s.answer.UnreachableMonitors; len(unreachable) > 0 {
		message := "the operator's pod cannot connect to " + strings.Join(unreachable, ", ") +
			". Volumes need a route to Ceph's monitors and OSDs"

		return component.Condition(ConditionMonitorsReachable, false, "MonitorSilent", message)
	}

	const message = "every monitor takes connections from the operator's pod"

	return component.Condition(ConditionMonitorsReachable, true, "AllAnswer", message)
}

func (s State) withinQuotaCondition() metav1.Condition {
	if !s.providerHasAnswered() {
		return unansweredCondition(ConditionWithinQuota)
	}

	if reason, excess := s.answer.Excess(); reason != "" {
		return component.Condition(ConditionWithinQuota, false, reason, excess+". Delete volumes, or ask for more")
	}

	return component.Condition(ConditionWithinQuota, true, "WithinQuota", "the provider reports no excess")
}

func unansweredCondition(conditionType string) metav1.Condition {
	return metav1.Condition{
		Type:    conditionType,
		Status:  metav1.ConditionUnknown,
		Reason:  "NoAnswer",
		Message: "the provider has not answered",
	}
}

// quotaUse gives the figures for the metric of quota use.
func quotaUse(storageClient *ocs.StorageClient, _ State) (used, quota float64) {
	clientStatus := storageClient.Status
	if clientStatus.Used == nil || clientStatus.Quota == nil {
		return 0, 0
	}

	return clientStatus.Used.AsApproximateFloat64(), clientStatus.Quota.AsApproximateFloat64()
}
