package ceph

import (
	"context"
	"errors"
)

// ErrErasing is what Purge returns while Ceph erases images in the background.
var ErrErasing = errors.New("images are still being erased")

// Cluster is the administrator's view of a Ceph cluster. User names are without the prefix "client.".
type Cluster interface {
	// Monitors returns each monitor as NAME=HOST:PORT, sorted.
	Monitors(ctx context.Context) ([]string, error)

	// Inspect returns what Ceph has of a location. It reads nothing that a tenant has stored, so no tenant can make
	// it slow or make it fail. If it fails after listing the users, it returns those with the error.
	Inspect(ctx context.Context, location Location) (Inspection, error)
	// Measure returns how much a location holds. That can take minutes.
	Measure(ctx context.Context, location Location) (Usage, error)
	// Prepare creates or completes a location. For a subvolume group, limit is its quota in bytes, or 0 for none.
	Prepare(ctx context.Context, location Location, limit int64) error
	// Purge erases a location. Call it again for as long as it returns ErrErasing.
	Purge(ctx context.Context, location Location) error

	// Grant creates a user.
	Grant(ctx context.Context, user string, caps Caps) error
	// SetCaps changes the caps of an existing user. The key stays the same.
	SetCaps(ctx context.Context, user string, caps Caps) error
	// Revoke removes a user. That prevents new connections, but does not end the open ones.
	Revoke(ctx context.Context, user string) error

	// Connections lists the open connections of a location's users, including users who have been removed. With an
	// error, it returns the connections that it did find.
	Connections(ctx context.Context, location Location, search Search) ([]Connection, error)
	// Disconnect makes the OSDs and the metadata servers refuse these connections from now on.
	Disconnect(ctx context.Context, connections []Connection) error
}

// Location is where one share's data is: an RBD namespace, or a CephFS subvolume group with its RADOS namespace.
type Location struct {
	// Name is the name of the namespace, and of the group.
	Name string
	// Pool holds the images, or the contents of the files.
	Pool string
	// FileSystem is empty for block storage.
	FileSystem string
}

// IsBlock reports whether the location is an RBD namespace.
func (l Location) IsBlock() bool {
	return l.FileSystem == ""
}

// Inspection is what Ceph has of a Location.
type Inspection struct {
	// Exists is true if any part of the location exists.
	Exists bool
	// Complete is true if the location is ready for use.
	Complete bool
	// Limit is a subvolume group's quota in bytes, or 0.
	Limit int64
	// MetadataPool is the file system's metadata pool.
	MetadataPool string
	// Users are the location's users, by name.
	Users map[string]User
}

// User is a Ceph user.
type User struct {
	Key  string
	Caps Caps
}

// Usage is how much a Location holds.
type Usage struct {
	// Used is in bytes. It includes data that only snapshots and clones still need.
	Used int64
	// Provisioned is the sum of the volumes' sizes, which is what they can grow to.
	Provisioned int64
	// Volumes is the number of volumes, without the images that ceph-csi makes for snapshots and clones.
	Volumes int32
}
