package connect

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const (
	// maxAttempts is how often a request is sent. It is low because callers retry too, and must be able to report
	// an outage while it lasts.
	maxAttempts = 2
	retryPause  = 250 * time.Millisecond

	defaultStallTimeout = 25 * time.Second
	defaultPageSize     = 1000
)

// Open returns the Bucket at a location. It does no network I/O, so bad credentials fail the Bucket's
// operations, not Open.
//
// credentialsDir has a file for each key of the store's Secret, and is read again for each operation. If it
// is "", the cloud identity of the environment is used.
func Open(ctx context.Context, location store.Location, credentialsDir string) (store.Bucket, error) {
	return Dialer{}.Open(ctx, location, credentialsDir)
}

// OpenURL is like Open, for an address that store.ParseURL accepts.
func OpenURL(ctx context.Context, rawURL, credentialsDir string) (store.Bucket, error) {
	location, err := store.ParseURL(rawURL)
	if err != nil {
		return nil, err
	}

	return Open(ctx, location, credentialsDir)
}

// Dialer holds options for opening a store. A field that is zero gets its default.
type Dialer struct {
	// StallTimeout is how long a request may go without sending or receiving a byte. Each request is tried twice.
	StallTimeout time.Duration
	// PageSize is how many objects one request lists.
	PageSize int32
}

// Open is like the function Open, with the dialer's options.
func (d Dialer) Open(_ context.Context, location store.Location, credentialsDir string) (store.Bucket, error) {
	location, err := cleanLocation(location)
	if err != nil {
		return nil, err
	}

	if location.Provider == store.Local {
		return store.Folder(location.Container, location.Prefix), nil
	}

	if d.StallTimeout == 0 {
		d.StallTimeout = defaultStallTimeout
	}

	if d.PageSize == 0 {
		d.PageSize = defaultPageSize
	}

	drivers := &driverCache{location: location, credentialsDir: credentialsDir, dialer: d}

	return &remoteBucket{location: location, drivers: drivers}, nil
}

// cleanLocation validates a location, and returns it in its normal form.
func cleanLocation(location store.Location) (store.Location, error) {
	provider, err := store.ParseProvider(string(location.Provider))
	if err != nil {
		return store.Location{}, err
	}

	if location.Container == "" {
		return store.Location{}, errors.New("the store has no container; name a bucket or a directory")
	}

	if err := store.CheckPrefix(location.Prefix); err != nil {
		return store.Location{}, err
	}

	location.Provider = provider
	location.Prefix = store.CleanPrefix(location.Prefix)

	if provider != store.Local && location.Endpoint != "" {
		location.Endpoint, err = store.CleanEndpoint(location.Endpoint)
		if err != nil {
			return store.Location{}, fmt.Errorf("the store's endpoint %w", err)
		}
	}

	return location, nil
}
