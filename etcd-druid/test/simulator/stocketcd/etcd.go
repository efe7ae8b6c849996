package stocketcd

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
)

const (
	clientPort = "21379"
	peerPort   = "21380"

	maxResponseSize = 1 << 30
	reconnectDelay  = 20 * time.Millisecond
	// logTailSize is how much of etcd's log a failed test prints.
	logTailSize = 5000
)

// Etcd is one etcd process, and the clients for it.
type Etcd struct {
	pb.KVClient
	pb.WatchClient
	pb.LeaseClient
	pb.ClusterClient
	pb.MaintenanceClient
	pb.AuthClient

	PeerURL   string
	ClientURL string

	t       *testing.T
	program string
	// process is nil while etcd is not running.
	process *exec.Cmd
}

// NewEtcd reserves an address for an etcd, and does not start it. It skips the test if that version is not
// installed.
func NewEtcd(t *testing.T, version string) *Etcd {
	t.Helper()

	cluster := agentpods.NewCluster(t, version)
	host := cluster.Subnet + "1"
	connection := connect(t, host+":"+clientPort)

	return &Etcd{
		KVClient:          pb.NewKVClient(connection),
		WatchClient:       pb.NewWatchClient(connection),
		LeaseClient:       pb.NewLeaseClient(connection),
		ClusterClient:     pb.NewClusterClient(connection),
		MaintenanceClient: pb.NewMaintenanceClient(connection),
		AuthClient:        pb.NewAuthClient(connection),
		PeerURL:           "http://" + host + ":" + peerPort,
		ClientURL:         "http://" + host + ":" + clientPort,
		t:                 t,
		program:           cluster.Etcd,
	}
}

// connect returns a connection that reconnects quickly, so that a test does not wait after it starts etcd.
func connect(t *testing.T, address string) *grpc.ClientConn {
	t.Helper()

	connection, err := grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxResponseSize)),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: reconnectDelay, MaxDelay: reconnectDelay},
			MinConnectTimeout: time.Minute,
		}),
	)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	t.Cleanup(func() { _ = connection.Close() })

	return connection
}

// Start runs etcd on a data directory, waits until it serves requests, and returns e. Apart from the given flags,
// it sets only the addresses and a short election timeout.
func (e *Etcd) Start(dataDir string, flags ...string) *Etcd {
	e.t.Helper()
	g := agentpods.Patient(e.t)

	log, err := os.Create(filepath.Join(e.t.TempDir(), "log"))
	g.Expect(err).NotTo(HaveOccurred())
	defer log.Close()

	// The caller's flags come last, so they override these.
	defaultFlags := []string{
		"--data-dir", dataDir,
		"--listen-peer-urls", e.PeerURL,
		"--heartbeat-interval=20",
		"--election-timeout=500",
		"--listen-client-urls", e.ClientURL,
		"--advertise-client-urls", e.ClientURL,
	}

	e.process = exec.Command(e.program, slices.Concat(defaultFlags, flags)...)
	e.process.Stdout = log
	e.process.Stderr = log
	g.Expect(e.process.Start()).To(Succeed())

	e.t.Cleanup(func() {
		e.Kill()

		if e.t.Failed() {
			e.printLogTail(log.Name())
		}
	})

	// A serializable read is one of the few calls that a learner serves. With authentication on, its refusal
	// also shows that etcd is ready.
	read := func() error {
		_, err := e.Range(e.t.Context(), &pb.RangeRequest{Key: firstKey, Serializable: true})
		return err
	}
	g.Eventually(read).Should(Or(Succeed(), MatchError(ContainSubstring("user name is empty"))))

	return e
}

func (e *Etcd) printLogTail(path string) {
	text, _ := os.ReadFile(path)
	start := max(0, len(text)-logTailSize)

	e.t.Logf("the log of etcd ends:\n%s", text[start:])
}

// StartNewCluster starts etcd as the only member of a new cluster, and returns e.
func (e *Etcd) StartNewCluster(dataDir string, flags ...string) *Etcd {
	e.t.Helper()

	clusterFlags := []string{
		"--initial-advertise-peer-urls", e.PeerURL,
		"--initial-cluster", "default=" + e.PeerURL,
	}

	return e.Start(dataDir, slices.Concat(flags, clusterFlags)...)
}

// Stop shuts etcd down cleanly, so that it commits its database first.
func (e *Etcd) Stop() {
	e.signalAndWait(syscall.SIGTERM)
}

// Kill ends etcd at once.
func (e *Etcd) Kill() {
	e.signalAndWait(syscall.SIGKILL)
}

func (e *Etcd) signalAndWait(signal os.Signal) {
	if e.process == nil {
		return
	}

	_ = e.process.Process.Signal(signal)
	_ = e.process.Wait()
	e.process = nil
}

// Call repeats a gRPC request until it succeeds, and returns the response.
func Call[Request, Response any](
	ctx context.Context,
	t *testing.T,
	method func(context.Context, Request, ...grpc.CallOption) (Response, error),
	request Request,
) Response {
	t.Helper()

	var response Response

	attempt := func() error {
		var err error
		response, err = method(ctx, request)

		return err
	}
	agentpods.Patient(t).Eventually(attempt).Should(Succeed())

	return response
}
