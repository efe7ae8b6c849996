package connect

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// versioning is whether a bucket's versions are worth asking for.
type versioning bool

// history is all that a versioned bucket has of one key, with at least one version, and the oldest first.
type history struct {
	versions []types.ObjectVersion
	markers  []types.DeleteMarkerEntry
}

func (h *history) oldest() types.ObjectVersion { return h.versions[0] }

func (b *s3Bucket) mayHaveVersions(ctx context.Context) (versioning, error) {
	if known := b.versioning.Load(); known != nil {
		return *known, nil
	}

	answer, err := b.client.GetBucketVersioning(ctx, &s3.GetBucketVersioningInput{Bucket: b.name})
	if err := unlessDenied(s3Error(err)); err != nil {
		return false, err
	}

	// An account that may not read the setting may still list versions.
	found := versioning(err != nil || answer.Status != "")
	b.versioning.Store(&found)

	return found, nil
}

// histories are sorted by key. There are none if the bucket has no versions, or will not show them.
func (b *s3Bucket) histories(ctx context.Context, prefix string) ([]*history, error) {
	if versioned, err := b.mayHaveVersions(ctx); !versioned {
		return nil, err
	}

	var versions []types.ObjectVersion
	var markers []types.DeleteMarkerEntry
	for request := (s3.ListObjectVersionsInput{Bucket: b.name, Prefix: &prefix, MaxKeys: b.pageSize}); ; {
		page, err := b.client.ListObjectVersions(ctx, &request)
		if err = s3Error(err); request.KeyMarker == nil && (isDenied(err) || errors.Is(err, errGarbled)) {
			return nil, nil
		}

		if err != nil {
			return nil, err
		}

		versions = append(versions, page.Versions...)
		markers = append(markers, page.DeleteMarkers...)
		if !aws.ToBool(page.IsTruncated) || len(versions)+len(markers) == 0 {
			return groupByKey(versions, markers), nil
		}

		key := aws.ToString(page.NextKeyMarker)
		version := aws.ToString(page.NextVersionIdMarker)
		if key == "" || key == aws.ToString(request.KeyMarker) && version == aws.ToString(request.VersionIdMarker) {
			return nil, errGarbled
		}

		request.KeyMarker = page.NextKeyMarker
		request.VersionIdMarker = page.NextVersionIdMarker
	}
}

// historyOf is nil wherever histories has nothing.
func (b *s3Bucket) historyOf(ctx context.Context, name string) (*history, error) {
	found, err := b.histories(ctx, name)
	if len(found) == 0 || *found[0].oldest().Key != name {
		return nil, err
	}

	return found[0], nil
}

func groupByKey(versions []types.ObjectVersion, markers []types.DeleteMarkerEntry) []*history {
	// A store lists a key's versions newest first, which decides between those of the same second.
	slices.Reverse(versions)
	slices.SortStableFunc(versions, func(a, b types.ObjectVersion) int {
		return aws.ToTime(a.LastModified).Compare(aws.ToTime(b.LastModified))
	})

	byKey := map[string]*history{}
	for _, version := range versions {
		if version.Key == nil {
			continue
		}

		if byKey[*version.Key] == nil {
			byKey[*version.Key] = &history{}
		}

		byKey[*version.Key].versions = append(byKey[*version.Key].versions, version)
	}

	for _, marker := range markers {
		if found := byKey[aws.ToString(marker.Key)]; found != nil {
			found.markers = append(found.markers, marker)
		}
	}

	return slices.SortedFunc(maps.Values(byKey), func(a, b *history) int { return strings.Compare(*a.oldest().Key, *b.oldest().Key) })
}
