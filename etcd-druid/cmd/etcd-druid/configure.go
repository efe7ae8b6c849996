package main

import (
	uberzap "go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/cli"
)

// configure carries the configuration file's process-wide settings to the manager.
func configure(process *cli.Settings, settings config.OperatorConfiguration) {
	process.Client.QPS = settings.ClientConnection.QPS
	process.Client.Burst = settings.ClientConnection.Burst
	process.WebhookAddress = settings.Server.Webhooks.Address()

	options := process.Manager
	election := settings.LeaderElection
	options.Metrics.BindAddress = settings.Server.Metrics.Address()
	options.LeaderElection = election.Enabled
	options.LeaderElectionID = election.ResourceName
	options.LeaderElectionResourceLock = election.ResourceLock
	options.LeaseDuration = &election.LeaseDuration.Duration
	options.RenewDeadline = &election.RenewDeadline.Duration
	options.RetryPeriod = &election.RetryPeriod.Duration

	if level, err := zapcore.ParseLevel(settings.Logging.LogLevel); err == nil {
		process.Log.Level = level
	}

	if settings.Logging.LogFormat == "text" {
		process.Log.NewEncoder = func(changes ...zap.EncoderConfigOption) zapcore.Encoder {
			encoding := uberzap.NewDevelopmentEncoderConfig()
			for _, change := range changes {
				change(&encoding)
			}

			return zapcore.NewConsoleEncoder(encoding)
		}
	}
}
