package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/copier"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

type copyOptions struct {
	source     storeFlags
	target     storeFlags
	reportFile string
	network    networkWait
	// settings holds the flags that go directly to the copier.
	settings copier.Copy
}

func copyCommand() *cobra.Command {
	var options copyOptions

	command := &cobra.Command{
		Use:   "copy --source URL --target URL",
		Short: "Copy a cluster's backups to another store",
		Long: fmt.Sprintf(`Copies backups to another store and verifies them. It never overwrites a file.
Run it again to resume a copy, or to bring one up to date. The newest backup is always copied, whatever the limits say.
The exit status is %d if another attempt would fail too.`, member.ExitCopyImpossible),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			err := options.runAndReport(command.Context(), command.OutOrStdout())

			// This exit status tells the Job not to try again.
			if errors.Is(err, copier.ErrPermanent) {
				command.PrintErrln(command.ErrPrefix(), err)
				os.Exit(member.ExitCopyImpossible)
			}

			return err
		},
	}

	flags := command.Flags()
	flags.StringVar(&options.source.url, "source", "", storeURLHelp)
	flags.StringVar(&options.target.url, "target", "", "the folder to copy to; its bucket or directory must exist")
	flags.StringVar(&options.source.credentialsDir, "source-credentials", "",
		"a directory with one file for each key of the source's Secret (default the provider's environment variables)")
	flags.StringVar(&options.target.credentialsDir, "target-credentials", "",
		"a directory with one file for each key of the target's Secret (default the provider's environment variables)")
	flags.Func("max-backups", "copy only the newest `N` full snapshots, with their deltas",
		optionalLimit(&options.settings.MaxBackups))
	flags.Func("max-backup-age", "copy only the full snapshots of the last `DAYS`, with their deltas",
		optionalLimit(&options.settings.MaxAgeDays))
	flags.BoolVar(&options.settings.WaitForFinal, "wait-for-final-snapshot", false,
		"wait until the source's newest full snapshot is marked as final")
	flags.DurationVar(&options.settings.FinalTimeout, "final-snapshot-timeout", 0,
		"copy without a final snapshot after waiting this long (default no limit)")
	flags.StringVar(&options.settings.ScratchDir, "scratch-dir", "",
		"a directory with room for the largest snapshot (default the system's temporary directory)")
	flags.StringVar(&options.reportFile, "report", "", reportHelp)
	options.network.addTo(flags)

	return command
}

// runAndReport copies the backups, and writes the result to the report file, whether it is a success or a failure.
func (o *copyOptions) runAndReport(ctx context.Context, stdout io.Writer) error {
	result, err := o.run(ctx, stdout)
	if wasInterrupted(ctx, err) {
		err = errors.New("interrupted; run the command again to resume the copy")
	}

	if err != nil {
		reportErr := writeReport(o.reportFile, err.Error())
		return errors.Join(err, reportErr)
	}

	summary := result.String()
	fmt.Fprintln(stdout, summary)

	return writeReport(o.reportFile, summary)
}

func (o *copyOptions) run(ctx context.Context, stdout io.Writer) (copier.Result, error) {
	if err := o.validate(); err != nil {
		return copier.Result{}, err
	}

	sourceLocation, sourceBucket, err := openForCopy(ctx, o.source)
	if err != nil {
		return copier.Result{}, fmt.Errorf("--source: %w", err)
	}

	targetLocation, targetBucket, err := openForCopy(ctx, o.target)
	if err != nil {
		return copier.Result{}, fmt.Errorf("--target: %w", err)
	}

	// With other credentials, the same URL may name a bucket in another account or on another server.
	if sourceLocation == targetLocation && o.source.credentialsDir == o.target.credentialsDir {
		return copier.Result{}, errors.New("--source and --target are the same store; name another as the target")
	}

	o.network.awaitStore(ctx, sourceBucket)
	o.network.awaitStore(ctx, targetBucket)

	job := o.settings
	job.Source = sourceBucket
	job.Target = targetBucket
	job.Logf = func(format string, args ...any) {
		fmt.Fprintf(stdout, format+"\n", args...)
	}

	return job.Run(ctx)
}

func (o *copyOptions) validate() error {
	timeout := o.settings.FinalTimeout
	timeoutWithoutWait := timeout > 0 && !o.settings.WaitForFinal

	if timeout < 0 || timeoutWithoutWait {
		return errors.New("--final-snapshot-timeout must be positive, and needs --wait-for-final-snapshot")
	}

	return nil
}

func openForCopy(ctx context.Context, flags storeFlags) (store.Location, store.Bucket, error) {
	location, err := store.ParseURL(flags.url)
	if err != nil {
		return store.Location{}, nil, err
	}

	bucket, err := connect.Open(ctx, location, flags.credentialsDir)
	if err != nil {
		return store.Location{}, nil, err
	}

	return location, bucket, nil
}
