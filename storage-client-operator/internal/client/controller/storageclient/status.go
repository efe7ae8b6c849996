package storageclient

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

// The conditions of a client, beside the library's.
const (
	ConditionOnboarded         = "Onboarded"
	ConditionTrusted           = "Trusted"
	ConditionMonitorsReachable = "MonitorsReachable"
	ConditionWithinQuota       = "WithinQuota"
)

// status keeps what the provider last said for as long as it does not answer.
func status(c *ocs.StorageClient, s State, report component.Report) []metav1.Condition {
	now := &c.Status
	if s.identity.ConsumerID != "" {
		now.ID = ""
		now.ProviderVersion = strings.TrimSuffix(s.version(), ".0")
	}

	switch {
	case report.Deleting:
		now.Phase = ocs.ClientOffboarding
		return nil
	case s.identity.Acknowledged:
		now.Phase = ocs.ClientConnected
	case s.invalid.Done() && s.noTicket.Done():
		now.Phase = ocs.ClientOnboarding
	default:
		now.Phase = ocs.ClientInitializing
	}

	trouble := report.Outcome()
	conditions := []metav1.Condition{s.onboarded(trouble), s.trusted(trouble)}
	if s.standing == nil || !s.standing.Done() {
		return append(conditions, unknown(ConditionMonitorsReachable), unknown(ConditionWithinQuota))
	}

	now.Monitors = s.standing.Monitors
	now.Quota = s.standing.Quota
	now.Used = s.standing.Used
	now.Provisioned = s.standing.Provisioned

	monitors := component.Condition(ConditionMonitorsReachable, true, "AllAnswer",
		"every monitor takes connections from the operator's pod")
	if silent := s.standing.UnreachableMonitors; len(silent) > 0 {
		monitors = component.Condition(ConditionMonitorsReachable, false, "MonitorSilent", "the operator's pod cannot connect to "+strings.Join(silent, ", ")+". Volumes need a route to Ceph's monitors and OSDs")
	}

	quota := component.Condition(ConditionWithinQuota, true, "WithinQuota", "the provider reports no excess")
	if reason, excess := s.standing.Excess(); reason != "" {
		quota = component.Condition(ConditionWithinQuota, false, reason, excess+". Delete volumes, or ask for more")
	}

	return append(conditions, monitors, quota)
}

func unknown(name string) metav1.Condition {
	return metav1.Condition{
		Type:    name,
		Status:  metav1.ConditionUnknown,
		Reason:  "NoAnswer",
		Message: "the provider has not answered",
	}
}

func (s State) onboarded(trouble outcome.Outcome) metav1.Condition {
	if s.identity.Acknowledged && trouble.Reason != remote.ReasonConsumerUnknown {
		return component.Condition(ConditionOnboarded, true, "TicketSpent", "the ticket is no longer needed")
	}

	return component.Condition(ConditionOnboarded, false, cmp.Or(trouble.Reason, "Onboarding"), trouble.Message)
}

func (s State) trusted(trouble outcome.Outcome) metav1.Condition {
	session := s.identity.Session(s.client.Spec)
	switch {
	case trouble.Reason == remote.ReasonUntrusted:
		return component.Condition(ConditionTrusted, false, trouble.Reason, trouble.Message)
	case s.standing == nil || s.standing.Reason == remote.ReasonUnreachable:
		return unknown(ConditionTrusted)
	case session.CA != "":
		return component.Condition(ConditionTrusted, true, "SignedByCA", "spec.tls.caBundle vouches for the provider")
	}

	return component.Condition(ConditionTrusted, true, "KeyPinned", "the provider has the pinned key")
}

func describe(c *ocs.StorageClient) []component.Branch {
	lines := []component.Branch{
		{Text: "version " + cmp.Or(c.Status.ProviderVersion, "unknown")},
		{Text: "monitors: " + cmp.Or(strings.Join(c.Status.Monitors, ", "), "unknown")},
	}

	for name, size := range map[string]*resource.Quantity{
		"quota: ":       c.Status.Quota,
		"used: ":        c.Status.Used,
		"provisioned: ": c.Status.Provisioned,
	} {
		if size != nil {
			lines = append(lines, component.Branch{Text: name + size.String()})
		}
	}

	slices.SortFunc(lines, func(a, b component.Branch) int { return strings.Compare(a.Text, b.Text) })

	return []component.Branch{{Text: "Provider " + c.Spec.StorageProviderEndpoint, Branches: lines}}
}
