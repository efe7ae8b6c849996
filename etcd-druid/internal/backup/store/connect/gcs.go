package connect

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"cloud.google.com/go/storage"
	"github.com/googleapis/gax-go/v2"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const (
	gcsPublicEndpoint = "https://storage.googleapis.com"
	gcsAPIPath        = "/storage/v1"
)

// gcsBucket is a bucket in Google Cloud Storage.
type gcsBucket struct {
	bucket   *storage.BucketHandle
	pageSize int
}

func newGCS(ctx context.Context, session session) (driver, error) {
	identity, err := newGCSIdentity(session)
	if err != nil {
		return nil, err
	}

	server := strings.TrimSuffix(cmp.Or(session.Endpoint, gcsPublicEndpoint), gcsAPIPath)

	address, err := url.Parse(server)
	if err != nil {
		return nil, err
	}

	httpClient := session.transport.client()
	httpClient.Transport = gcsTransport{identity: identity, pathPrefix: address.Path, next: httpClient.Transport}

	// The transport adds the access token, so the SDK must not look for credentials of its own.
	client, err := storage.NewClient(ctx,
		option.WithEndpoint(server+gcsAPIPath+"/"),
		option.WithHTTPClient(httpClient),
		option.WithoutAuthentication(),
		storage.WithJSONReads(),
		storage.WithDisabledClientMetrics(),
	)
	if err != nil {
		return nil, err
	}

	bucket := client.Bucket(session.location.Container).Retryer(
		storage.WithPolicy(storage.RetryAlways),
		storage.WithMaxAttempts(maxAttempts),
		storage.WithBackoff(gax.Backoff{Initial: retryPause}),
		storage.WithErrorFunc(isWorthRetrying),
	)

	return gcsBucket{bucket: bucket, pageSize: int(session.pageSize)}, nil
}

func (b gcsBucket) list(ctx context.Context, prefix string) ([]store.Object, error) {
	listing := b.listing(ctx, prefix, b.pageSize)

	var objects []store.Object

	for {
		attributes, err := listing.Next()
		if errors.Is(err, iterator.Done) {
			return objects, nil
		}
		if err != nil {
			return nil, gcsError(err)
		}

		object := store.Object{Key: attributes.Name, Size: attributes.Size, LockedUntil: attributes.RetentionExpirationTime}
		for name, value := range attributes.Metadata {
			object.Excluded = object.Excluded || isExcludeTag(name, value)
		}

		objects = append(objects, object)
	}
}

func (b gcsBucket) listing(ctx context.Context, prefix string, pageSize int) *storage.ObjectIterator {
	listing := b.bucket.Objects(ctx, &storage.Query{Prefix: prefix, Projection: storage.ProjectionNoACL})
	listing.PageInfo().MaxSize = pageSize

	return listing
}

func (b gcsBucket) open(ctx context.Context, name string) (io.ReadCloser, error) {
	ctx, forbidResuming := withoutResuming(ctx)

	reader, err := b.bucket.Object(name).NewReader(ctx)
	if err != nil {
		return nil, b.objectError(ctx, name, err)
	}

	forbidResuming()

	return reader, nil
}

func (b gcsBucket) remove(ctx context.Context, name string) error {
	if err := b.bucket.Object(name).Delete(ctx); err != nil {
		return b.objectError(ctx, name, err)
	}

	return nil
}

// objectError tells a missing object from a missing bucket, for which Cloud Storage gives the same answer.
func (b gcsBucket) objectError(ctx context.Context, name string, err error) error {
	if !errors.Is(err, storage.ErrObjectNotExist) {
		return gcsError(err)
	}

	_, err = b.listing(ctx, name, 1).Next()
	if err != nil && !errors.Is(err, iterator.Done) {
		return gcsError(err)
	}

	return store.ErrNotFound
}

// put retries by itself. The SDK can retry only what it has buffered, and a sidecar has no memory to spare.
func (b gcsBucket) put(ctx context.Context, name string, content *io.SectionReader) error {
	sum, err := md5Sum(content)
	if err != nil {
		return err
	}

	for attempt := 1; ; attempt++ {
		err := b.upload(ctx, name, fromStart(content), sum)
		if err == nil {
			return nil
		}

		// An earlier attempt may have lost only its reply. A bucket with a retention policy then refuses this one.
		wasRefused := !isWorthRetrying(err)
		if attempt > 1 && wasRefused && b.holds(ctx, name, sum) {
			return nil
		}

		if attempt == maxAttempts || wasRefused {
			return gcsError(err)
		}

		if err := gax.Sleep(ctx, retryPause); err != nil {
			return err
		}
	}
}

// holds reports whether an object is known to exist with this MD5 sum.
func (b gcsBucket) holds(ctx context.Context, name string, sum []byte) bool {
	attributes, err := b.bucket.Object(name).Attrs(ctx)

	return err == nil && bytes.Equal(attributes.MD5, sum)
}

// upload streams the content in one request. Cloud Storage keeps it only if it arrives whole, with that MD5 sum.
func (b gcsBucket) upload(ctx context.Context, name string, content io.Reader, sum []byte) error {
	// Cancelling is how the SDK abandons an upload.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	writer := b.bucket.Object(name).NewWriter(ctx)
	writer.ChunkSize = 0
	writer.ContentType = "application/octet-stream"
	writer.MD5 = sum
	writer.DisableAutoChecksum = true

	if _, err := io.Copy(writer, content); err != nil {
		return err
	}

	if err := writer.Close(); err != nil {
		return err
	}

	// Not every store that speaks this API checks the sum itself.
	if storedSum := writer.Attrs().MD5; len(storedSum) > 0 && !bytes.Equal(storedSum, sum) {
		return safeErrorf("the content changed on its way to the store")
	}

	return nil
}

func isWorthRetrying(err error) bool {
	if err == nil {
		return false
	}

	err = gcsError(err)
	if _, isRefusal := errors.AsType[refusal](err); isRefusal {
		return !isDenied(err)
	}

	return explainNetwork(err) != nil
}

// gcsError translates an answer other than success, and returns any other error as it is.
func gcsError(err error) error {
	answer, isAnswer := errors.AsType[*googleapi.Error](err)
	if !isAnswer {
		return err
	}

	if answer.Code == http.StatusNotFound {
		return errNoBucket
	}

	var reason string
	if len(answer.Errors) > 0 {
		reason = answer.Errors[0].Reason
	}

	isRetained := reason == "retentionPolicyNotMet" || reason == "objectUnderActiveHold"
	isUndeletable := answer.Code == http.StatusForbidden && strings.Contains(answer.Message, "cannot be deleted")
	if isRetained || isUndeletable {
		return store.ErrLocked
	}

	return refusal{status: answer.Code, code: reason}
}
