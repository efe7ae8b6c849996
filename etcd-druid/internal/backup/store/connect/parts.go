package connect

import (
	"crypto/md5"
	"encoding/base64"
	"io"
)

const (
	// partSize is how much is sent again after a failed request. Parts are streamed, so they take no memory.
	partSize = 16 << 20
	// maxParts is S3's limit on the parts of one upload, which is the lowest of any provider.
	maxParts = 10_000
)

// splitIntoParts returns at least one part, and at most maxParts. The size of each but the last is a multiple
// of partSize.
func splitIntoParts(content *io.SectionReader) []*io.SectionReader {
	total := content.Size()
	multiple := total/(partSize*maxParts) + 1
	size := multiple * partSize

	// Even empty content has a first part.
	parts := []*io.SectionReader{io.NewSectionReader(content, 0, min(size, total))}

	for offset := size; offset < total; offset += size {
		length := min(size, total-offset)
		parts = append(parts, io.NewSectionReader(content, offset, length))
	}

	return parts
}

// md5Sum returns the MD5 sum with which every provider verifies an upload. A bucket with object lock requires it.
func md5Sum(content *io.SectionReader) ([]byte, error) {
	hash := md5.New()

	length, err := io.Copy(hash, fromStart(content))
	if err != nil {
		return nil, safeErrorf("reading the content to upload: %v", err)
	}

	if length != content.Size() {
		return nil, safeErrorf("the content to upload is shorter than its declared size")
	}

	return hash.Sum(nil), nil
}

// contentMD5 returns the value of the header Content-MD5.
func contentMD5(content *io.SectionReader) (string, error) {
	sum, err := md5Sum(content)
	if err != nil {
		return "", err
	}

	return base64.StdEncoding.EncodeToString(sum), nil
}

// fromStart returns a new reader of the whole content. It does not move the position of content itself.
func fromStart(content *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(content, 0, content.Size())
}
