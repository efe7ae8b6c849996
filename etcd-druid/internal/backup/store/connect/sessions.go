package connect

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// largestSecret is the API server's limit. A larger file is no key.
const largestSecret = 1 << 20

// sessions keeps a driver for as long as the credentials stay the same.
type sessions struct {
	location store.Location
	dir      string
	dialer   Dialer

	mu        sync.Mutex
	secret    map[string][]byte
	driver    driver
	transport *watchedTransport
}

// session is what a driver is made from.
type session struct {
	store.Settings
	location store.Location
	// dir is empty if the environment's identity is to be used. Settings then has only the endpoint.
	dir       string
	pageSize  int32
	transport *watchedTransport
}

func (s *sessions) current(ctx context.Context) (driver, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	secret, err := readSecret(s.dir)
	if err != nil {
		return nil, err
	}
	if s.driver != nil && maps.EqualFunc(secret, s.secret, bytes.Equal) {
		return s.driver, nil
	}

	next := session{
		location: s.location,
		dir:      s.dir,
		pageSize: s.dialer.PageSize,
		Settings: store.Settings{Endpoint: s.location.Endpoint},
	}

	if s.dir != "" {
		next.Settings, err = store.ParseSecret(s.location, secret)
		if err != nil {
			return nil, plainf("in the store's Secret, %v", err)
		}
	}

	next.transport = newTransport(next.Settings, s.dialer.Patience)
	created, err := next.newDriver(ctx)
	if err != nil {
		return nil, err
	}

	if s.transport != nil {
		s.transport.CloseIdleConnections()
	}

	s.secret = secret
	s.driver = created
	s.transport = next.transport

	return created, nil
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

// readSecret returns one version of a mounted Secret, never the keys of two.
func readSecret(dir string) (map[string][]byte, error) {
	if dir == "" {
		return nil, nil
	}

	for {
		// The kubelet writes each version to a new directory, and then moves this link.
		link := filepath.Join(dir, "..data")
		before, _ := os.Readlink(link)
		secret, err := readKeys(dir)
		after, _ := os.Readlink(link)
		switch {
		case before != after:
		case errors.Is(err, fs.ErrNotExist) || err == nil && len(secret) == 0:
			return nil, plainf("there are no credentials in %s; check that the store's Secret exists", dir)
		case err != nil:
			return nil, plainf("reading the credentials: %v", err)
		default:
			return secret, nil
		}
	}
}

func readKeys(dir string) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}

	secret := map[string][]byte{}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		info, err := os.Stat(name)

		// The link of a key that was just removed outlives it for a moment.
		if strings.HasPrefix(entry.Name(), "..") || errors.Is(err, fs.ErrNotExist) || err == nil && (info.IsDir() || info.Size() > largestSecret) {
			continue
		}

		secret[entry.Name()], err = os.ReadFile(name)
		if err != nil {
			return nil, err
		}
	}

	return secret, nil
}
