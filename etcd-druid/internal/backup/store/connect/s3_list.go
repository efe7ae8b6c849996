package connect

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// list shows the oldest version of each key, since object lock keeps neither a newer version nor a
// delete marker from being put on top of it.
func (b *s3Bucket) list(ctx context.Context, prefix string) ([]store.Object, error) {
	b.versioning.Store(nil)

	histories, err := b.histories(ctx, prefix)
	if err != nil {
		return nil, err
	}

	// A store that ignores the question about versions seems to have none.
	if len(histories) == 0 {
		return b.listCurrent(ctx, prefix)
	}

	retention, err := b.defaultRetention(ctx)
	if err != nil {
		return nil, err
	}

	var objects []store.Object
	for _, history := range histories {
		oldest := history.oldest()
		object := store.Object{Key: *oldest.Key, Size: aws.ToInt64(oldest.Size)}
		if retention > 0 {
			object.LockedUntil = aws.ToTime(oldest.LastModified).Add(retention)
		}

		// Tags cost a request each, so they count only below a delete marker.
		if len(history.markers) > 0 {
			object.Excluded, err = b.isExcluded(ctx, oldest.Key, oldest.VersionId)
			if err != nil {
				return nil, err
			}
		}

		objects = append(objects, object)
	}

	return objects, nil
}

func (b *s3Bucket) listCurrent(ctx context.Context, prefix string) (objects []store.Object, err error) {
	for request := (s3.ListObjectsV2Input{Bucket: b.name, Prefix: &prefix, MaxKeys: b.pageSize}); ; {
		page, err := b.client.ListObjectsV2(ctx, &request)
		if err != nil {
			return nil, s3Error(err)
		}

		for _, entry := range page.Contents {
			objects = append(objects, store.Object{Key: aws.ToString(entry.Key), Size: aws.ToInt64(entry.Size)})
		}

		next := aws.ToString(page.NextContinuationToken)
		switch {
		case page.IsTruncated == nil && page.Name == nil:
			// The SDK takes any page of HTML for an empty listing.
			return nil, errGarbled
		case !aws.ToBool(page.IsTruncated):
			return objects, nil
		case next == "" || next == aws.ToString(request.ContinuationToken):
			return nil, errGarbled
		default:
			request.ContinuationToken = &next
		}
	}
}

// defaultRetention is zero if the bucket has none, or will not say.
func (b *s3Bucket) defaultRetention(ctx context.Context) (time.Duration, error) {
	answer, err := b.client.GetObjectLockConfiguration(ctx, &s3.GetObjectLockConfigurationInput{Bucket: b.name})
	if err != nil {
		return 0, unlessDenied(s3Error(err))
	}

	lock := answer.ObjectLockConfiguration
	if lock == nil || lock.Rule == nil || lock.Rule.DefaultRetention == nil {
		return 0, nil
	}

	days := aws.ToInt32(lock.Rule.DefaultRetention.Days) + 365*aws.ToInt32(lock.Rule.DefaultRetention.Years)

	return time.Duration(days) * 24 * time.Hour, nil
}

func (b *s3Bucket) isExcluded(ctx context.Context, key, version *string) (bool, error) {
	answer, err := b.client.GetObjectTagging(ctx, &s3.GetObjectTaggingInput{Bucket: b.name, Key: key, VersionId: version})
	if err = s3Error(err); errors.Is(err, store.ErrNotFound) {
		return false, nil
	}

	if err != nil {
		return false, unlessDenied(err)
	}

	for _, tag := range answer.TagSet {
		if excludes(aws.ToString(tag.Key), aws.ToString(tag.Value)) {
			return true, nil
		}
	}

	return false, nil
}

func excludes(tag, value string) bool {
	return strings.EqualFold(tag, excludeTag) && strings.EqualFold(strings.TrimSpace(value), "true")
}

func unlessDenied(err error) error {
	if isDenied(err) {
		return nil
	}

	return err
}
