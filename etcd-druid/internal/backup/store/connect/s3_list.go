package connect

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const (
	day         = 24 * time.Hour
	daysPerYear = 365
)

// list returns the oldest version of each key. Object lock protects that version, but it does not stop anybody
// from putting a newer version or a delete marker on top of it.
func (b *s3Bucket) list(ctx context.Context, prefix string) ([]store.Object, error) {
	// Versioning may have been turned on since the last listing.
	b.versioned.Store(nil)

	histories, err := b.listHistories(ctx, prefix)
	if err != nil {
		return nil, err
	}

	// A store that does not support versions may answer with an empty list, so that is not believed.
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

		object := store.Object{Key: history.key(), Size: aws.ToInt64(oldest.Size)}
		if retention > 0 {
			object.LockedUntil = aws.ToTime(oldest.LastModified).Add(retention)
		}

		// Reading tags takes a request for each object, so it is done only for one that has a delete marker.
		if len(history.deleteMarkers) > 0 {
			object.Excluded, err = b.isExcluded(ctx, oldest.Key, oldest.VersionId)
			if err != nil {
				return nil, err
			}
		}

		objects = append(objects, object)
	}

	return objects, nil
}

// listCurrent lists objects without regard to versions.
func (b *s3Bucket) listCurrent(ctx context.Context, prefix string) ([]store.Object, error) {
	request := s3.ListObjectsV2Input{Bucket: b.name, Prefix: &prefix, MaxKeys: b.pageSize}

	var objects []store.Object

	for {
		page, err := b.client.ListObjectsV2(ctx, &request)
		if err != nil {
			return nil, s3Error(err)
		}

		// The SDK parses any page of HTML as an empty listing.
		isListing := page.IsTruncated != nil || page.Name != nil
		if !isListing {
			return nil, errInvalidResponse
		}

		for _, entry := range page.Contents {
			objects = append(objects, store.Object{Key: aws.ToString(entry.Key), Size: aws.ToInt64(entry.Size)})
		}

		if !aws.ToBool(page.IsTruncated) {
			return objects, nil
		}

		// Without a new token, the listing would never end.
		nextToken := aws.ToString(page.NextContinuationToken)
		if nextToken == "" || nextToken == aws.ToString(request.ContinuationToken) {
			return nil, errInvalidResponse
		}

		request.ContinuationToken = &nextToken
	}
}

// defaultRetention returns how long object lock protects a new object. It returns zero if the bucket has no
// default retention, or refuses to show it.
func (b *s3Bucket) defaultRetention(ctx context.Context) (time.Duration, error) {
	response, err := b.client.GetObjectLockConfiguration(ctx, &s3.GetObjectLockConfigurationInput{Bucket: b.name})

	err = s3Error(err)
	if isDenied(err) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}

	lock := response.ObjectLockConfiguration
	if lock == nil || lock.Rule == nil {
		return 0, nil
	}

	retention := lock.Rule.DefaultRetention
	if retention == nil {
		return 0, nil
	}

	days := aws.ToInt32(retention.Days) + daysPerYear*aws.ToInt32(retention.Years)

	return time.Duration(days) * day, nil
}

// isExcluded reports whether a version has the exclusion tag. It returns false if the version is gone, or if the
// store refuses to show its tags.
func (b *s3Bucket) isExcluded(ctx context.Context, key, versionID *string) (bool, error) {
	response, err := b.client.GetObjectTagging(ctx, &s3.GetObjectTaggingInput{
		Bucket:    b.name,
		Key:       key,
		VersionId: versionID,
	})

	err = s3Error(err)
	if errors.Is(err, store.ErrNotFound) || isDenied(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}

	for _, tag := range response.TagSet {
		if isExcludeTag(aws.ToString(tag.Key), aws.ToString(tag.Value)) {
			return true, nil
		}
	}

	return false, nil
}
