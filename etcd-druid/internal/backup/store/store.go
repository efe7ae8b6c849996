package store

import (
	"context"
	"errors"
	"io"
	"time"
)

var (
	// ErrNotFound means that the store answered, and has no such object. A missing bucket is a different error.
	ErrNotFound = errors.New("no such object")
	// ErrUnreachable matches, with errors.Is, any failure that the network caused.
	ErrUnreachable = errors.New("the store cannot be reached")
	// ErrLocked means that the bucket's retention policy, or a hold, still protects the object.
	ErrLocked = errors.New("the object is immutable for now")
)

// Bucket is one cluster's folder in a store. Keys are relative to that folder and use slashes, as in v2/Full-….
type Bucket interface {
	// List returns every object below a folder such as "v2/", or all objects if folder is "". It returns
	// an empty list without an error only if the store itself has answered that there are no objects.
	List(ctx context.Context, folder string) ([]Object, error)

	// Open reads an object. A transfer that is cut off ends in an error, never in io.EOF.
	Open(ctx context.Context, key string) (io.ReadCloser, error)

	// Put stores an object completely or not at all, and keeps little of it in memory. Write each key only
	// once: an immutable bucket refuses a second Put, and a versioned one continues to serve the first.
	Put(ctx context.Context, key string, content *io.SectionReader) error

	// Delete removes an object, if it exists.
	Delete(ctx context.Context, key string) error
}

// Object is one entry of a listing.
type Object struct {
	Key  string
	Size int64
	// LockedUntil is when the object can be deleted. It is zero if the listing does not say.
	LockedUntil time.Time
	// Excluded is true if a user has tagged the object to be left out of restores.
	Excluded bool
}

// Location says where a Bucket is. It holds nothing secret.
type Location struct {
	Provider Provider `json:"provider"`
	// Container is the bucket's name or, for Local, a directory that must exist.
	Container string `json:"container"`
	// Prefix is the folder that holds v2/, with no slash at either end.
	Prefix string `json:"prefix,omitempty"`
	// Endpoint replaces the provider's public endpoint.
	Endpoint string `json:"endpoint,omitempty"`
	// Region and PathStyle come from a URL, for an S3 store that is used without a Secret.
	Region    string `json:"region,omitempty"`
	PathStyle bool   `json:"pathStyle,omitempty"`
}
