package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/copier"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

type copyOptions struct {
	source, target, sourceCredentials, targetCredentials string
	report                                               string
	network                                              networkWait
	copier.Copy
}

func copyCommand() *cobra.Command {
	var options copyOptions
	command := &cobra.Command{
		Use:   "copy --source URL --target URL",
		Short: "Copy a cluster's backups to another store",
		Long: fmt.Sprintf(`Copies backups, verifies them, and overwrites nothing. Run it again to resume, or to bring a copy up to date.
The newest backup is copied whatever the limits say. The exit status is %d if another attempt would fail too.`, member.ExitCopyImpossible),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			err := options.runAndReport(command.Context(), command.OutOrStdout())
			if errors.Is(err, copier.ErrHopeless) {
				command.PrintErrln(command.ErrPrefix(), err)
				os.Exit(member.ExitCopyImpossible)
			}

			return err
		},
	}

	flags := command.Flags()
	flags.StringVar(&options.source, "source", "",
		"the folder that holds v2/: a path, or a file://, s3://, gs:// or azblob:// URL")
	flags.StringVar(&options.target, "target", "", "the folder to copy to; its bucket or directory must exist")
	flags.StringVar(&options.sourceCredentials, "source-credentials", "",
		"a directory with a file for each key of the source's Secret (default the provider's usual environment)")
	flags.StringVar(&options.targetCredentials, "target-credentials", "", "the same for the target")
	flags.Func("max-backups",
		"copy only the newest `N` full snapshots, with their deltas", setLimit(&options.MaxBackups))
	flags.Func("max-backup-age",
		"copy only the full snapshots of the last `DAYS`, with their deltas", setLimit(&options.MaxAgeDays))
	flags.BoolVar(&options.WaitForFinal, "wait-for-final-snapshot", false,
		"begin once the source's newest full snapshot is marked as final")
	flags.DurationVar(&options.FinalTimeout, "final-snapshot-timeout", 0,
		"copy anyway after waiting this long (default for ever)")
	flags.StringVar(&options.Scratch, "scratch-dir", "",
		"a directory with room for the largest snapshot (default the system's)")
	flags.StringVar(&options.report, "report", "", "a file for the result or the error, such as /dev/termination-log")
	options.network.addFlag(flags)

	return command
}

func setLimit(limit **int) func(string) error {
	return func(text string) error {
		value, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || value < 0 {
			return errors.New("give a whole number, 0 or more")
		}

		*limit = &value

		return nil
	}
}

func (o copyOptions) runAndReport(ctx context.Context, out io.Writer) error {
	o.Say = func(format string, args ...any) { _, _ = fmt.Fprintf(out, format+"\n", args...) }
	result, err := o.run(ctx)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; another run takes up what has been copied")
	}

	text := result.String()
	if err == nil {
		o.Say("%s", text)
	} else {
		text = err.Error()
	}

	if o.report == "" {
		return err
	}

	return errors.Join(err, os.WriteFile(o.report, []byte(text), 0o600))
}

func (o copyOptions) run(ctx context.Context) (result copier.Result, err error) {
	if o.FinalTimeout < 0 || o.FinalTimeout > 0 && !o.WaitForFinal {
		return result, errors.New("--final-snapshot-timeout must be positive, and needs --wait-for-final-snapshot")
	}

	var source, target store.Location
	source, o.Source, err = openForCopy(ctx, "--source", o.source, o.sourceCredentials)
	if err != nil {
		return result, err
	}

	target, o.Target, err = openForCopy(ctx, "--target", o.target, o.targetCredentials)
	if err != nil {
		return result, err
	}

	// Other credentials may mean another account or server, with a bucket of the same name.
	if source == target && o.sourceCredentials == o.targetCredentials {
		return result, errors.New("--source and --target are the same store; name another as the target")
	}

	o.network.awaitStore(ctx, o.Source)
	o.network.awaitStore(ctx, o.Target)

	return o.Run(ctx)
}

func openForCopy(
	ctx context.Context, flag, url, credentials string,
) (location store.Location, bucket store.Bucket, err error) {
	location, err = store.ParseURL(url)
	if err == nil {
		bucket, err = connect.Open(ctx, location, credentials)
	}

	if err != nil {
		return location, nil, fmt.Errorf("%s: %w", flag, err)
	}

	return location, bucket, nil
}
