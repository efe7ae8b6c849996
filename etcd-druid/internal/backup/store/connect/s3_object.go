package connect

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

func (b *s3Bucket) open(ctx context.Context, name string) (io.ReadCloser, error) {
	history, err := b.historyOf(ctx, name)
	if err != nil {
		return nil, err
	}

	request := s3.GetObjectInput{
		Bucket:               b.name,
		Key:                  &name,
		SSECustomerAlgorithm: b.algorithm,
		SSECustomerKey:       b.key,
		SSECustomerKeyMD5:    b.keyDigest,
	}

	// Naming a version takes a right of its own, so it is done only when it matters.
	if history != nil && len(history.versions)+len(history.markers) > 1 {
		request.VersionId = history.oldest().VersionId
	}

	answer, err := b.client.GetObject(ctx, &request)
	if err != nil {
		return nil, s3Error(err)
	}

	return answer.Body, nil
}

func (b *s3Bucket) remove(ctx context.Context, name string) error {
	history, err := b.historyOf(ctx, name)
	if err != nil {
		return err
	}
	if history == nil {
		return b.removeVersion(ctx, name, nil)
	}

	// In this order, a removal that stops half-way changes neither what is read nor whether it is excluded.
	var ids []*string
	for _, version := range slices.Backward(history.versions) {
		ids = append(ids, version.VersionId)
	}

	for _, marker := range history.markers {
		ids = append(ids, marker.VersionId)
	}

	for _, id := range ids {
		err := b.removeVersion(ctx, name, id)
		if isDenied(err) && len(ids) == 1 && aws.ToString(id) == "null" {
			// The bucket may never have had versions, and the account no right to name one.
			return b.removeVersion(ctx, name, nil)
		}

		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}

	return nil
}

func (b *s3Bucket) removeVersion(ctx context.Context, name string, version *string) error {
	_, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: b.name, Key: &name, VersionId: version})
	if err = s3Error(err); isDenied(err) && b.isLocked(ctx, name, version) {
		return store.ErrLocked
	}

	return err
}

// isLocked tells a lock from a missing right, for which many stores have the same answer.
func (b *s3Bucket) isLocked(ctx context.Context, name string, version *string) bool {
	head, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{
		Bucket:               b.name,
		Key:                  &name,
		VersionId:            version,
		SSECustomerAlgorithm: b.algorithm,
		SSECustomerKey:       b.key,
		SSECustomerKeyMD5:    b.keyDigest,
	})

	return err == nil && (head.ObjectLockLegalHoldStatus == types.ObjectLockLegalHoldStatusOn || aws.ToTime(head.ObjectLockRetainUntilDate).After(time.Now()))
}

func (b *s3Bucket) put(ctx context.Context, name string, content *io.SectionReader) error {
	if parts := split(content); len(parts) > 1 {
		return b.putParts(ctx, name, parts)
	}

	sum, err := digestText(content)
	if err != nil {
		return err
	}

	_, err = b.client.PutObject(ctx, &s3.PutObjectInput{
		Bucket:               b.name,
		Key:                  &name,
		Body:                 fromStart(content),
		ContentLength:        new(content.Size()),
		ContentMD5:           &sum,
		SSECustomerAlgorithm: b.algorithm,
		SSECustomerKey:       b.key,
		SSECustomerKeyMD5:    b.keyDigest,
	})

	return s3Error(err)
}

func (b *s3Bucket) putParts(ctx context.Context, name string, parts []*io.SectionReader) (err error) {
	upload, err := b.client.CreateMultipartUpload(ctx, &s3.CreateMultipartUploadInput{
		Bucket:               b.name,
		Key:                  &name,
		SSECustomerAlgorithm: b.algorithm,
		SSECustomerKey:       b.key,
		SSECustomerKeyMD5:    b.keyDigest,
	})
	if err != nil {
		return s3Error(err)
	}
	defer func() {
		if err != nil {
			ctx, cancel := forCleanup(ctx)
			defer cancel()

			// Parts that stay behind are never listed. They only cost money, until a lifecycle rule removes them.
			_, _ = b.client.AbortMultipartUpload(ctx, &s3.AbortMultipartUploadInput{
				Bucket:   b.name,
				Key:      &name,
				UploadId: upload.UploadId,
			})
		}
	}()

	var sent types.CompletedMultipartUpload
	for i, part := range parts {
		sum, err := digestText(part)
		if err != nil {
			return err
		}

		number := new(int32(i + 1))
		answer, err := b.client.UploadPart(ctx, &s3.UploadPartInput{
			Bucket:               b.name,
			Key:                  &name,
			UploadId:             upload.UploadId,
			PartNumber:           number,
			Body:                 part,
			ContentLength:        new(part.Size()),
			ContentMD5:           &sum,
			SSECustomerAlgorithm: b.algorithm,
			SSECustomerKey:       b.key,
			SSECustomerKeyMD5:    b.keyDigest,
		})
		if err != nil {
			return s3Error(err)
		}

		sent.Parts = append(sent.Parts, types.CompletedPart{PartNumber: number, ETag: answer.ETag})
	}

	_, err = b.client.CompleteMultipartUpload(ctx, &s3.CompleteMultipartUploadInput{
		Bucket:               b.name,
		Key:                  &name,
		UploadId:             upload.UploadId,
		MultipartUpload:      &sent,
		SSECustomerAlgorithm: b.algorithm,
		SSECustomerKey:       b.key,
		SSECustomerKeyMD5:    b.keyDigest,
	})

	return s3Error(err)
}
