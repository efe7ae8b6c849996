// Package copier copies a cluster's backups from one store to another.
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

// mostRounds bounds how often the source may collect a file between its being listed and copied.
const mostRounds = 3

// Copy is one copy. Running it again takes up what an earlier run has left.
type Copy struct {
	Source, Target store.Bucket
	Limits
	// WaitForFinal holds the copy until the source ends in a final snapshot, or FinalTimeout, if set, has passed.
	WaitForFinal bool
	FinalTimeout time.Duration
	// Scratch is a directory with room for the largest snapshot. The default is the system's.
	Scratch string
	// Say is told of each step.
	Say func(format string, args ...any)
}

// Result is what the target holds of the source.
type Result struct {
	// Copied and Present count the snapshots that were written, and those that were there already.
	Copied, Present int
	Bytes           int64
	// Latest is the revision that the copy reaches.
	Latest int64
	// NoFinal is true if the wait for a final snapshot ran out.
	NoFinal bool
}

func (r Result) String() string {
	text := fmt.Sprintf(
		"the target reaches revision %d; snapshots copied: %d (%d bytes); already there: %d",
		r.Latest, r.Copied, r.Bytes, r.Present)
	if r.NoFinal {
		text += "; no final snapshot came in time, so the source's last writes may be missing"
	}

	return text
}

// Run never changes the source, and never overwrites anything in the target.
func (c Copy) Run(ctx context.Context) (result Result, err error) {
	if c.WaitForFinal {
		// Nobody should learn of a mistyped target only after the source has been shut down.
		if _, err := list(ctx, "the target", c.Target); err != nil {
			return result, err
		}

		result.NoFinal, err = c.awaitFinal(ctx)
		if err != nil {
			return result, err
		}
	}

	copied := map[string]bool{}
	for round := 1; ; round++ {
		err = c.round(ctx, &result, copied)
		if round == mostRounds || !errors.Is(err, store.ErrNotFound) {
			return result, err
		}

		c.Say("starting over, because %v", err)
	}
}

func (c Copy) round(ctx context.Context, result *Result, copied map[string]bool) error {
	source, target, err := c.survey(ctx)
	if err != nil {
		return err
	}

	// Without its eras, a store would pass abandoned history for current.
	for _, era := range source.Eras {
		era.Etcd = ""
		if !hasEra(target, era) {
			if err := format.WriteEra(ctx, c.Target, era); err != nil {
				return blame("the target", err)
			}
		}
	}

	present := map[string]format.File{}
	for _, file := range target.Files {
		present[copyKey(file)] = file
	}

	result.Present = 0
	result.Latest = source.Latest()
	for i, backup := range backups(source, c.Limits, time.Now()) {
		for _, file := range backup {
			if there, found := present[copyKey(file)]; !found {
				if err = c.transfer(ctx, file); err == nil {
					copied[copyKey(file)] = true
					result.Copied = result.Copied + 1
					result.Bytes = result.Bytes + file.Size
				}
			} else if !copied[copyKey(file)] {
				err = c.recheck(ctx, there)
				result.Present++
			}

			if errors.Is(err, ErrHopeless) && i > 0 {
				return fmt.Errorf(
					"%w. Newer backups have been copied, and a limit of %d would leave this one out", err, i)
			}

			if err != nil {
				return err
			}
		}
	}

	return c.writeNotes(ctx, source, target)
}

// writeNotes keeps pinned snapshots pinned, and lets any Etcd take the copy over at once.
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
			return blame("the target", err)
		}
	}

	return nil
}

func (c Copy) survey(ctx context.Context) (source, target format.Catalog, err error) {
	source, err = list(ctx, "the source", c.Source)
	if err != nil {
		return source, target, err
	}

	if _, found := newestFull(source); !found {
		return source, target, hopeless(
			"the source holds no full snapshot; check its container and its prefix, " +
				"which must name the folder that holds v2/")
	}

	target, err = list(ctx, "the target", c.Target)
	if err != nil {
		return source, target, err
	}

	return source, target, checkHistory(source, target)
}

func list(ctx context.Context, which string, bucket store.Bucket) (format.Catalog, error) {
	catalog, err := format.List(ctx, bucket)
	return catalog, blame(which, err)
}

// blame says which store an error is from.
func blame(which string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, format.ErrDamaged):
		return hopeless("in %s, %w; remove that file", which, err)
	}

	return fmt.Errorf("%s: %w", which, err)
}
