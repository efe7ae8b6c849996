package connect

import (
	"context"
	"crypto/md5"
	"encoding/base64"
	"io"
	"time"
)

const (
	// partSize is what a failed request sends again. Parts are streamed, so it costs no memory.
	partSize = 16 << 20
	// mostParts is S3's limit, and the lowest.
	mostParts = 10_000
	// cleanupTime is what abandoning an upload may add to a failure.
	cleanupTime = 5 * time.Second
)

// split returns at least one part. Each but the last is a multiple of partSize.
func split(content *io.SectionReader) (parts []*io.SectionReader) {
	size := (content.Size()/(partSize*mostParts) + 1) * partSize
	for offset := int64(0); offset == 0 || offset < content.Size(); offset += size {
		parts = append(parts, io.NewSectionReader(content, offset, min(size, content.Size()-offset)))
	}

	return parts
}

// digest is the MD5 by which every provider checks an upload. Buckets with object lock demand it.
func digest(content *io.SectionReader) ([]byte, error) {
	hash := md5.New()
	read, err := io.Copy(hash, fromStart(content))
	if err != nil {
		return nil, plainf("reading what is to be stored: %v", err)
	}
	if read != content.Size() {
		return nil, plainf("what is to be stored is shorter than it was said to be")
	}

	return hash.Sum(nil), nil
}

func digestText(content *io.SectionReader) (string, error) {
	sum, err := digest(content)
	return base64.StdEncoding.EncodeToString(sum), err
}

func fromStart(content *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(content, 0, content.Size())
}

// forCleanup outlasts a cancellation, which is one reason to clean up.
func forCleanup(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
}
