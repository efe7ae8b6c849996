package config

import (
	"fmt"
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/leaderelection"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
)

// validator collects the settings that break a rule.
type validator struct {
	mistakes []error
}

// require notes "name: must be requirement" unless the requirement is met.
func (v *validator) require(name, requirement string, isMet bool) {
	if !isMet {
		v.mistakes = append(v.mistakes, fmt.Errorf("%s: must be %s", name, requirement))
	}
}

func (v *validator) requirePositive(name string, value int64) {
	v.require(name, "positive", value > 0)
}

func (v *validator) requirePositiveDuration(name string, value metav1.Duration) {
	v.requirePositive(name, int64(value.Duration))
}

func (v *validator) requirePort(name string, port int) {
	v.require(name, "from 1 to 65535", len(validation.IsValidPortNum(port)) == 0)
}

func (c OperatorConfiguration) validate() []error {
	v := &validator{}

	v.requirePositive("clientConnection.burst", int64(c.ClientConnection.Burst))
	v.requirePort("server.metrics.port", c.Server.Metrics.Port)
	v.requirePort("server.webhooks.port", c.Server.Webhooks.Port)

	c.Webhooks.EtcdComponentProtection.validate(v)
	c.LeaderElection.validate(v)
	c.Controllers.validate(v)
	c.Logging.validate(v)

	return v.mistakes
}

func (c LeaderElectionConfiguration) validate(v *validator) {
	const section = "leaderElection."

	v.requirePositiveDuration(section+"retryPeriod", c.RetryPeriod)

	longestRetry := leaderelection.JitterFactor * c.RetryPeriod.Seconds()
	v.require(section+"renewDeadline", fmt.Sprintf("more than %v times retryPeriod", leaderelection.JitterFactor),
		c.RenewDeadline.Seconds() > longestRetry)

	v.require(section+"leaseDuration", "longer than renewDeadline", c.LeaseDuration.Duration > c.RenewDeadline.Duration)
	v.require(section+"resourceLock", "leases", c.ResourceLock == "leases")
	v.require(section+"resourceName", "a name for a Lease: lower-case letters, digits, hyphens and dots",
		operator.IsObjectName(c.ResourceName))
}

func (c ControllerConfiguration) validate(v *validator) {
	const section = "controllers."

	v.requirePositive(section+"etcd.concurrentSyncs", int64(c.Etcd.ConcurrentSyncs))
	v.requirePositiveDuration(section+"etcd.etcdStatusSyncPeriod", c.Etcd.EtcdStatusSyncPeriod)
	v.requirePositiveDuration(section+"etcd.etcdMember.notReadyThreshold", c.Etcd.EtcdMember.NotReadyThreshold)

	for i, root := range c.HostPathRoots {
		v.require(fmt.Sprintf("%shostPathRoots[%d]", section, i), "an absolute path", path.IsAbs(root))
	}

	v.requirePositive(section+"compaction.eventsThreshold", c.Compaction.EventsThreshold)
	v.requirePositive(section+"compaction.triggerFullSnapshotThreshold", c.Compaction.TriggerFullSnapshotThreshold)
	v.requirePositive(section+"etcdCopyBackupsTask.concurrentSyncs", int64(c.EtcdCopyBackupsTask.ConcurrentSyncs))
	v.requirePositive(section+"etcdOpsTask.concurrentSyncs", int64(c.EtcdOpsTask.ConcurrentSyncs))
	v.requirePositiveDuration(section+"etcdOpsTask.requeueInterval", c.EtcdOpsTask.RequeueInterval)
}

func (c LogConfiguration) validate(v *validator) {
	levels := []string{"debug", "info", "error"}
	v.require("logging.logLevel", "debug, info or error", slices.Contains(levels, c.LogLevel))

	formats := []string{"json", "text"}
	v.require("logging.logFormat", "json or text", slices.Contains(formats, c.LogFormat))
}
