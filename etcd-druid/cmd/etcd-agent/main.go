// Command etcd-agent runs one member of an etcd cluster inside its pod, and restores backups by hand.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/supervisor"
	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

var version = "dev"

func main() {
	slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, nil)).With("logger", "etcd-agent"))

	root := &cobra.Command{
		Use:               "etcd-agent",
		Short:             "Runs one member of an etcd cluster for etcd-druid, and restores its backups",
		Version:           version,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}

	root.AddCommand(
		installCommand(),
		runCommand(),
		backupCommand(),
		copyCommand(),
		snapshotCommand(),
		prepareLocalCommand(),
		inspectCommand(),
		restoreCommand(),
		listCommand(),
		verifyCommand(),
	)

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	err := root.ExecuteContext(ctx)
	stop()

	if err != nil {
		os.Exit(1)
	}
}

func installCommand() *cobra.Command {
	var options supervisor.InstallOptions
	command := &cobra.Command{
		Use:   "install --config-checksum SUM",
		Short: "Copy this program and the configuration to where etcd's container finds them",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return supervisor.Install(command.Context(), options) },
	}

	flags := command.Flags()
	flags.StringVar(&options.Checksum, "config-checksum", "", "the version of the configuration to wait for")
	flags.StringVar(&options.ConfigDir, "config-dir", member.ConfigMount, "where the ConfigMap is mounted")
	flags.StringVar(&options.RunDir, "run-dir", member.RunMount, "where to put the copies")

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
		Short: "Supervise etcd, report on it, and carry out the operator's orders",
		Long: fmt.Sprintf(
			"Supervises the member that %s, %s and %s identify.",
			member.PodNameEnv, member.PodNamespaceEnv, member.PodUIDEnv),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return supervisor.Run(command.Context(), options) },
	}

	flags := command.Flags()
	flags.StringVar(&options.VolumeDir, "volume-dir", member.DataMount, "where the persistent volume is mounted")
	flags.StringVar(&options.RunDir, "run-dir", member.RunMount, "where install put the configuration")
	flags.StringVar(&options.OrderDir, "order-dir", member.OrderMount, "where the operator's order appears")
	flags.StringVar(&options.ListenAddress, "listen-address", "", "the IP address to listen on (default all)")
	flags.StringVar(&options.Etcd, "etcd", "", "the etcd program (default etcd from PATH or /usr/local/bin)")

	return command
}

func inspectCommand() *cobra.Command {
	return &cobra.Command{
		Use:    volume.InspectCommand + " QUESTION DIR",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			return volume.Inspect(args[0], args[1], command.OutOrStdout())
		},
	}
}
