package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"go.etcd.io/etcd/client/pkg/v3/types"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	defaultBump = 1_000_000_000
	// highestHead leaves the new cluster room to write.
	highestHead = math.MaxInt64 / 2
	// defaultQuota is the size at which an etcd without flags refuses writes.
	defaultQuota = 2 << 30
)

type restoreOptions struct {
	backups  backupSource
	dataDir  string
	target   member.Target
	bump     int64
	name     string
	peerURLs []string
}

func restoreCommand() *cobra.Command {
	var options restoreOptions
	command := &cobra.Command{
		Use:   "restore --store URL --data-dir DIR [--to-revision N | --to-time T] [--bump-revision N]",
		Short: "Make the data directory of a new cluster of one member from a backup store",
		Example: "  etcd-agent restore --store file:///backups/store --data-dir restored\n" +
			"  etcd --data-dir restored",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := options.check(command.Flags().Changed); err != nil {
				return err
			}

			return interrupted(command.Context(), options.run(command.Context(), command.OutOrStdout(), command.ErrOrStderr()))
		},
	}

	flags := command.Flags()
	options.backups.addFlags(flags)
	flags.StringVar(&options.dataDir, "data-dir", "", "the directory to make; it must be absent or empty")
	flags.Var((*decimal)(&options.target.Revision), "to-revision", "stop at this revision (default the latest)")
	flags.StringVar(&options.target.Time, "to-time", "",
		"stop at the state of this time, such as 2026-01-02T15:04:05Z; UTC unless it has a zone")
	options.bump = defaultBump
	flags.Var((*decimal)(&options.bump), "bump-revision",
		"start this far above every revision in the store, and compact there; 0 keeps revisions and history")
	flags.StringVar(&options.name, "name", "default", "the member's name")
	flags.StringSliceVar(&options.peerURLs, "initial-advertise-peer-urls", []string{"http://localhost:2380"}, "the member's peer URLs")

	return command
}

// check refuses an empty target, so that a shell variable which is not set cannot mean the latest.
func (o *restoreOptions) check(given func(flag string) bool) error {
	switch {
	case o.dataDir == "":
		return errors.New("--data-dir is missing; name the directory to make")
	case given("to-revision") && given("to-time"):
		return errors.New("give --to-revision or --to-time, not both")
	case given("to-revision") && o.target.Revision < 1:
		return errors.New("--to-revision must be at least 1; leave it out for the latest")
	case o.bump < 0 || o.bump > highestHead:
		return fmt.Errorf("--bump-revision must be from 0 to %d", int64(highestHead))
	case strings.TrimSpace(o.name) == "":
		return errors.New("--name is empty; give the name that etcd will run under")
	}

	if _, err := restore.ParseTime(o.target.Time); given("to-time") && err != nil {
		return fmt.Errorf("--to-time: %w", err)
	}

	for i, text := range o.peerURLs {
		o.peerURLs[i] = strings.TrimRight(strings.TrimSpace(text), "/")
	}

	urls, err := types.NewURLs(o.peerURLs)
	if err != nil {
		return fmt.Errorf("--initial-advertise-peer-urls: %w; write each like http://10.0.0.1:2380", err)
	}

	o.peerURLs = urls.StringSlice()

	return nil
}

func (o *restoreOptions) run(ctx context.Context, out, diagnostics io.Writer) (err error) {
	bucket, _, err := o.backups.open(ctx)
	if err != nil {
		return err
	}

	destination, err := restore.Reserve(o.dataDir)
	if err != nil {
		return fmt.Errorf("--data-dir: %w", err)
	}
	defer func() { err = errors.Join(err, destination.Close()) }()

	bar := newProgressBar(diagnostics, "Restoring")
	result, err := restore.Replay(ctx, bucket, o.target, destination.Database(), bar.show)
	bar.end()

	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}

	var head int64
	if o.bump > 0 {
		highest := max(result.Revision, result.Highest)
		if highest > highestHead-o.bump {
			return fmt.Errorf(
				"--bump-revision is too large for a store that has reached revision %d; give a smaller one",
				highest)
		}

		head = highest + o.bump
	}

	founder := restore.Member{Name: o.name, PeerURLs: o.peerURLs, ID: newID(), Cluster: newID()}
	if err := destination.Publish(founder, head); err != nil {
		return err
	}

	warnOf(diagnostics, result)
	fmt.Fprintf(out, "Restored revision %d to %s (%s), from %s and %s.\n",
		result.Revision, o.dataDir, humanize.IBytes(uint64(result.Size)), result.Base, countOf(result.Deltas, "delta"))

	if head > 0 {
		fmt.Fprintf(out, "etcd will start at revision %d and compact there, so that clients list again.\n", head)
	}

	return nil
}

// newID is random, so that no member of the old cluster can talk to the new one.
func newID() member.ID { return member.ID(1 + rand.Uint64N(math.MaxUint64)) }

func warnOf(diagnostics io.Writer, result restore.Result) {
	for _, warning := range result.Warnings {
		fmt.Fprintf(diagnostics, "Warning: %s.\n", warning)
	}

	if result.Size >= defaultQuota {
		fmt.Fprintf(diagnostics,
			"Warning: with its history the database has %s, "+
				"and etcd refuses writes from 2 GiB on unless --quota-backend-bytes is raised.\n",
			humanize.IBytes(uint64(result.Size)))
	}
}
