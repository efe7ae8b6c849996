package sidecar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	// defaultTakeoverSilence is five heartbeats, and several of the delta periods of Gardener's sidecar.
	defaultTakeoverSilence = 5 * time.Minute
	// longSilence needs no watching: it is more than clocks differ by.
	longSilence = time.Hour
	// scheduledSilence outlasts the time between two daily snapshots.
	scheduledSilence = 25 * time.Hour
)

// errOwnerMayLive keeps a cluster from writing to the store that it was restored from.
var errOwnerMayLive = errors.New("this cluster has the store's data, and writes nothing there")

func (k *keeper) takeoverSilence() time.Duration {
	return cmp.Or(k.config.TakeoverSilence, defaultTakeoverSilence)
}

// checkOwnerIsGone judges a claim on a store whose owner may be running elsewhere. watched is for how long this
// process has seen no write, and silence how long that has to be.
func checkOwnerIsGone(
	catalog format.Catalog, claim member.Claim, watched, silence time.Duration, now time.Time,
) error {
	const ownPrefix = "Give this Etcd a spec.backup.store.prefix of its own"

	last := catalog.LastWritten()
	outlivedRestore := last.UnixMilli() > claim.LastWritten
	if outlivedRestore && catalog.Latest() > claim.Kept {
		return fmt.Errorf(
			"%w: the store's owner has written since the restore, so it is still running. %s",
			errOwnerMayLive, ownPrefix)
	}

	if len(catalog.Heartbeats) > 0 {
		newest := catalog.Heartbeats[len(catalog.Heartbeats)-1]
		if newest.Hibernating && newest.Cluster == claim.Supersedes {
			return fmt.Errorf(
				"%w: the store's owner is hibernated. "+
					"%s; or, if the owner is gone for good, delete the heartbeats in quartet/notes/",
				errOwnerMayLive, ownPrefix)
		}
	}

	needed := silence
	quiet := watched >= silence || now.Sub(last) >= longSilence
	era := currentEra(catalog.Eras)
	switch {
	case outlivedRestore:
		needed = longSilence
		quiet = now.Sub(last) >= longSilence
	case len(catalog.Heartbeats) > 0:
	case isAbandoned(catalog, catalog.Files):
		quiet = true
	case era.Etcd != "":
		// Version 0.1.0 writes nothing while its cluster is idle.
		needed = longSilence
		quiet = now.Sub(last) >= longSilence
	case len(catalog.Eras) > 0:
		needed = scheduledSilence
		quiet = now.Sub(last) >= scheduledSilence
	}

	if quiet {
		return nil
	}

	return fmt.Errorf(
		"%w yet: backups begin once the store's owner has been silent for %s. %s if the owner is still running",
		errOwnerMayLive, needed, ownPrefix)
}

// isAbandoned is true if the writer of these files is known not to use this store: they are a copy, or end in
// a final snapshot.
func isAbandoned(catalog format.Catalog, files []format.File) bool {
	if len(files) == 0 {
		return true
	}

	last := files[len(files)-1].Last
	final := slices.ContainsFunc(files, func(file format.File) bool { return file.Final && file.Last == last })

	return final || catalog.Copied >= last
}

// writesAside is true while the store may be used again by the sidecar of Gardener's that it was taken from. No
// silence rules that out, since its cluster may be hibernated.
func writesAside(catalog format.Catalog) bool {
	if len(catalog.Eras) == 0 || !catalog.Eras[0].Restored() {
		return false
	}

	var theirs []format.File
	for _, file := range catalog.Files {
		if file.Last < catalog.Eras[0].First {
			theirs = append(theirs, file)
		} else if !file.Aside() {
			return false
		}
	}

	return !isAbandoned(catalog, theirs)
}

func (k *keeper) answerClaim(ctx context.Context, claim member.Claim) {
	tell := func(err error) {
		k.board.change(func(f *facts) { f.report.ClaimProblem = describe(err) })
	}
	tell(nil)

	// Silence counts only while the store can be seen.
	watchedSince := time.Now()

	for delay := time.Duration(0); claim.Cluster != 0 && pause(ctx, delay, nil); delay = min(max(2*delay, firstRetry), longestRetry) {
		err := k.claim(ctx, claim, time.Since(watchedSince))
		switch {
		case err == nil:
			tell(nil)
			k.surveyOnce(ctx)
			nudge(k.claimed)

			return
		case errors.Is(err, errOwnerMayLive):
			tell(err)
			continue
		case delay > 2*firstRetry:
			// The recovery goes on without the claim once it hears of a problem, so a hiccup is kept from it.
			tell(err)
		}

		watchedSince = time.Now()
	}
}

// claim holds only if the store is as the operator saw it.
func (k *keeper) claim(ctx context.Context, claim member.Claim, watched time.Duration) error {
	catalog, err := format.List(ctx, k.bucket)
	if err != nil {
		return err
	}

	survey := summarise(catalog, k.config.Owner)
	if survey.Owner == claim.Cluster {
		return nil
	}

	if survey.Owner != claim.Supersedes || survey.OtherEtcd != "" || survey.Highest >= claim.First {
		return errOvertaken
	}

	if claim.Borrowed {
		if err := checkOwnerIsGone(catalog, claim, watched, k.takeoverSilence(), time.Now()); err != nil {
			return err
		}
	}

	_, err = k.beginEra(ctx, format.Era{
		Number:  catalog.NextEra(),
		Cluster: claim.Cluster,
		Kept:    claim.Kept,
		First:   claim.First,
		Reached: claim.Reached,
		Task:    claim.Task,
	})

	return err
}
