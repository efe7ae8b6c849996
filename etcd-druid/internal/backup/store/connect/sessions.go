package connect

import (
	"bytes"
	"context"
	"maps"
	"sync"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// session is everything that is needed to create a driver. It is valid for one version of the store's Secret.
type session struct {
	store.Settings
	location store.Location
	// credentialsDir is where the Secret is mounted. If it is empty, the cloud identity of the environment is used, and
	// Settings has only the endpoint.
	credentialsDir string
	pageSize       int32
	transport      *watchdogTransport
}

func (s session) newDriver(ctx context.Context) (driver, error) {
	switch s.location.Provider {
	case store.GCS:
		return newGCS(ctx, s)
	case store.Azure:
		return newAzure(s)
	default:
		return newS3(ctx, s)
	}
}

// driverCache keeps a driver for as long as the store's Secret stays the same.
type driverCache struct {
	location       store.Location
	credentialsDir string
	dialer         Dialer

	// mu guards the driver, and the Secret and transport that it was created with.
	mu        sync.Mutex
	driver    driver
	secret    map[string][]byte
	transport *watchdogTransport
}

// current reads the Secret, and returns a driver that uses it.
func (c *driverCache) current(ctx context.Context) (driver, error) {
	c.mu.Lock()
	defer c.mu.Unlock()

	secret, err := readSecret(c.credentialsDir)
	if err != nil {
		return nil, err
	}

	if c.driver != nil && maps.EqualFunc(secret, c.secret, bytes.Equal) {
		return c.driver, nil
	}

	next, err := c.newSession(secret)
	if err != nil {
		return nil, err
	}

	nextDriver, err := next.newDriver(ctx)
	if err != nil {
		return nil, err
	}

	if c.transport != nil {
		c.transport.CloseIdleConnections()
	}

	c.driver = nextDriver
	c.secret = secret
	c.transport = next.transport

	return nextDriver, nil
}

func (c *driverCache) newSession(secret map[string][]byte) (session, error) {
	settings := store.Settings{Endpoint: c.location.Endpoint}

	if c.credentialsDir != "" {
		parsed, err := store.ParseSecret(c.location, secret)
		if err != nil {
			return session{}, safeErrorf("in the store's Secret, %v", err)
		}

		settings = parsed
	}

	return session{
		Settings:       settings,
		location:       c.location,
		credentialsDir: c.credentialsDir,
		pageSize:       c.dialer.PageSize,
		transport:      newTransport(settings, c.dialer.StallTimeout),
	}, nil
}
