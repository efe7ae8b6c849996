package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/supervisor"
	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func installCommand() *cobra.Command {
	var options supervisor.InstallOptions

	command := &cobra.Command{
		Use:   "install --config-checksum SUM",
		Short: "Copy this program and the configuration into a member's pod (init container)",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return supervisor.Install(command.Context(), options)
		},
	}

	flags := command.Flags()
	flags.StringVar(&options.Checksum, "config-checksum", "", "the checksum of the configuration to wait for")
	flags.StringVar(&options.ConfigDir, "config-dir", member.ConfigMount, "where the ConfigMap is mounted")
	flags.StringVar(&options.RunDir, "run-dir", member.RunMount, "the directory to copy the files to")

	return command
}

func runCommand() *cobra.Command {
	options := supervisor.Options{
		PodName:   os.Getenv(member.PodNameEnv),
		Namespace: os.Getenv(member.PodNamespaceEnv),
		PodUID:    os.Getenv(member.PodUIDEnv),
	}

	command := &cobra.Command{
		Use:   "run",
		Short: "Supervise etcd, report its state, and carry out the operator's orders (etcd container)",
		Long: fmt.Sprintf(`Supervises etcd, reports its state, and carries out the operator's orders.
The environment variables %s, %s and %s identify the member.`,
			member.PodNameEnv, member.PodNamespaceEnv, member.PodUIDEnv),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return supervisor.Run(command.Context(), options)
		},
	}

	flags := command.Flags()
	flags.StringVar(&options.VolumeDir, "volume-dir", member.DataMount, "where the persistent volume is mounted")
	flags.StringVar(&options.RunDir, "run-dir", member.RunMount, "where the install command put the configuration")
	flags.StringVar(&options.OrderDir, "order-dir", member.OrderMount, "the directory with the operator's order")
	flags.StringVar(&options.ListenAddress, "listen-address", "", "the IP address to listen on (default all)")
	flags.StringVar(&options.Etcd, "etcd", "", "the etcd program (default etcd from PATH or /usr/local/bin)")

	return command
}

// inspectCommand is the child process of a volume.Inspector. People do not run it.
func inspectCommand() *cobra.Command {
	return &cobra.Command{
		Use:    volume.InspectCommand + " QUESTION DIR",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			question := args[0]
			dir := args[1]

			return volume.Inspect(question, dir, command.OutOrStdout())
		},
	}
}
