// Package store is the place where backups are kept, whoever provides it. It links no cloud SDK, so
// the operator can use it too; package connect has the providers.
package store

import (
	"context"
	"errors"
	"io"
	"time"
)

var (
	// ErrNotFound means that the store answered, and has no such object. A missing bucket is another error.
	ErrNotFound = errors.New("no such object")
	// ErrUnreachable is among the causes of a failure that the network is to blame for.
	ErrUnreachable = errors.New("the store cannot be reached")
	// ErrLocked means that the bucket's retention policy, or a hold, still protects the object.
	ErrLocked = errors.New("the object is immutable for now")
)

// Bucket is one cluster's folder in a store. Keys are relative to it, such as v2/Full-…, and use slashes.
type Bucket interface {
	// List returns every object below a folder, such as "v2/", or all for "". It returns nothing with no
	// error only if the store itself has said that there is nothing.
	List(ctx context.Context, folder string) ([]Object, error)
	// Open reads an object. A transfer that is cut off ends in an error, never in io.EOF.
	Open(ctx context.Context, key string) (io.ReadCloser, error)
	// Put stores an object whole or not at all, and holds little of it in memory. Write each key once:
	// an immutable bucket refuses a second Put, and a versioned one goes on serving the first.
	Put(ctx context.Context, key string, content *io.SectionReader) error
	// Delete removes an object, if it exists.
	Delete(ctx context.Context, key string) error
}

// Object is one entry of a listing.
type Object struct {
	Key  string
	Size int64
	// LockedUntil is when the object can be deleted, if the listing says.
	LockedUntil time.Time
	// Excluded is true if somebody has marked the object to be left out of restores.
	Excluded bool
}

// Provider is a protocol, and the keys that its Secret has.
type Provider string

// The providers. The last four speak S3.
const (
	Local Provider = "Local"
	S3    Provider = "S3"
	GCS   Provider = "GCS"
	Azure Provider = "ABS"
	ECS   Provider = "ECS"
	OCS   Provider = "OCS"
	OSS   Provider = "OSS"
	COS   Provider = "COS"
)

// Location says where a Bucket is. It holds nothing secret.
type Location struct {
	Provider Provider `json:"provider"`
	// Container is the bucket's name or, for Local, a directory that must exist.
	Container string `json:"container"`
	// Prefix is the folder that holds v2/, with no slash at either end.
	Prefix string `json:"prefix,omitempty"`
	// Endpoint replaces the provider's public one.
	Endpoint string `json:"endpoint,omitempty"`
	// Region and PathStyle come from a URL, for an S3 store that is reached with no Secret.
	Region    string `json:"region,omitempty"`
	PathStyle bool   `json:"pathStyle,omitempty"`
}
