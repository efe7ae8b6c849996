// Package scheduled takes one verified snapshot of any etcd, and deletes those that it makes needless.
package scheduled

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// Run is one snapshot to take.
type Run struct {
	Endpoints []source.Endpoint
	// TLS may be nil. Secure endpoints are then judged by the system's CAs.
	TLS    *tls.Config
	Bucket store.Bucket
	// Owner tells this series of snapshots from any other.
	Owner string
	// Keep is how many snapshots stay, the new one included.
	Keep int
	// Scratch needs room for the database and its compressed copy. Empty means the system's directory.
	Scratch string
	// Patience is how long a member may take to answer.
	Patience time.Duration
}

// Do says in words what it has stored.
func (r Run) Do(ctx context.Context) (string, error) {
	// A store that will be refused is not worth a read of etcd's whole database.
	if _, err := r.ownShelf(ctx); err != nil {
		return "", blameStore(err)
	}

	dir, err := os.MkdirTemp(r.Scratch, "etcd-snapshot")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)

	next, err := r.takeBest(ctx, dir)
	if err != nil {
		return "", err
	}

	if err := r.deposit(ctx, &next); err != nil {
		return "", blameStore(err)
	}

	summary := fmt.Sprintf(
		"stored and verified %s, revision %d of cluster %s, from %s",
		next.name, next.name.Last, next.cluster, next.endpoint)
	if !next.current {
		return summary + "; no member had a quorum, so it may lack the last writes, and no older snapshot was deleted", nil
	}

	deleted, err := r.collect(ctx, next.name)
	if err != nil {
		return "", blameStore(fmt.Errorf("%s, but cannot delete the old ones: %w", summary, err))
	}

	return fmt.Sprintf("%s; older snapshots deleted: %d", summary, deleted), nil
}

// takeBest tries each member that is current in turn, and then the others, the furthest ahead first.
func (r Run) takeBest(ctx context.Context, dir string) (taken, error) {
	var doubtful []candidate
	var failed failures
	var connections []*grpc.ClientConn
	defer func() {
		for _, connection := range connections {
			_ = connection.Close()
		}
	}()

	for _, endpoint := range r.Endpoints {
		connection, err := r.dial(endpoint)
		if err != nil {
			return taken{}, err
		}

		connections = append(connections, connection)

		if found, err := r.probe(ctx, endpoint, connection); err != nil {
			failed.add(endpoint, err)
		} else if !found.current {
			doubtful = append(doubtful, found)
		} else if result, err := r.take(ctx, found, dir); err != nil {
			failed.add(endpoint, err)
		} else {
			return result, nil
		}
	}

	slices.SortStableFunc(doubtful, func(a, b candidate) int { return cmp.Compare(b.revision, a.revision) })

	for _, found := range doubtful {
		result, err := r.take(ctx, found, dir)
		if err == nil {
			return result, nil
		}

		failed.add(found.endpoint, err)
	}

	return taken{}, source.Problemf(failed.reason, "%s", strings.Join(failed.sentences, ". "))
}

// failures go by the reason of a member that was reached, if any was.
type failures struct {
	reason    string
	sentences []string
}

func (f *failures) add(endpoint source.Endpoint, err error) {
	if f.reason == "" || f.reason == source.Unreachable {
		f.reason = ProblemOf(err).Reason
	}

	f.sentences = append(f.sentences, fmt.Sprintf("%s: %v", endpoint, err))
}

// ProblemOf gives any error a reason.
func ProblemOf(err error) *source.Problem {
	if problem, ok := errors.AsType[*source.Problem](err); ok {
		return source.Problemf(problem.Reason, "%v", err)
	}

	return source.Problemf(source.Failed, "%v", err)
}

func blameStore(err error) error {
	if ProblemOf(err).Reason != source.Failed {
		return err
	}

	return source.Problemf(source.StoreFailed, "%v", err)
}
