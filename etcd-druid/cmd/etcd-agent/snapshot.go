package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

type snapshotOptions struct {
	backups           backupSource
	endpoints         []string
	tlsDir, report    string
	keep              decimal
	timeout, patience time.Duration
	owner, scratch    string
	network           networkWait
}

func snapshotCommand() *cobra.Command {
	options := snapshotOptions{keep: 48}
	command := &cobra.Command{
		Use:   "snapshot --endpoints LIST --store URL",
		Short: "Store one verified snapshot of any etcd, and delete the oldest",
		Long: `Takes a snapshot from the first member that has a quorum, restores it on trial, stores it, and reads it back.
Only then are old snapshots deleted. A store with another cluster's history, or another writer's, is left alone.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(command.Context(), options.timeout)
			defer cancel()

			text, err := options.run(ctx)
			if err != nil && ctx.Err() != nil {
				err = fmt.Errorf("interrupted, or not done within %s: %w", options.timeout, err)
			}

			if err == nil {
				fmt.Fprintln(command.OutOrStdout(), text)
			} else {
				text = scheduled.ProblemOf(err).Report()
			}

			if options.report == "" {
				return err
			}

			// Of a longer termination message, the kubelet would drop the start, and the reason with it.
			return errors.Join(err, os.WriteFile(options.report, []byte(member.Shorten(text, 900)), 0o600))
		},
	}

	flags := command.Flags()
	options.backups.addFlags(flags)
	flags.StringArrayVar(&options.endpoints, "endpoints", nil,
		"the client addresses of one cluster, with commas between them")
	flags.StringVar(&options.tlsDir, "tls-dir", "",
		"a directory with ca.crt and, if etcd asks for a client certificate, tls.crt and tls.key")
	flags.Var(&options.keep, "max-backups", "how many snapshots to keep")
	flags.StringVar(&options.owner, "owner", "", "a name for this series of snapshots; a store takes only one")
	flags.StringVar(&options.scratch, "scratch-dir", "",
		"a directory with room for twice the database (default the system's)")
	flags.DurationVar(&options.timeout, "timeout", 45*time.Minute, "how long it may all take")
	flags.DurationVar(&options.patience, "dial-timeout", 10*time.Second, "how long a member may take to answer")
	flags.StringVar(&options.report, "report", "", "a file for the result or the error, such as /dev/termination-log")
	options.network.addFlag(flags)

	return command
}

func (o snapshotOptions) run(ctx context.Context) (summary string, err error) {
	run := scheduled.Run{
		Owner:    strings.TrimSpace(o.owner),
		Keep:     int(o.keep),
		Scratch:  o.scratch,
		Patience: o.patience,
	}

	switch {
	case o.keep < 1:
		return "", errors.New("--max-backups must be 1 or more")
	case o.timeout <= 0 || o.patience <= 0:
		return "", errors.New("--timeout and --dial-timeout must be positive")
	}

	run.Endpoints, err = source.ParseEndpoints(strings.Join(o.endpoints, ","), o.tlsDir != "")
	if err != nil {
		return "", fmt.Errorf("--endpoints: %w", err)
	}

	run.Bucket, err = connect.URL(ctx, o.backups.url, o.backups.credentials)
	if err != nil {
		return "", fmt.Errorf("--store: %w", err)
	}

	if o.tlsDir != "" {
		run.TLS, err = scheduled.LoadTLS(o.tlsDir)
		if err != nil {
			return "", fmt.Errorf("in %s, %w", o.tlsDir, err)
		}
	}

	o.network.awaitStore(ctx, run.Bucket)

	err = o.network.retry(ctx, func() (err error) {
		summary, err = run.Do(ctx)
		return err
	})

	return summary, err
}
