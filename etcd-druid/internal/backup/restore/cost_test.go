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

const (
	kibibyte = 1 << 10
	mebibyte = 1 << 20
	megabyte = 1e6
)

// TestRestoreCost runs the real program on a 100 MB snapshot and 100,000 revisions. QUARTET_BENCH_SCALE multiplies
// both. It compares the time with the floor: the least that any restore must do with the same bytes.
func TestRestoreCost(t *testing.T) {
	if os.Getenv("QUARTET_BENCH") == "" {
		t.Skip("run make bench")
	}

	g := NewWithT(t)

	scale, err := strconv.Atoi(cmp.Or(os.Getenv("QUARTET_BENCH_SCALE"), "1"))
	g.Expect(err).NotTo(HaveOccurred())

	program := agentProgram(t)
	bucket := backupdata.NewStore(t, t.TempDir())
	lastRevision := writeLargeStore(t, bucket, scale)
	rounds := max(1, 5/scale)

	var ratios []float64

	for round := range rounds {
		floor := measureFloor(t, bucket)
		cost := measureRestore(t, program, bucket, lastRevision)
		ratios = append(ratios, cost.wall.Seconds()/floor.wall.Seconds())

		t.Logf(
			"round %d, %d MB packed, %d MB raw: floor %.2f s (CPU %.2f s), restore %.2f s (CPU %.2f s), "+
				"peak RSS %d MiB, of it not mapped from files %d MiB",
			round+1, floor.compressedBytes/megabyte, floor.rawBytes/megabyte,
			floor.wall.Seconds(), floor.cpu.Seconds(),
			cost.wall.Seconds(), cost.cpu.Seconds(),
			cost.peakRSS/mebibyte, cost.peakAnonymous/mebibyte)

		g.Expect(cost.peakAnonymous).To(BeNumerically("<=", 96*mebibyte))

		// The RSS includes the mapped database, so it grows with the scale.
		if scale == 1 {
			g.Expect(cost.peakRSS).To(BeNumerically("<=", 256*mebibyte))
		}
	}

	slices.Sort(ratios)
	median := ratios[len(ratios)/2]

	t.Logf("a restore takes %.2f times the floor (median; from %.2f to %.2f)",
		median, slices.Min(ratios), slices.Max(ratios))
	g.Expect(median).To(BeNumerically("<=", 2))
}

// agentProgram returns the path of etcd-agent. It builds the program unless the environment names one.
func agentProgram(t *testing.T) string {
	if program := os.Getenv("QUARTET_AGENT_PROGRAM"); program != "" {
		return program
	}

	program := filepath.Join(t.TempDir(), "etcd-agent")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../../../cmd/etcd-agent")

	output, err := build.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", output)

	return program
}

type floorCost struct {
	wall            time.Duration
	cpu             time.Duration
	compressedBytes int64
	rawBytes        int64
}

// measureFloor decompresses, hashes and writes every file of the store on one thread, and syncs once.
func measureFloor(t *testing.T, bucket backupdata.Store) floorCost {
	g := NewWithT(t)

	objects, err := bucket.List(t.Context(), "v2/")
	g.Expect(err).NotTo(HaveOccurred())

	out, err := os.Create(filepath.Join(t.TempDir(), "floor"))
	g.Expect(err).NotTo(HaveOccurred())

	defer os.Remove(out.Name())
	defer out.Close()

	var floor floorCost

	began := time.Now()
	cpuBefore := processCPU(t)

	for _, object := range objects {
		floor.compressedBytes += object.Size
		floor.rawBytes += decompressAndHash(g, bucket.Path(object.Key), out)
	}

	g.Expect(out.Sync()).To(Succeed())

	floor.wall = time.Since(began)
	floor.cpu = processCPU(t) - cpuBefore

	return floor
}

// decompressAndHash returns the number of bytes that it wrote to out.
func decompressAndHash(g *WithT, path string, out io.Writer) int64 {
	const bufferSize = 128 * kibibyte

	in, err := os.Open(path)
	g.Expect(err).NotTo(HaveOccurred())

	decompressed, err := gzip.NewReader(bufio.NewReaderSize(in, bufferSize))
	g.Expect(err).NotTo(HaveOccurred())

	buffered := bufio.NewWriterSize(io.MultiWriter(sha256.New(), out), bufferSize)

	written, err := io.Copy(buffered, decompressed)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(buffered.Flush()).To(Succeed())
	g.Expect(in.Close()).To(Succeed())

	return written
}

// processCPU returns the processor time that this test's process has used.
func processCPU(t *testing.T) time.Duration {
	var usage syscall.Rusage
	NewWithT(t).Expect(syscall.Getrusage(syscall.RUSAGE_SELF, &usage)).To(Succeed())

	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

type restoreCost struct {
	wall    time.Duration
	cpu     time.Duration
	peakRSS int64
	// peakAnonymous is the part of the RSS that is not mapped from files.
	peakAnonymous int64
}

func measureRestore(t *testing.T, program string, bucket backupdata.Store, lastRevision int64) restoreCost {
	// The command raises the revision by this much.
	const revisionBump = 1e9

	g := NewWithT(t)

	dataDir := filepath.Join(t.TempDir(), "data")
	defer os.RemoveAll(dataDir)

	var output strings.Builder

	command := exec.Command(program, "restore", "--store", "file://"+bucket.Dir, "--data-dir", dataDir)
	command.Stdout = &output
	command.Stderr = &output

	began := time.Now()
	g.Expect(command.Start()).To(Succeed())

	peakAnonymous, err := waitAndSampleMemory(command)
	wall := time.Since(began)

	g.Expect(err).NotTo(HaveOccurred(), output.String())

	database := filepath.Join(dataDir, "member", "snap", "db")
	g.Expect(restore.Revision(database)).To(Equal(lastRevision + revisionBump))

	// Linux includes this test's own peak in that of its child, so the RSS can only be too high.
	usage := command.ProcessState.SysUsage().(*syscall.Rusage)

	return restoreCost{
		wall:          wall,
		cpu:           command.ProcessState.UserTime() + command.ProcessState.SystemTime(),
		peakRSS:       usage.Maxrss * kibibyte,
		peakAnonymous: peakAnonymous,
	}
}

// waitAndSampleMemory waits for a command to end, and returns the peak of its anonymous memory.
func waitAndSampleMemory(command *exec.Cmd) (int64, error) {
	ended := make(chan error)
	go func() { ended <- command.Wait() }()

	var peak int64

	for {
		select {
		case err := <-ended:
			return peak, err
		case <-time.After(20 * time.Millisecond):
			peak = max(peak, anonymousMemory(command.Process.Pid))
		}
	}
}

var anonymousMemoryPattern = regexp.MustCompile(`RssAnon:\s*(\d+) kB`)

// anonymousMemory returns the bytes of a process's RSS that are not mapped from files, or zero if it has ended.
func anonymousMemory(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))

	match := anonymousMemoryPattern.FindSubmatch(status)
	if match == nil {
		return 0
	}

	kibibytes, _ := strconv.ParseInt(string(match[1]), 10, 64)

	return kibibytes * kibibyte
}
