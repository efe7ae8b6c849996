package connect

import (
	"context"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// abortTimeout limits how long aborting a multipart upload may delay the report of its failure.
const abortTimeout = 5 * time.Second

func (b *s3Bucket) put(ctx context.Context, name string, content *io.SectionReader) error {
	parts := splitIntoParts(content)
	if len(parts) > 1 {
		return b.putMultipart(ctx, name, parts)
	}

	sum, err := contentMD5(content)
	if err != nil {
		return err
	}

	_, err = b.client.PutObject(ctx, &s3.PutObjectInput{
		Bucket:               b.name,
		Key:                  &name,
		Body:                 fromStart(content),
		ContentLength:        new(content.Size()),
		ContentMD5:           &sum,
		SSECustomerAlgorithm: b.sse.algorithm,
		SSECustomerKey:       b.sse.key,
		SSECustomerKeyMD5:    b.sse.keyMD5,
	})

	return s3Error(err)
}

func (b *s3Bucket) putMultipart(ctx context.Context, name string, parts []*io.SectionReader) error {
	upload, err := b.client.CreateMultipartUpload(ctx, &s3.CreateMultipartUploadInput{
		Bucket:               b.name,
		Key:                  &name,
		SSECustomerAlgorithm: b.sse.algorithm,
		SSECustomerKey:       b.sse.key,
		SSECustomerKeyMD5:    b.sse.keyMD5,
	})
	if err != nil {
		return s3Error(err)
	}

	if err := b.uploadPartsAndComplete(ctx, name, upload.UploadId, parts); err != nil {
		b.abortUpload(ctx, name, upload.UploadId)
		return err
	}

	return nil
}

func (b *s3Bucket) uploadPartsAndComplete(
	ctx context.Context, name string, uploadID *string, parts []*io.SectionReader,
) error {
	var uploaded []types.CompletedPart

	for i, part := range parts {
		sum, err := contentMD5(part)
		if err != nil {
			return err
		}

		// S3 numbers parts from 1.
		number := int32(i + 1)

		response, err := b.client.UploadPart(ctx, &s3.UploadPartInput{
			Bucket:               b.name,
			Key:                  &name,
			UploadId:             uploadID,
			PartNumber:           &number,
			Body:                 part,
			ContentLength:        new(part.Size()),
			ContentMD5:           &sum,
			SSECustomerAlgorithm: b.sse.algorithm,
			SSECustomerKey:       b.sse.key,
			SSECustomerKeyMD5:    b.sse.keyMD5,
		})
		if err != nil {
			return s3Error(err)
		}

		uploaded = append(uploaded, types.CompletedPart{PartNumber: &number, ETag: response.ETag})
	}

	_, err := b.client.CompleteMultipartUpload(ctx, &s3.CompleteMultipartUploadInput{
		Bucket:               b.name,
		Key:                  &name,
		UploadId:             uploadID,
		MultipartUpload:      &types.CompletedMultipartUpload{Parts: uploaded},
		SSECustomerAlgorithm: b.sse.algorithm,
		SSECustomerKey:       b.sse.key,
		SSECustomerKeyMD5:    b.sse.keyMD5,
	})

	return s3Error(err)
}

// abortUpload deletes the parts of a failed upload. It ignores an error, because parts that remain are never
// listed. They only cost money, until a lifecycle rule removes them.
func (b *s3Bucket) abortUpload(ctx context.Context, name string, uploadID *string) {
	// The upload may have failed because ctx was cancelled.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abortTimeout)
	defer cancel()

	_, _ = b.client.AbortMultipartUpload(ctx, &s3.AbortMultipartUploadInput{
		Bucket:   b.name,
		Key:      &name,
		UploadId: uploadID,
	})
}
