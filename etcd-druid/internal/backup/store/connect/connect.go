// Package connect opens a backup store at any provider. It links the cloud SDKs, so only the agent uses it.
package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const (
	// attempts is low because callers retry too, and have to report an outage while it lasts.
	attempts        = 2
	retryPause      = 250 * time.Millisecond
	defaultPatience = 25 * time.Second
	defaultPageSize = 1000

	// excludeTag, set to true, leaves an object out of restores.
	excludeTag = "x-etcd-snapshot-exclude"
)

// Open does no network I/O, and bad credentials fail the operations rather than Open. credentialsDir has a
// file for each key of the store's Secret, and is read again for each operation. If it is "", the
// environment's cloud identity is used.
func Open(ctx context.Context, location store.Location, credentialsDir string) (store.Bucket, error) {
	return Dialer{}.Open(ctx, location, credentialsDir)
}

// URL is Open for an address that store.ParseURL accepts.
func URL(ctx context.Context, rawURL, credentialsDir string) (store.Bucket, error) {
	location, err := store.ParseURL(rawURL)
	if err != nil {
		return nil, err
	}

	return Open(ctx, location, credentialsDir)
}

// Dialer opens stores with other than the default settings.
type Dialer struct {
	// Patience is how long a request may go without a byte moving. Each is tried twice.
	Patience time.Duration
	// PageSize is how many objects one request lists.
	PageSize int32
}

// Open is the package's Open.
func (d Dialer) Open(_ context.Context, location store.Location, credentialsDir string) (store.Bucket, error) {
	var err error
	location.Provider, err = store.ParseProvider(string(location.Provider))
	if err != nil {
		return nil, err
	}
	if location.Container == "" {
		return nil, errors.New("the store has no container; name a bucket or a directory")
	}

	if err := store.CheckPrefix(location.Prefix); err != nil {
		return nil, err
	}

	location.Prefix = store.CleanPrefix(location.Prefix)
	if location.Provider == store.Local {
		return store.Folder(location.Container, location.Prefix), nil
	}

	if location.Endpoint != "" {
		location.Endpoint, err = store.CleanEndpoint(location.Endpoint)
		if err != nil {
			return nil, fmt.Errorf("the store's endpoint %w", err)
		}
	}

	d = Dialer{Patience: cmp.Or(d.Patience, defaultPatience), PageSize: cmp.Or(d.PageSize, defaultPageSize)}

	return &remote{&sessions{dialer: d, location: location, dir: credentialsDir}}, nil
}
