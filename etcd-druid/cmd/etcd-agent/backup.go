package main

import (
	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/sidecar"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func backupCommand() *cobra.Command {
	options := sidecar.Options{Connect: connect.Open}

	command := &cobra.Command{
		Use:   "backup",
		Short: "Take backups while the member is the leader, and fetch them for a recovery (backup container)",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return sidecar.Run(command.Context(), options)
		},
	}

	flags := command.Flags()
	flags.StringVar(&options.VolumeDir, "volume-dir", member.DataMount, "where the persistent volume is mounted")
	flags.StringVar(&options.RunDir, "run-dir", member.RunMount, "where the install command put the configuration")
	flags.StringVar(&options.OrderDir, "order-dir", member.OrderMount, "the directory with the operator's request")
	flags.StringVar(&options.ListenAddress, "listen-address", "", "the IP address of the pod's ports (default all)")

	return command
}
