package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
)

// defaultQuota is the size at which etcd refuses writes, unless a flag raises it.
const defaultQuota = 2 << 30

// printWarnings says in which ways a restored database needs attention.
func printWarnings(stderr io.Writer, result restore.Result) {
	for _, warning := range result.Warnings {
		fmt.Fprintf(stderr, "Warning: %s.\n", warning)
	}

	if result.Size >= defaultQuota {
		fmt.Fprintf(stderr, "Warning: with its history the database has %s, "+
			"and etcd refuses writes from 2 GiB on unless --quota-backend-bytes is raised.\n",
			formatBytes(result.Size))
	}
}

// writeReport writes a Job's result to the file that --report names, if it names one.
func writeReport(path, text string) error {
	if path == "" {
		return nil
	}

	return os.WriteFile(path, []byte(text), 0o600)
}

// wasInterrupted reports whether a signal caused the error.
func wasInterrupted(ctx context.Context, err error) bool {
	return ctx.Err() != nil && errors.Is(err, context.Canceled)
}

// explainInterrupt replaces an error that a signal has caused, for a command that leaves nothing behind.
func explainInterrupt(ctx context.Context, err error) error {
	if wasInterrupted(ctx, err) {
		return errors.New("interrupted; nothing was changed")
	}

	return err
}

// countOf returns a text such as "1 file" or "3 files".
func countOf(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}

	return fmt.Sprintf("%d %ss", count, noun)
}

func formatBytes(size int64) string {
	return humanize.IBytes(uint64(size))
}
