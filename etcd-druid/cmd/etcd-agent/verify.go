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

func verifyCommand() *cobra.Command {
	var backups backupSource
	var scratch string

	command := &cobra.Command{
		Use:   "verify --store URL",
		Short: "Check every file of a store, and that the latest state can be restored",
		Long:  "Checks every file of a store, and then restores the latest state into a temporary directory.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			out := command.OutOrStdout()
			diagnostics := command.ErrOrStderr()

			bucket, catalog, err := backups.open(ctx)
			if err != nil {
				return err
			}

			filesErr := verifyFiles(ctx, bucket, catalog.Files, out, newProgressBar(diagnostics, "Checking"))

			return interrupted(ctx, errors.Join(filesErr, rehearse(ctx, bucket, scratch, out, diagnostics)))
		},
	}

	backups.addFlags(command.Flags())
	command.Flags().StringVar(&scratch, "scratch-dir", "",
		"a directory with room for the database (default the system's)")

	return command
}

func verifyFiles(
	ctx context.Context, bucket store.Bucket, files []format.File, out io.Writer, bar *progressBar,
) error {
	var done, total int64
	for _, file := range files {
		total += file.Size
	}

	var sound, damaged, unread int
	for _, file := range files {
		done += file.Size

		if file.Excluded {
			bar.end()
			fmt.Fprintln(out, file.Key(), "is excluded from restores, and was not checked")
			continue
		}

		err := restore.Verify(ctx, bucket, file)
		switch {
		case ctx.Err() != nil:
			bar.end()
			return ctx.Err()
		case err == nil:
			sound++
		case errors.Is(err, format.ErrDamaged):
			damaged++
		default:
			unread++
		}

		if err != nil {
			bar.end()
			fmt.Fprintln(out, err)
		}

		bar.show(done, total)
	}

	bar.end()

	fmt.Fprintf(out, "Found %s sound, of %d.\n", countOf(sound, "file"), len(files))

	var faults []error
	if damaged > 0 {
		faults = append(faults, fmt.Errorf("the store has %s", countOf(damaged, "damaged file")))
	}

	if unread > 0 {
		faults = append(faults, fmt.Errorf("%s could not be read; try again", countOf(unread, "file")))
	}

	return errors.Join(faults...)
}

// rehearse is a real restore, since only that shows what a full snapshot holds and that it opens.
func rehearse(ctx context.Context, bucket store.Bucket, scratch string, out, diagnostics io.Writer) error {
	dir, err := os.MkdirTemp(scratch, "etcd-verify")
	if err != nil {
		return fmt.Errorf(
			"%w; give --scratch-dir a directory with room for the database, such as %s in a member's pod",
			err, member.RunMount)
	}
	defer os.RemoveAll(dir)

	bar := newProgressBar(diagnostics, "Replaying")
	result, err := restore.Replay(ctx, bucket, member.Target{}, filepath.Join(dir, "db"), bar.show)
	bar.end()

	if err != nil {
		return err
	}

	warnOf(diagnostics, result)
	fmt.Fprintf(out,
		"The latest state, revision %d, restores from %s and %s.\n",
		result.Revision, result.Base, countOf(result.Deltas, "delta"))

	return nil
}
