package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	defaultMaxBackups      = 48
	defaultSnapshotTimeout = 45 * time.Minute
	defaultDialTimeout     = 10 * time.Second

	// reportEndLength is how many characters of each end of a long report are kept. The kubelet would cut off the
	// start of a longer termination message, and the reason is at the start.
	reportEndLength = 900
)

type snapshotOptions struct {
	store       storeFlags
	endpoints   []string
	tlsDir      string
	maxBackups  decimal
	owner       string
	scratchDir  string
	timeout     time.Duration
	dialTimeout time.Duration
	reportFile  string
	network     networkWait
}

func snapshotCommand() *cobra.Command {
	options := snapshotOptions{maxBackups: defaultMaxBackups}

	command := &cobra.Command{
		Use:   "snapshot --endpoints LIST --store URL",
		Short: "Store one verified snapshot of any etcd cluster, and delete the oldest snapshots",
		Long: `Takes a snapshot from the first member that has a quorum, and tests that it restores.
It then stores the snapshot and reads it back. Old snapshots are deleted only after that.
If the store holds the backups of another cluster or another owner, the command fails and changes nothing.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return options.runAndReport(command.Context(), command.OutOrStdout())
		},
	}

	flags := command.Flags()
	options.store.addTo(flags)
	flags.StringArrayVar(&options.endpoints, "endpoints", nil,
		"the client addresses of one cluster, separated by commas")
	flags.StringVar(&options.tlsDir, "tls-dir", "",
		"a directory with ca.crt and, if etcd requires a client certificate, tls.crt and tls.key")
	flags.Var(&options.maxBackups, "max-backups", "how many snapshots to keep")
	flags.StringVar(&options.owner, "owner", "",
		"a name for this series of snapshots; a store accepts only one owner")
	flags.StringVar(&options.scratchDir, "scratch-dir", "",
		"a directory with room for twice the database (default the system's temporary directory)")
	flags.DurationVar(&options.timeout, "timeout", defaultSnapshotTimeout, "how long the whole command may take")
	flags.DurationVar(&options.dialTimeout, "dial-timeout", defaultDialTimeout, "how long a member may take to answer")
	flags.StringVar(&options.reportFile, "report", "", reportHelp)
	options.network.addTo(flags)

	return command
}

// runAndReport takes the snapshot, and writes the result to the report file, whether it is a success or a failure.
func (o *snapshotOptions) runAndReport(ctx context.Context, stdout io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()

	summary, err := o.run(ctx)
	if err != nil {
		if ctx.Err() != nil {
			err = fmt.Errorf("interrupted, or not done within %s: %w", o.timeout, err)
		}

		reportErr := o.report(scheduled.ProblemOf(err).Report())

		return errors.Join(err, reportErr)
	}

	fmt.Fprintln(stdout, summary)

	return o.report(summary)
}

func (o *snapshotOptions) report(text string) error {
	return writeReport(o.reportFile, member.Shorten(text, reportEndLength))
}

// run takes the snapshot, and returns a summary of what it has stored.
func (o *snapshotOptions) run(ctx context.Context) (string, error) {
	if err := o.validate(); err != nil {
		return "", err
	}

	run, err := o.prepare(ctx)
	if err != nil {
		return "", err
	}

	o.network.awaitStore(ctx, run.Bucket)

	var summary string
	err = o.network.retry(ctx, func() error {
		var err error
		summary, err = run.Do(ctx)

		return err
	})

	return summary, err
}

func (o *snapshotOptions) validate() error {
	if o.maxBackups < 1 {
		return errors.New("--max-backups must be 1 or more")
	}

	if o.timeout <= 0 || o.dialTimeout <= 0 {
		return errors.New("--timeout and --dial-timeout must be positive")
	}

	return nil
}

// prepare parses the endpoints, opens the store and loads the certificates.
func (o *snapshotOptions) prepare(ctx context.Context) (scheduled.Run, error) {
	usesTLS := o.tlsDir != ""

	endpoints, err := source.ParseEndpoints(strings.Join(o.endpoints, ","), usesTLS)
	if err != nil {
		return scheduled.Run{}, fmt.Errorf("--endpoints: %w", err)
	}

	bucket, err := connect.OpenURL(ctx, o.store.url, o.store.credentialsDir)
	if err != nil {
		return scheduled.Run{}, fmt.Errorf("--store: %w", err)
	}

	var tlsConfig *tls.Config
	if usesTLS {
		tlsConfig, err = scheduled.LoadTLS(o.tlsDir)
		if err != nil {
			return scheduled.Run{}, fmt.Errorf("in %s, %w", o.tlsDir, err)
		}
	}

	return scheduled.Run{
		Endpoints:      endpoints,
		TLS:            tlsConfig,
		Bucket:         bucket,
		Owner:          strings.TrimSpace(o.owner),
		Keep:           int(o.maxBackups),
		ScratchDir:     o.scratchDir,
		RequestTimeout: o.dialTimeout,
	}, nil
}
