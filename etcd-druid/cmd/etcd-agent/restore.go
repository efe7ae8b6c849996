package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.etcd.io/etcd/client/pkg/v3/types"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	defaultBump = 1_000_000_000
	// maxStartRevision leaves the new cluster enough revisions to write.
	maxStartRevision = math.MaxInt64 / 2
)

type restoreOptions struct {
	store    storeFlags
	dataDir  string
	target   member.Target
	bump     int64
	name     string
	peerURLs []string
}

func restoreCommand() *cobra.Command {
	options := restoreOptions{bump: defaultBump}

	command := &cobra.Command{
		Use:   "restore --store URL --data-dir DIR [--to-revision N | --to-time T] [--bump-revision N]",
		Short: "Restore a backup into the data directory of a new one-member cluster",
		Example: "  etcd-agent restore --store file:///backups/store --data-dir restored\n" +
			"  etcd --data-dir restored",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := options.validate(command.Flags()); err != nil {
				return err
			}

			if err := options.normalizePeerURLs(); err != nil {
				return err
			}

			ctx := command.Context()
			err := options.run(ctx, command.OutOrStdout(), command.ErrOrStderr())

			return explainInterrupt(ctx, err)
		},
	}

	flags := command.Flags()
	options.store.addTo(flags)
	flags.StringVar(&options.dataDir, "data-dir", "", "the data directory to create; it must be absent or empty")
	flags.Var((*decimal)(&options.target.Revision), "to-revision", "restore this revision (default the latest)")
	flags.StringVar(&options.target.Time, "to-time", "",
		"restore the state at this time, such as 2026-01-02T15:04:05Z; a time without a zone is UTC")
	flags.Var((*decimal)(&options.bump), "bump-revision",
		"start this far above the store's highest revision, and compact the history; 0 keeps revisions and history")
	flags.StringVar(&options.name, "name", "default", "the member's name")
	flags.StringSliceVar(&options.peerURLs, "initial-advertise-peer-urls", []string{"http://localhost:2380"},
		"the member's peer URLs")

	return command
}

func (o *restoreOptions) validate(flags *pflag.FlagSet) error {
	// A target that is given but empty is an error. Otherwise a shell variable that is not set would restore the
	// latest state.
	hasRevision := flags.Changed("to-revision")
	hasTime := flags.Changed("to-time")

	switch {
	case o.dataDir == "":
		return errors.New("--data-dir is missing; name the directory to make")
	case hasRevision && hasTime:
		return errors.New("give --to-revision or --to-time, not both")
	case hasRevision && o.target.Revision < 1:
		return errors.New("--to-revision must be at least 1; leave it out for the latest")
	case o.bump < 0 || o.bump > maxStartRevision:
		return fmt.Errorf("--bump-revision must be from 0 to %d", int64(maxStartRevision))
	case strings.TrimSpace(o.name) == "":
		return errors.New("--name is empty; give the name that etcd will run under")
	}

	if hasTime {
		if _, err := restore.ParseTime(o.target.Time); err != nil {
			return fmt.Errorf("--to-time: %w", err)
		}
	}

	return nil
}

// normalizePeerURLs checks the peer URLs, and puts them in the form and the order that etcd uses.
func (o *restoreOptions) normalizePeerURLs() error {
	var trimmed []string
	for _, text := range o.peerURLs {
		trimmed = append(trimmed, strings.TrimRight(strings.TrimSpace(text), "/"))
	}

	urls, err := types.NewURLs(trimmed)
	if err != nil {
		return fmt.Errorf("--initial-advertise-peer-urls: %w; write each like http://10.0.0.1:2380", err)
	}

	o.peerURLs = urls.StringSlice()

	return nil
}

func (o *restoreOptions) run(ctx context.Context, stdout, stderr io.Writer) error {
	bucket, _, err := o.store.open(ctx)
	if err != nil {
		return err
	}

	destination, err := restore.Reserve(o.dataDir)
	if err != nil {
		return fmt.Errorf("--data-dir: %w", err)
	}

	// Close must run after a failure too, because it removes the unfinished files.
	restoreErr := o.restoreInto(ctx, bucket, destination, stdout, stderr)
	closeErr := destination.Close()

	return errors.Join(restoreErr, closeErr)
}

func (o *restoreOptions) restoreInto(
	ctx context.Context, bucket store.Bucket, destination *restore.Destination, stdout, stderr io.Writer,
) error {
	bar := newProgressBar(stderr, "Restoring")
	result, err := restore.Replay(ctx, bucket, o.target, destination.Database(), bar.show)
	bar.erase()

	if err != nil {
		return err
	}

	// This is the last moment at which an interrupt leaves nothing behind.
	if err := ctx.Err(); err != nil {
		return err
	}

	startRevision, err := o.startRevision(result)
	if err != nil {
		return err
	}

	founder := restore.Member{Name: o.name, PeerURLs: o.peerURLs, ID: randomID(), Cluster: randomID()}
	if err := destination.Publish(founder, startRevision); err != nil {
		return err
	}

	printWarnings(stderr, result)
	fmt.Fprintf(stdout, "Restored revision %d to %s (%s), from %s and %s.\n",
		result.Revision, o.dataDir, formatBytes(result.Size), result.Base, countOf(result.Deltas, "delta"))

	if startRevision > 0 {
		fmt.Fprintf(stdout, "etcd will start at revision %d and compact there, so that clients list again.\n",
			startRevision)
	}

	return nil
}

// startRevision returns the revision at which the new cluster starts, or zero to keep the restored one.
func (o *restoreOptions) startRevision(result restore.Result) (int64, error) {
	if o.bump == 0 {
		return 0, nil
	}

	highest := max(result.Revision, result.Highest)
	if highest > maxStartRevision-o.bump {
		return 0, fmt.Errorf(
			"--bump-revision is too large for a store that has reached revision %d; give a smaller one", highest)
	}

	return highest + o.bump, nil
}

// randomID returns an ID that is not zero. With new IDs, no member of the old cluster can talk to the new one.
func randomID() member.ID {
	return member.ID(1 + rand.Uint64N(math.MaxUint64))
}
