package main

import (
	"context"
	"fmt"
)

// The values of the flag --type.
const (
	rbdType    = "rbd"
	cephFSType = "cephfs"
)

// volumeRequest describes a volume that should be created.
type volumeRequest struct {
	name  string
	bytes int64
	// parameters are those of the StorageClass.
	parameters map[string]string
}

// backend is what differs between the two drivers.
type backend interface {
	// locate fills in the session's pool and namespace. It finds them by a class's parameters, or, if those are nil,
	// by the session's locationID.
	locate(ctx context.Context, sess *session, parameters map[string]string) error

	create(ctx context.Context, sess *session, requested volumeRequest) error
	clone(ctx context.Context, sess *session, requested volumeRequest, source string) error
	restore(ctx context.Context, sess *session, requested volumeRequest, source snapshot) error
	// describe returns what the driver adds to a volume's attributes.
	describe(ctx context.Context, sess *session, created volume) (map[string]string, error)
	expand(ctx context.Context, sess *session, name string, bytes int64) error
	remove(ctx context.Context, sess *session, name string) error

	snapshot(ctx context.Context, sess *session, requested snapshot) error
	removeSnapshot(ctx context.Context, sess *session, created snapshot) error

	attach(ctx context.Context, sess *session, target volume) error
	detach(ctx context.Context, sess *session, target volume, node string) error
}

func backendFor(driverType string) (backend, error) {
	switch driverType {
	case rbdType:
		return rbdBackend{}, nil
	case cephFSType:
		return cephFSBackend{}, nil
	default:
		return nil, fmt.Errorf("--type must be rbd or cephfs, not %q", driverType)
	}
}
