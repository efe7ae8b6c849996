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

// largeEnv sets the size of the large upload, in MiB. The servers need that much room.
const largeEnv = "QUARTET_LARGE_UPLOAD"

// gauge is endless zeros. It notes how much of the heap is in use while they are read.
type gauge struct {
	last time.Time
	peak uint64
}

func (g *gauge) ReadAt(p []byte, _ int64) (int, error) {
	if time.Since(g.last) > 100*time.Millisecond {
		g.peak = max(g.peak, liveHeap())
		g.last = time.Now()
	}

	clear(p)

	return len(p), nil
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)

	return stats.HeapAlloc
}

// largeUpload must not run beside another test, whose memory it would count.
func largeUpload(t *testing.T, s objectstore.Server) {
	g := NewWithT(t)
	bucket := s.Open(t)

	size := int64(40 << 20)
	if mebibytes, err := strconv.ParseInt(os.Getenv(largeEnv), 10, 64); err == nil {
		size = mebibytes << 20
	}

	before := liveHeap()
	zeros := &gauge{peak: before}
	g.Expect(bucket.Put(t.Context(), "large", io.NewSectionReader(zeros, 0, size))).To(Succeed())
	g.Expect(bucket.List(t.Context(), "")).To(ContainElement(HaveField("Size", size)))
	t.Logf("%d MiB took %d KiB of heap", size>>20, (zeros.peak-before)>>10)
	g.Expect(zeros.peak - before).To(BeNumerically("<", 4<<20))
}
