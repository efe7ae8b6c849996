package copier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// maxRounds limits how often a copy starts over because the source deleted a file after it was listed.
const maxRounds = 3

// Copy describes a copy from one store to another. Running it again continues where an earlier run stopped.
type Copy struct {
	Source store.Bucket
	Target store.Bucket
	Limits

	// WaitForFinal delays the copy until the source's newest full snapshot is marked as final.
	WaitForFinal bool
	// FinalTimeout limits that wait, after which the copy goes ahead. Zero means no limit.
	FinalTimeout time.Duration

	// ScratchDir is a directory with room for the largest snapshot. The default is the system's temporary directory.
	ScratchDir string
	// Logf reports each step to the user.
	Logf func(format string, args ...any)
}

// Result describes a finished copy.
type Result struct {
	// Copied is the number of snapshots that were written, and Bytes is their size.
	Copied int
	Bytes  int64
	// Present is the number of snapshots that the target had already.
	Present int
	// Latest is the revision that the target reaches.
	Latest int64
	// NoFinal is true if the wait for a final snapshot timed out.
	NoFinal bool
}

// String returns a summary for the user.
func (r Result) String() string {
	text := fmt.Sprintf(
		"the target reaches revision %d; snapshots copied: %d (%d bytes); already there: %d",
		r.Latest, r.Copied, r.Bytes, r.Present)

	if r.NoFinal {
		text += "; no final snapshot came in time, so the source's last writes may be missing"
	}

	return text
}

// copyState is what a run remembers from one round to the next.
type copyState struct {
	result Result
	// written has the keys of the snapshots that this run has written to the target.
	written map[string]bool
}

// Run copies the backups. It never changes the source, and never overwrites anything in the target.
func (c Copy) Run(ctx context.Context) (Result, error) {
	state := &copyState{written: map[string]bool{}}

	if c.WaitForFinal {
		// The target is checked before the wait, so that a mistyped one is noticed while the source cluster still runs.
		if _, err := listStore(ctx, theTarget, c.Target); err != nil {
			return Result{}, err
		}

		found, err := c.waitForFinalSnapshot(ctx)
		if err != nil {
			return Result{}, err
		}

		state.result.NoFinal = !found
	}

	for round := 1; ; round++ {
		err := c.copyRound(ctx, state)
		if err == nil {
			return state.result, nil
		}

		if round == maxRounds || !errors.Is(err, store.ErrNotFound) {
			return state.result, err
		}

		c.Logf("starting over, because %v", err)
	}
}

// copyRound lists both stores, and copies what the target lacks.
func (c Copy) copyRound(ctx context.Context, state *copyState) error {
	source, err := listStore(ctx, theSource, c.Source)
	if err != nil {
		return err
	}

	if _, found := newestFull(source); !found {
		return permanentf(
			"the source holds no full snapshot; check its container and its prefix, " +
				"which must name the folder that holds v2/")
	}

	target, err := listStore(ctx, theTarget, c.Target)
	if err != nil {
		return err
	}

	if err := checkSameHistory(source, target); err != nil {
		return err
	}

	// Eras are copied first. Without them, the target would present abandoned history as current.
	if err := c.copyEras(ctx, source, target); err != nil {
		return err
	}

	if err := c.copySnapshots(ctx, state, source, target); err != nil {
		return err
	}

	return c.writeNotes(ctx, source, target)
}

func listStore(ctx context.Context, storeName string, bucket store.Bucket) (format.Catalog, error) {
	catalog, err := format.List(ctx, bucket)
	if err != nil {
		return format.Catalog{}, storeError(storeName, err)
	}

	return catalog, nil
}

func (c Copy) copyEras(ctx context.Context, source, target format.Catalog) error {
	for _, era := range source.Eras {
		if hasEra(target, era) {
			continue
		}

		// The copy does not belong to the source's Etcd.
		era.Etcd = ""

		if err := format.WriteEra(ctx, c.Target, era); err != nil {
			return storeError(theTarget, err)
		}
	}

	return nil
}

func (c Copy) copySnapshots(ctx context.Context, state *copyState, source, target format.Catalog) error {
	inTarget := map[string]format.File{}
	for _, file := range target.Files {
		inTarget[targetKey(file)] = file
	}

	// Each round counts the target's snapshots again.
	state.result.Present = 0
	state.result.Latest = source.Latest()

	for newerBackups, backup := range chooseBackups(source, c.Limits, time.Now()) {
		err := c.copyBackup(ctx, state, backup, inTarget)
		if errors.Is(err, ErrPermanent) && newerBackups > 0 {
			return fmt.Errorf(
				"%w. Newer backups have been copied, and a limit of %d would leave this one out", err, newerBackups)
		}
		if err != nil {
			return err
		}
	}

	return nil
}

// copyBackup copies the files that the target lacks, and verifies those that an earlier run has written.
func (c Copy) copyBackup(
	ctx context.Context, state *copyState, backup []format.File, inTarget map[string]format.File,
) error {
	for _, file := range backup {
		key := targetKey(file)
		existing, exists := inTarget[key]

		switch {
		case !exists:
			if err := c.transfer(ctx, file); err != nil {
				return err
			}

			state.written[key] = true
			state.result.Copied++
			state.result.Bytes += file.Size
		case !state.written[key]:
			if err := c.verifyExisting(ctx, existing); err != nil {
				return err
			}

			state.result.Present++
		}
	}

	return nil
}

// writeNotes copies the pins, and marks the target as a copy, so that any Etcd can take it over at once.
func (c Copy) writeNotes(ctx context.Context, source, target format.Catalog) error {
	var notes []format.Note

	for _, pin := range source.Pins {
		if !slices.Contains(target.Pins, pin) {
			notes = append(notes, pin)
		}
	}

	if highest := source.Highest(); highest > target.Copied {
		notes = append(notes, format.Copy{Highest: highest})
	}

	for _, note := range notes {
		if err := format.WriteNote(ctx, c.Target, note); err != nil {
			return storeError(theTarget, err)
		}
	}

	return nil
}
