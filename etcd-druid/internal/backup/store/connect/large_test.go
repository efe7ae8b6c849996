package connect_test

import (
	"io"
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

const (
	// largeUploadEnv sets the size of the large upload, in MiB. The servers need that much space.
	largeUploadEnv = "QUARTET_LARGE_UPLOAD"

	kibibyte = 1 << 10
	mebibyte = 1 << 20
)

// heapSampler is an endless source of zeros. While it is being read, it records the peak size of the heap.
type heapSampler struct {
	lastSample time.Time
	peak       uint64
}

func (h *heapSampler) ReadAt(p []byte, _ int64) (int, error) {
	if time.Since(h.lastSample) > 100*time.Millisecond {
		h.peak = max(h.peak, liveHeap())
		h.lastSample = time.Now()
	}

	clear(p)

	return len(p), nil
}

func liveHeap() uint64 {
	runtime.GC()

	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)

	return stats.HeapAlloc
}

// largeUpload checks that an upload is streamed. It must run alone, or it would count another test's memory.
func largeUpload(t *testing.T, server objectstore.Server) {
	g := NewWithT(t)
	bucket := server.Open(t)

	size := int64(40 * mebibyte)
	if mebibytes, err := strconv.ParseInt(os.Getenv(largeUploadEnv), 10, 64); err == nil {
		size = mebibytes * mebibyte
	}

	heapBefore := liveHeap()
	sampler := &heapSampler{peak: heapBefore}

	g.Expect(bucket.Put(t.Context(), "large", io.NewSectionReader(sampler, 0, size))).To(Succeed())
	g.Expect(bucket.List(t.Context(), "")).To(ContainElement(HaveField("Size", size)))

	growth := sampler.peak - heapBefore
	t.Logf("%d MiB took %d KiB of heap", size/mebibyte, growth/kibibyte)
	g.Expect(growth).To(BeNumerically("<", 4*mebibyte))
}
