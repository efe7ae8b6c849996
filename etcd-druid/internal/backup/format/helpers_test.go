package format_test

import (
	"bytes"
	"context"
	"io"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// fixedBucket is a bucket in which every key has the same content.
type fixedBucket struct {
	store.Bucket
	content []byte
}

func (b fixedBucket) Open(context.Context, string) (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(b.content)), nil
}

func listCatalog(t *testing.T, bucket store.Bucket) format.Catalog {
	t.Helper()

	catalog, err := format.List(t.Context(), bucket)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return catalog
}
