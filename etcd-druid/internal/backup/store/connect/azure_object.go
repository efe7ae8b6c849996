package connect

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

func (c azureContainer) list(ctx context.Context, prefix string) ([]store.Object, error) {
	objects, err := c.listIncluding(ctx, prefix, container.ListBlobsInclude{Tags: true, ImmutabilityPolicy: true})
	if isDenied(err) {
		// Reading tags needs its own permission, and accounts with a hierarchical namespace have no tags.
		return c.listIncluding(ctx, prefix, container.ListBlobsInclude{})
	}

	return objects, err
}

func (c azureContainer) listIncluding(
	ctx context.Context, prefix string, include container.ListBlobsInclude,
) ([]store.Object, error) {
	pager := c.client.NewListBlobsFlatPager(&container.ListBlobsFlatOptions{
		Prefix:     &prefix,
		Include:    include,
		MaxResults: c.pageSize,
	})

	var objects []store.Object

	for pager.More() {
		page, err := pager.NextPage(ctx)
		if err != nil {
			return nil, azureError(err)
		}

		if page.Segment == nil {
			return nil, errInvalidResponse
		}

		for _, item := range page.Segment.BlobItems {
			object, err := azureObject(item)
			if err != nil {
				return nil, err
			}

			objects = append(objects, object)
		}
	}

	return objects, nil
}

func azureObject(item *container.BlobItem) (store.Object, error) {
	hasSize := item.Properties != nil && item.Properties.ContentLength != nil
	if item.Name == nil || !hasSize {
		return store.Object{}, errInvalidResponse
	}

	object := store.Object{
		Key:      *item.Name,
		Size:     *item.Properties.ContentLength,
		Excluded: isBlobExcluded(item),
	}

	if until := item.Properties.ImmutabilityPolicyExpiresOn; until != nil {
		object.LockedUntil = *until
	}

	return object, nil
}

func isBlobExcluded(item *container.BlobItem) bool {
	if item.BlobTags == nil {
		return false
	}

	for _, tag := range item.BlobTags.BlobTagSet {
		if tag.Key == nil || tag.Value == nil {
			continue
		}

		if isExcludeTag(*tag.Key, *tag.Value) {
			return true
		}
	}

	return false
}

func (c azureContainer) open(ctx context.Context, name string) (io.ReadCloser, error) {
	response, err := c.client.NewBlobClient(name).DownloadStream(ctx, nil)
	if err != nil {
		return nil, azureError(err)
	}

	return response.Body, nil
}

func (c azureContainer) remove(ctx context.Context, name string) error {
	_, err := c.client.NewBlobClient(name).Delete(ctx, nil)

	return azureError(err)
}

func (c azureContainer) put(ctx context.Context, name string, content *io.SectionReader) error {
	target := c.client.NewBlockBlobClient(name)

	parts := splitIntoParts(content)
	if len(parts) > 1 {
		return uploadBlocks(ctx, target, parts)
	}

	return uploadBlob(ctx, target, parts[0])
}

// uploadBlob uploads a blob in one request.
func uploadBlob(ctx context.Context, target *blockblob.Client, content *io.SectionReader) error {
	sum, err := md5Sum(content)
	if err != nil {
		return err
	}

	options := &blockblob.UploadOptions{TransactionalValidation: blob.TransferValidationTypeMD5(sum)}
	_, err = target.Upload(ctx, streaming.NopCloser(content), options)

	return azureError(err)
}

// uploadBlocks uploads each part as a block, and then commits them. It cannot clean up after a failure, because
// Azure has no call for that. Azure never lists uncommitted blocks, and deletes them after a week.
func uploadBlocks(ctx context.Context, target *blockblob.Client, parts []*io.SectionReader) error {
	// A random ID keeps two uploads of one name from mixing their blocks.
	uploadID := rand.Text()

	var blockIDs []string

	for i, part := range parts {
		sum, err := md5Sum(part)
		if err != nil {
			return err
		}

		// Azure requires block IDs in base64, and all of the same length.
		blockID := base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%s%07d", uploadID, i))
		options := &blockblob.StageBlockOptions{TransactionalValidation: blob.TransferValidationTypeMD5(sum)}

		if _, err := target.StageBlock(ctx, blockID, streaming.NopCloser(part), options); err != nil {
			return azureError(err)
		}

		blockIDs = append(blockIDs, blockID)
	}

	_, err := target.CommitBlockList(ctx, blockIDs, nil)

	return azureError(err)
}
