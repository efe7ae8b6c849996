package scheduled

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// Run describes one snapshot to take.
type Run struct {
	Endpoints []source.Endpoint
	// TLS may be nil. The certificates of secure endpoints are then verified with the system's CAs.
	TLS    *tls.Config
	Bucket store.Bucket
	// Owner distinguishes this series of snapshots from any other.
	Owner string
	// Keep is the number of snapshots to keep, including the new one.
	Keep int
	// ScratchDir is a directory with room for the database and its compressed copy. The default is the system's
	// temporary directory.
	ScratchDir string
	// RequestTimeout is how long a member may take to answer.
	RequestTimeout time.Duration
}

// Do takes the snapshot, stores it, and deletes expired ones. It returns a summary for the user.
func (r Run) Do(ctx context.Context) (string, error) {
	// The store is checked first, so that etcd's whole database is not read for a store that will be refused.
	if _, err := r.listOwnStore(ctx); err != nil {
		return "", asStoreProblem(err)
	}

	dir, err := os.MkdirTemp(r.ScratchDir, "etcd-snapshot")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)

	snapshot, err := r.takeFromBestMember(ctx, dir)
	if err != nil {
		return "", err
	}

	name, err := r.storeSnapshot(ctx, snapshot)
	if err != nil {
		return "", asStoreProblem(err)
	}

	summary := fmt.Sprintf(
		"stored and verified %s, revision %d of cluster %s, from %s",
		name, name.Last, snapshot.from.cluster, snapshot.from.endpoint)

	if !snapshot.from.upToDate {
		summary += "; no member had a quorum, so it may lack the last writes, and no older snapshot was deleted"
		return summary, nil
	}

	deleted, err := r.deleteExpired(ctx, name)
	if err != nil {
		return "", asStoreProblem(fmt.Errorf("%s, but cannot delete the old ones: %w", summary, err))
	}

	return fmt.Sprintf("%s; older snapshots deleted: %d", summary, deleted), nil
}

// ProblemOf returns an error as a Problem. Its reason is that of the Problem which the error wraps, or else Failed.
func ProblemOf(err error) *source.Problem {
	reason := source.Failed
	if problem, ok := errors.AsType[*source.Problem](err); ok {
		reason = problem.Reason
	}

	return source.Problemf(reason, "%v", err)
}

// asStoreProblem gives an error the reason StoreFailed, unless it has a specific reason already.
func asStoreProblem(err error) error {
	if ProblemOf(err).Reason != source.Failed {
		return err
	}

	return source.Problemf(source.StoreFailed, "%v", err)
}
