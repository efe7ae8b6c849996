package connect

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// nullVersionID is the version ID of an object that was written while its bucket had no versioning.
const nullVersionID = "null"

// open reads the oldest version of an object, which is the one that list returns.
func (b *s3Bucket) open(ctx context.Context, name string) (io.ReadCloser, error) {
	history, err := b.historyOf(ctx, name)
	if err != nil {
		return nil, err
	}

	request := s3.GetObjectInput{
		Bucket:               b.name,
		Key:                  &name,
		SSECustomerAlgorithm: b.sse.algorithm,
		SSECustomerKey:       b.sse.key,
		SSECustomerKeyMD5:    b.sse.keyMD5,
	}

	// Reading a version by its ID needs its own permission, so the ID is sent only when it makes a difference.
	if history != nil && !history.hasOnlyOneVersion() {
		request.VersionId = history.oldest().VersionId
	}

	response, err := b.client.GetObject(ctx, &request)
	if err != nil {
		return nil, s3Error(err)
	}

	return response.Body, nil
}

// remove deletes an object, with all of its versions and delete markers.
func (b *s3Bucket) remove(ctx context.Context, name string) error {
	history, err := b.historyOf(ctx, name)
	if err != nil {
		return err
	}

	if history == nil {
		return b.deleteObject(ctx, name, nil)
	}

	mayBeUnversioned := history.hasOnlyOneVersion() && aws.ToString(history.oldest().VersionId) == nullVersionID

	for _, versionID := range history.deletionOrder() {
		err := b.deleteObject(ctx, name, versionID)
		if isDenied(err) && mayBeUnversioned {
			// If the bucket has never had versioning, the account may lack the permission to delete by ID.
			return b.deleteObject(ctx, name, nil)
		}

		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}

	return nil
}

// deleteObject deletes one version or delete marker. If versionID is nil, it sends a plain delete request.
func (b *s3Bucket) deleteObject(ctx context.Context, name string, versionID *string) error {
	_, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: b.name, Key: &name, VersionId: versionID})

	err = s3Error(err)
	if !isDenied(err) {
		return err
	}

	// Many stores give the same answer for a lock and for a missing permission.
	if b.isLocked(ctx, name, versionID) {
		return store.ErrLocked
	}

	return err
}

// isLocked reports whether a legal hold or a retention period protects a version. It returns false if the
// store does not say.
func (b *s3Bucket) isLocked(ctx context.Context, name string, versionID *string) bool {
	head, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{
		Bucket:               b.name,
		Key:                  &name,
		VersionId:            versionID,
		SSECustomerAlgorithm: b.sse.algorithm,
		SSECustomerKey:       b.sse.key,
		SSECustomerKeyMD5:    b.sse.keyMD5,
	})
	if err != nil {
		return false
	}

	hasLegalHold := head.ObjectLockLegalHoldStatus == types.ObjectLockLegalHoldStatusOn
	isRetained := aws.ToTime(head.ObjectLockRetainUntilDate).After(time.Now())

	return hasLegalHold || isRetained
}
