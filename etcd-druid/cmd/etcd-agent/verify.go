package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

type verifyOptions struct {
	store      storeFlags
	scratchDir string
}

func verifyCommand() *cobra.Command {
	var options verifyOptions

	command := &cobra.Command{
		Use:   "verify --store URL",
		Short: "Check every file in a store, and test that the latest state can be restored",
		Long:  "Checks every file in a store, and then restores the latest state into a temporary directory.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return options.run(command.Context(), command.OutOrStdout(), command.ErrOrStderr())
		},
	}

	flags := command.Flags()
	options.store.addTo(flags)
	flags.StringVar(&options.scratchDir, "scratch-dir", "",
		"a directory with room for the database (default the system's temporary directory)")

	return command
}

func (o *verifyOptions) run(ctx context.Context, stdout, stderr io.Writer) error {
	bucket, catalog, err := o.store.open(ctx)
	if err != nil {
		return err
	}

	// Both checks always run. A user who finds a damaged file needs to know whether a restore still works.
	filesErr := verifyFiles(ctx, bucket, catalog.Files, stdout, stderr)
	restoreErr := o.testRestore(ctx, bucket, stdout, stderr)

	return explainInterrupt(ctx, errors.Join(filesErr, restoreErr))
}

// fileCounts counts the results of verifyFiles.
type fileCounts struct {
	intact     int
	damaged    int
	unreadable int
}

func (c *fileCounts) add(result error) {
	switch {
	case result == nil:
		c.intact++
	case errors.Is(result, format.ErrDamaged):
		c.damaged++
	default:
		c.unreadable++
	}
}

// err returns nil if every file that was checked is intact.
func (c *fileCounts) err() error {
	var errs []error
	if c.damaged > 0 {
		errs = append(errs, fmt.Errorf("the store has %s", countOf(c.damaged, "damaged file")))
	}

	if c.unreadable > 0 {
		errs = append(errs, fmt.Errorf("%s could not be read; try again", countOf(c.unreadable, "file")))
	}

	return errors.Join(errs...)
}

// verifyFiles reads every file, and prints a line for each one that is not intact.
func verifyFiles(ctx context.Context, bucket store.Bucket, files []format.File, stdout, stderr io.Writer) error {
	var totalBytes int64
	for _, file := range files {
		totalBytes += file.Size
	}

	bar := newProgressBar(stderr, "Checking")
	var doneBytes int64
	var counts fileCounts

	for _, file := range files {
		doneBytes += file.Size

		if file.Excluded {
			bar.erase()
			fmt.Fprintln(stdout, file.Key(), "is excluded from restores, and was not checked")

			continue
		}

		err := restore.Verify(ctx, bucket, file)
		if ctx.Err() != nil {
			bar.erase()
			return ctx.Err()
		}

		counts.add(err)

		if err != nil {
			bar.erase()
			fmt.Fprintln(stdout, err)
		}

		bar.show(doneBytes, totalBytes)
	}

	bar.erase()
	fmt.Fprintf(stdout, "Found %s sound, of %d.\n", countOf(counts.intact, "file"), len(files))

	return counts.err()
}

// testRestore restores the latest state into a temporary directory. Only a real restore shows that a full snapshot
// opens, and which revision it holds.
func (o *verifyOptions) testRestore(ctx context.Context, bucket store.Bucket, stdout, stderr io.Writer) error {
	dir, err := os.MkdirTemp(o.scratchDir, "etcd-verify")
	if err != nil {
		return fmt.Errorf("%w; give --scratch-dir a directory with room for the database, such as %s in a member's pod",
			err, member.RunMount)
	}
	defer os.RemoveAll(dir)

	bar := newProgressBar(stderr, "Replaying")
	result, err := restore.Replay(ctx, bucket, member.Target{}, filepath.Join(dir, "db"), bar.show)
	bar.erase()

	if err != nil {
		return err
	}

	printWarnings(stderr, result)
	fmt.Fprintf(stdout, "The latest state, revision %d, restores from %s and %s.\n",
		result.Revision, result.Base, countOf(result.Deltas, "delta"))

	return nil
}
