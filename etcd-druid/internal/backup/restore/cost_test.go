package restore_test

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

const mebibyte = 1 << 20

// The real program restores a 100 MB snapshot and 100,000 revisions. QUARTET_BENCH_SCALE multiplies both.
func TestRestoreCost(t *testing.T) {
	if os.Getenv("QUARTET_BENCH") == "" {
		t.Skip("run make bench")
	}

	g := NewWithT(t)
	scale, err := strconv.Atoi(cmp.Or(os.Getenv("QUARTET_BENCH_SCALE"), "1"))
	g.Expect(err).NotTo(HaveOccurred())

	program := os.Getenv("QUARTET_AGENT_PROGRAM")
	if program == "" {
		program = filepath.Join(t.TempDir(), "etcd-agent")
		output, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../../../cmd/etcd-agent").CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), "%s", output)
	}

	s := backupdata.NewStore(t, t.TempDir())
	last := writeLargeStore(t, s, scale)

	var ratios []float64
	for round := range max(1, 5/scale) {
		floor, packed, raw := measureFloor(t, s)
		cost := measureRestore(t, program, s, last)
		ratios = append(ratios, cost.wall.Seconds()/floor.wall.Seconds())

		t.Logf(
			"round %d, %d MB packed, %d MB raw: floor %.2f s (CPU %.2f s), restore %.2f s (CPU %.2f s), "+
				"peak RSS %d MiB, of it not mapped from files %d MiB",
			round+1, packed/1e6, raw/1e6, floor.wall.Seconds(), floor.cpu.Seconds(), cost.wall.Seconds(), cost.cpu.Seconds(), cost.rss/mebibyte, cost.own/mebibyte)

		g.Expect(cost.own).To(BeNumerically("<=", 96*mebibyte))

		if scale == 1 {
			g.Expect(cost.rss).To(BeNumerically("<=", 256*mebibyte))
		}
	}

	slices.Sort(ratios)
	median := ratios[len(ratios)/2]
	t.Logf("a restore takes %.2f times the floor (median; from %.2f to %.2f)", median, ratios[0], ratios[len(ratios)-1])
	g.Expect(median).To(BeNumerically("<=", 2))
}

type cost struct {
	wall, cpu time.Duration
	rss, own  int64
}

// measureFloor unpacks, hashes and writes the same bytes on one thread, and syncs once.
func measureFloor(t *testing.T, s backupdata.Store) (_ cost, packed, raw int64) {
	g := NewWithT(t)
	objects, err := s.List(t.Context(), "v2/")
	g.Expect(err).NotTo(HaveOccurred())
	out, err := os.Create(filepath.Join(t.TempDir(), "floor"))
	g.Expect(err).NotTo(HaveOccurred())
	defer os.Remove(out.Name())
	defer out.Close()

	began := time.Now()
	cpuBefore := ownCPU(t)

	for _, object := range objects {
		in, err := os.Open(s.Path(object.Key))
		g.Expect(err).NotTo(HaveOccurred())
		unpacked, err := gzip.NewReader(bufio.NewReaderSize(in, 128<<10))
		g.Expect(err).NotTo(HaveOccurred())
		blocks := bufio.NewWriterSize(io.MultiWriter(sha256.New(), out), 128<<10)
		n, err := io.Copy(blocks, unpacked)
		g.Expect(cmp.Or(err, blocks.Flush(), in.Close())).To(Succeed())
		packed = packed + object.Size
		raw = raw + n
	}

	g.Expect(out.Sync()).To(Succeed())

	return cost{wall: time.Since(began), cpu: ownCPU(t) - cpuBefore}, packed, raw
}

func ownCPU(t *testing.T) time.Duration {
	var usage syscall.Rusage
	NewWithT(t).Expect(syscall.Getrusage(syscall.RUSAGE_SELF, &usage)).To(Succeed())

	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

var anonymousMemory = regexp.MustCompile(`RssAnon:\s*(\d+) kB`)

func measureRestore(t *testing.T, program string, s backupdata.Store, last int64) (c cost) {
	g := NewWithT(t)
	dataDir := filepath.Join(t.TempDir(), "data")
	defer os.RemoveAll(dataDir)

	var output strings.Builder
	command := exec.Command(program, "restore", "--store", "file://"+s.Dir, "--data-dir", dataDir)
	command.Stdout = &output
	command.Stderr = &output

	began := time.Now()
	ended := make(chan error)
	g.Expect(command.Start()).To(Succeed())
	go func() { ended <- command.Wait() }()

	for c.wall == 0 {
		select {
		case err := <-ended:
			c.wall = time.Since(began)
			g.Expect(err).NotTo(HaveOccurred(), output.String())
		case <-time.After(20 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
			if match := anonymousMemory.FindSubmatch(status); match != nil {
				kibibytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
				c.own = max(c.own, kibibytes<<10)
			}
		}
	}

	c.cpu = command.ProcessState.UserTime() + command.ProcessState.SystemTime()

	// Linux counts this test's own peak for its child, so the figure can only be too high.
	c.rss = command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
	g.Expect(restore.Revision(filepath.Join(dataDir, "member", "snap", "db"))).To(Equal(last + 1e9))

	return c
}
