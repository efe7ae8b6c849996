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
	objects, err := c.listWith(ctx, prefix, container.ListBlobsInclude{Tags: true, ImmutabilityPolicy: true})
	if isDenied(err) {
		// Reading tags takes a right of its own, and accounts with a hierarchical namespace have none.
		return c.listWith(ctx, prefix, container.ListBlobsInclude{})
	}

	return objects, err
}

func (c azureContainer) listWith(
	ctx context.Context, prefix string, include container.ListBlobsInclude,
) (objects []store.Object, err error) {
	for pages := c.client.NewListBlobsFlatPager(&container.ListBlobsFlatOptions{
		Prefix:     &prefix,
		Include:    include,
		MaxResults: c.pageSize,
	}); pages.More(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, azureError(err)
		}
		if page.Segment == nil {
			return nil, errGarbled
		}

		for _, item := range page.Segment.BlobItems {
			if item.Name == nil || item.Properties == nil || item.Properties.ContentLength == nil {
				return nil, errGarbled
			}

			objects = append(objects, azureObject(item))
		}
	}

	return objects, nil
}

func azureObject(item *container.BlobItem) store.Object {
	object := store.Object{Key: *item.Name, Size: *item.Properties.ContentLength}
	if until := item.Properties.ImmutabilityPolicyExpiresOn; until != nil {
		object.LockedUntil = *until
	}

	if item.BlobTags != nil {
		for _, tag := range item.BlobTags.BlobTagSet {
			object.Excluded = object.Excluded || tag.Key != nil && tag.Value != nil && excludes(*tag.Key, *tag.Value)
		}
	}

	return object
}

func (c azureContainer) open(ctx context.Context, name string) (io.ReadCloser, error) {
	answer, err := c.client.NewBlobClient(name).DownloadStream(ctx, nil)
	if err != nil {
		return nil, azureError(err)
	}

	return answer.Body, nil
}

func (c azureContainer) remove(ctx context.Context, name string) error {
	_, err := c.client.NewBlobClient(name).Delete(ctx, nil)
	return azureError(err)
}

// put has no call with which to abandon blocks. Azure never lists them, and drops them after a week.
func (c azureContainer) put(ctx context.Context, name string, content *io.SectionReader) error {
	target := c.client.NewBlockBlobClient(name)
	parts := split(content)
	upload := rand.Text()
	var blocks []string
	for i, part := range parts {
		sum, err := digest(part)
		if err != nil {
			return err
		}

		body := streaming.NopCloser(part)
		check := blob.TransferValidationTypeMD5(sum)
		if len(parts) == 1 {
			_, err := target.Upload(ctx, body, &blockblob.UploadOptions{TransactionalValidation: check})
			return azureError(err)
		}

		// The random part keeps two uploads of one name from mixing their blocks.
		blocks = append(blocks, base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%s%07d", upload, i)))
		if _, err := target.StageBlock(ctx, blocks[i], body, &blockblob.StageBlockOptions{TransactionalValidation: check}); err != nil {
			return azureError(err)
		}
	}

	_, err := target.CommitBlockList(ctx, blocks, nil)

	return azureError(err)
}
