package main

import (
	uberzap "go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/cli"
)

// configure passes the configuration file's process-wide settings on to the client, the manager and the logger.
func configure(process *cli.Settings, settings config.OperatorConfiguration) {
	process.Client.QPS = settings.ClientConnection.QPS
	process.Client.Burst = settings.ClientConnection.Burst
	process.WebhookAddress = settings.Server.Webhooks.Address()
	process.Manager.Metrics.BindAddress = settings.Server.Metrics.Address()

	configureLeaderElection(process.Manager, settings.LeaderElection)
	configureLog(process.Log, settings.Logging)
}

func configureLeaderElection(target *manager.Options, election config.LeaderElectionConfiguration) {
	target.LeaderElection = election.Enabled
	target.LeaderElectionID = election.ResourceName
	target.LeaderElectionResourceLock = election.ResourceLock
	target.LeaseDuration = &election.LeaseDuration.Duration
	target.RenewDeadline = &election.RenewDeadline.Duration
	target.RetryPeriod = &election.RetryPeriod.Duration
}

func configureLog(target *zap.Options, logging config.LogConfiguration) {
	// Loading the file has validated the level.
	if level, err := zapcore.ParseLevel(logging.LogLevel); err == nil {
		target.Level = level
	}

	if logging.LogFormat == "text" {
		target.NewEncoder = newTextEncoder
	}
}

func newTextEncoder(adjustments ...zap.EncoderConfigOption) zapcore.Encoder {
	encoding := uberzap.NewDevelopmentEncoderConfig()
	for _, adjust := range adjustments {
		adjust(&encoding)
	}

	return zapcore.NewConsoleEncoder(encoding)
}
