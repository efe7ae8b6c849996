package sidecar

import (
	"context"
	"errors"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// quietClaimDelay is the retry delay up to which a failing claim is not reported. The recovery continues without the
// claim as soon as the operator sees a problem, so it must not see a brief one.
const quietClaimDelay = 2 * minRetryDelay

// answerClaim makes a recovery's new cluster the store's owner. It retries until that succeeds or ctx ends.
func (sc *sidecar) answerClaim(ctx context.Context, claim member.Claim) {
	sc.reportClaimProblem(nil)

	if claim.Cluster == 0 {
		return
	}

	watchedSince := time.Now()
	var delay time.Duration

	for sleep(ctx, delay) {
		err := sc.tryClaim(ctx, claim, time.Since(watchedSince))

		switch {
		case err == nil:
			sc.reportClaimProblem(nil)
			// The operator learns from the survey that the claim has succeeded.
			sc.survey(ctx)
			notify(sc.storeClaimed)

			return
		case errors.Is(err, errOwnerMayBeRunning):
			sc.reportClaimProblem(err)
		default:
			if delay > quietClaimDelay {
				sc.reportClaimProblem(err)
			}

			// The owner's silence counts only while the store can be read.
			watchedSince = time.Now()
		}

		delay = nextRetryDelay(delay)
	}
}

func (sc *sidecar) reportClaimProblem(err error) {
	sc.status.update(func(status *backupStatus) { status.answers.ClaimProblem = problemText(err) })
}

// tryClaim begins the claim's era, if the store is still as the operator saw it. It is safe to repeat.
func (sc *sidecar) tryClaim(ctx context.Context, claim member.Claim, watched time.Duration) error {
	catalog, err := format.List(ctx, sc.bucket)
	if err != nil {
		return err
	}

	survey := summarizeStore(catalog, sc.config.Owner)
	if survey.Owner == claim.Cluster {
		return nil
	}

	ownerHasChanged := survey.Owner != claim.Supersedes || survey.OtherEtcd != ""
	revisionsWouldOverlap := survey.Highest >= claim.First
	if ownerHasChanged || revisionsWouldOverlap {
		return errStoreChanged
	}

	if claim.Borrowed {
		if err := checkOwnerIsGone(catalog, claim, watched, sc.takeoverSilence(), time.Now()); err != nil {
			return err
		}
	}

	_, err = sc.beginEra(ctx, format.Era{
		Number:  catalog.NextEra(),
		Cluster: claim.Cluster,
		Kept:    claim.Kept,
		First:   claim.First,
		Reached: claim.Reached,
		Task:    claim.Task,
	})

	return err
}
