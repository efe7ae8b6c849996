package config

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/leaderelection"
)

func (c OperatorConfiguration) validate() error {
	var errs []error
	require := func(holds bool, path, requirement string) {
		if !holds {
			errs = append(errs, fmt.Errorf("%s: must be %s", path, requirement))
		}
	}

	require(c.ClientConnection.Burst > 0, "clientConnection.burst", "positive")
	require(len(validation.IsValidPortNum(c.Server.Metrics.Port)) == 0, "server.metrics.port", "from 1 to 65535")
	require(len(validation.IsValidPortNum(c.Server.Webhooks.Port)) == 0, "server.webhooks.port", "from 1 to 65535")
	c.Webhooks.EtcdComponentProtection.validate(require)

	election := c.LeaderElection
	require(election.RetryPeriod.Duration > 0, "leaderElection.retryPeriod", "positive")
	require(election.RenewDeadline.Seconds() > leaderelection.JitterFactor*election.RetryPeriod.Seconds(),
		"leaderElection.renewDeadline", fmt.Sprintf("more than %v times retryPeriod", leaderelection.JitterFactor))
	require(election.LeaseDuration.Duration > election.RenewDeadline.Duration, "leaderElection.leaseDuration", "longer than renewDeadline")
	require(election.ResourceLock == "leases", "leaderElection.resourceLock", "leases")
	require(len(validation.IsDNS1123Subdomain(election.ResourceName)) == 0,
		"leaderElection.resourceName", "a name for a Lease: lower-case letters, digits, hyphens and dots")

	etcd := c.Controllers.Etcd
	require(etcd.ConcurrentSyncs > 0, "controllers.etcd.concurrentSyncs", "positive")
	require(etcd.EtcdStatusSyncPeriod.Duration > 0, "controllers.etcd.etcdStatusSyncPeriod", "positive")
	require(etcd.EtcdMember.NotReadyThreshold.Duration > 0, "controllers.etcd.etcdMember.notReadyThreshold", "positive")

	others := c.Controllers
	for i, root := range others.HostPathRoots {
		require(path.IsAbs(root), fmt.Sprintf("controllers.hostPathRoots[%d]", i), "an absolute path")
	}

	require(others.Compaction.EventsThreshold > 0, "controllers.compaction.eventsThreshold", "positive")
	require(others.Compaction.TriggerFullSnapshotThreshold > 0,
		"controllers.compaction.triggerFullSnapshotThreshold", "positive")
	require(others.EtcdCopyBackupsTask.ConcurrentSyncs > 0,
		"controllers.etcdCopyBackupsTask.concurrentSyncs", "positive")
	require(others.EtcdOpsTask.ConcurrentSyncs > 0, "controllers.etcdOpsTask.concurrentSyncs", "positive")
	require(others.EtcdOpsTask.RequeueInterval.Duration > 0, "controllers.etcdOpsTask.requeueInterval", "positive")

	require(slices.Contains([]string{"debug", "info", "error"}, c.Logging.LogLevel), "logging.logLevel", "debug, info or error")
	require(slices.Contains([]string{"json", "text"}, c.Logging.LogFormat), "logging.logFormat", "json or text")

	return errors.Join(errs...)
}
