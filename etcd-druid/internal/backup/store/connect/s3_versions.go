package connect

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// objectHistory is everything that a versioned bucket holds for one key.
type objectHistory struct {
	// versions has at least one element, and the oldest comes first.
	versions      []types.ObjectVersion
	deleteMarkers []types.DeleteMarkerEntry
}

func (h *objectHistory) oldest() types.ObjectVersion {
	return h.versions[0]
}

func (h *objectHistory) key() string {
	return *h.oldest().Key
}

// hasOnlyOneVersion reports whether the key has no newer version and no delete marker.
func (h *objectHistory) hasOnlyOneVersion() bool {
	return len(h.versions) == 1 && len(h.deleteMarkers) == 0
}

// deletionOrder returns the IDs of the versions, newest first, and then those of the delete markers. In this
// order, a deletion that stops half-way changes neither which version is read nor whether it is excluded.
func (h *objectHistory) deletionOrder() []*string {
	var versionIDs []*string

	for _, version := range slices.Backward(h.versions) {
		versionIDs = append(versionIDs, version.VersionId)
	}

	for _, marker := range h.deleteMarkers {
		versionIDs = append(versionIDs, marker.VersionId)
	}

	return versionIDs
}

// mayHaveVersions returns false only if the bucket says that versioning has never been turned on.
func (b *s3Bucket) mayHaveVersions(ctx context.Context) (bool, error) {
	if cached := b.versioned.Load(); cached != nil {
		return *cached, nil
	}

	response, err := b.client.GetBucketVersioning(ctx, &s3.GetBucketVersioningInput{Bucket: b.name})
	err = s3Error(err)

	var versioned bool

	switch {
	case isDenied(err):
		// An account that may not read the setting may still be allowed to list versions.
		versioned = true
	case err != nil:
		return false, err
	default:
		versioned = response.Status != ""
	}

	b.versioned.Store(&versioned)

	return versioned, nil
}

// listHistories returns the history of each key that has the prefix, sorted by key. It returns none if the
// bucket has no versions, or refuses to list them.
func (b *s3Bucket) listHistories(ctx context.Context, prefix string) ([]*objectHistory, error) {
	versioned, err := b.mayHaveVersions(ctx)
	if err != nil {
		return nil, err
	}

	if !versioned {
		return nil, nil
	}

	request := s3.ListObjectVersionsInput{Bucket: b.name, Prefix: &prefix, MaxKeys: b.pageSize}

	var (
		versions      []types.ObjectVersion
		deleteMarkers []types.DeleteMarkerEntry
	)

	for {
		page, err := b.client.ListObjectVersions(ctx, &request)
		err = s3Error(err)

		isFirstPage := request.KeyMarker == nil
		cannotListVersions := isDenied(err) || errors.Is(err, errInvalidResponse)

		if isFirstPage && cannotListVersions {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}

		versions = append(versions, page.Versions...)
		deleteMarkers = append(deleteMarkers, page.DeleteMarkers...)

		foundNothing := len(versions) == 0 && len(deleteMarkers) == 0
		if !aws.ToBool(page.IsTruncated) || foundNothing {
			return groupByKey(versions, deleteMarkers), nil
		}

		if !hasNewMarkers(&request, page) {
			return nil, errInvalidResponse
		}

		request.KeyMarker = page.NextKeyMarker
		request.VersionIdMarker = page.NextVersionIdMarker
	}
}

// hasNewMarkers reports whether a page names a next page other than itself. If not, the listing would never end.
func hasNewMarkers(request *s3.ListObjectVersionsInput, page *s3.ListObjectVersionsOutput) bool {
	nextKey := aws.ToString(page.NextKeyMarker)
	if nextKey == "" {
		return false
	}

	hasNewKey := nextKey != aws.ToString(request.KeyMarker)
	hasNewVersion := aws.ToString(page.NextVersionIdMarker) != aws.ToString(request.VersionIdMarker)

	return hasNewKey || hasNewVersion
}

// historyOf returns the history of one key, or nil if listHistories has none for it.
func (b *s3Bucket) historyOf(ctx context.Context, name string) (*objectHistory, error) {
	histories, err := b.listHistories(ctx, name)
	if err != nil {
		return nil, err
	}

	// The name is used as a prefix, and sorts before every longer key.
	if len(histories) == 0 || histories[0].key() != name {
		return nil, nil
	}

	return histories[0], nil
}

// groupByKey returns a history for each key that has a version, sorted by key.
func groupByKey(versions []types.ObjectVersion, deleteMarkers []types.DeleteMarkerEntry) []*objectHistory {
	// A store lists a key's versions newest first. Reversing them before the stable sort keeps versions of the
	// same second in the right order.
	slices.Reverse(versions)
	slices.SortStableFunc(versions, func(a, b types.ObjectVersion) int {
		return aws.ToTime(a.LastModified).Compare(aws.ToTime(b.LastModified))
	})

	byKey := map[string]*objectHistory{}

	for _, version := range versions {
		if version.Key == nil {
			continue
		}

		history, exists := byKey[*version.Key]
		if !exists {
			history = &objectHistory{}
			byKey[*version.Key] = history
		}

		history.versions = append(history.versions, version)
	}

	for _, marker := range deleteMarkers {
		if history, exists := byKey[aws.ToString(marker.Key)]; exists {
			history.deleteMarkers = append(history.deleteMarkers, marker)
		}
	}

	var histories []*objectHistory
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		histories = append(histories, byKey[key])
	}

	return histories
}
