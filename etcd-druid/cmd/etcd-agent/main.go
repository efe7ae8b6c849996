package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version = "dev"

func main() {
	logger := slog.New(slog.NewJSONHandler(os.Stderr, nil))
	slog.SetDefault(logger.With("logger", "etcd-agent"))

	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	err := rootCommand().ExecuteContext(ctx)
	stop()

	// cobra has already printed the error.
	if err != nil {
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "etcd-agent",
		Short: "Run an etcd member for etcd-druid, and work with its backups",
		Long: `etcd-agent runs an etcd member for etcd-druid, and works with its backups.

Use list, verify, restore, copy and snapshot to work with a backup store. They do not need Kubernetes.
The operator runs the other commands in each member's pod.`,
		Version:           version,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}

	root.AddCommand(
		installCommand(),
		runCommand(),
		inspectCommand(),
		backupCommand(),
		prepareLocalCommand(),
		snapshotCommand(),
		copyCommand(),
		listCommand(),
		verifyCommand(),
		restoreCommand(),
	)

	return root
}
