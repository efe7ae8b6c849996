// Package stocketcd runs stock etcd as the source of a backup, or on what was restored, for tests only.
package stocketcd

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

// Etcd is a stock etcd on a loopback address of its own.
type Etcd struct {
	pb.KVClient
	pb.WatchClient
	pb.LeaseClient
	pb.ClusterClient
	pb.MaintenanceClient
	pb.AuthClient
	PeerURL string

	t       *testing.T
	program string
	address string
	process *exec.Cmd
}

// NewEtcd does not start it, and skips the test if that version is not installed.
func NewEtcd(t *testing.T, version string) *Etcd {
	t.Helper()
	cluster := agentpods.NewCluster(t, version)
	address := cluster.Subnet + "1:21379"
	c, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(1<<30)),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 20 * time.Millisecond, MaxDelay: 20 * time.Millisecond},
			MinConnectTimeout: time.Minute,
		}))

	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = c.Close() })

	return &Etcd{
		KVClient:          pb.NewKVClient(c),
		WatchClient:       pb.NewWatchClient(c),
		LeaseClient:       pb.NewLeaseClient(c),
		ClusterClient:     pb.NewClusterClient(c),
		MaintenanceClient: pb.NewMaintenanceClient(c),
		AuthClient:        pb.NewAuthClient(c),
		PeerURL:           "http://" + cluster.Subnet + "1:21380",
		t:                 t,
		program:           cluster.Etcd,
		address:           address,
	}
}

// Start returns once etcd has a leader. It is given only addresses, quick elections, and the flags.
func (e *Etcd) Start(dataDir string, flags ...string) *Etcd {
	e.t.Helper()
	g := agentpods.Patient(e.t)
	log, err := os.Create(filepath.Join(e.t.TempDir(), "log"))
	g.Expect(err).NotTo(HaveOccurred())
	defer log.Close()

	e.process = exec.Command(e.program, append([]string{
		"--data-dir", dataDir, "--listen-peer-urls", e.PeerURL, "--heartbeat-interval=20", "--election-timeout=500",
		"--listen-client-urls", "http://" + e.address, "--advertise-client-urls", "http://" + e.address,
	}, flags...)...)

	e.process.Stdout = log
	e.process.Stderr = log
	g.Expect(e.process.Start()).To(Succeed())

	e.t.Cleanup(func() {
		e.Kill()

		if text, _ := os.ReadFile(log.Name()); e.t.Failed() {
			e.t.Logf("the log of etcd ends:\n%s", text[max(0, len(text)-5000):])
		}
	})

	// Unlike most calls, a serializable read is open to a learner, and is refused by name under auth.
	g.Eventually(func() error {
		_, err := e.Range(e.t.Context(), &pb.RangeRequest{Key: []byte{0}, Serializable: true})
		return err
	}).Should(Or(Succeed(), MatchError(ContainSubstring("user name is empty"))))

	return e
}

// Found starts a new cluster.
func (e *Etcd) Found(dataDir string, flags ...string) *Etcd {
	e.t.Helper()
	return e.Start(dataDir, append(flags, "--initial-advertise-peer-urls", e.PeerURL, "--initial-cluster", "default="+e.PeerURL)...)
}

// Stop lets etcd commit its database first.
func (e *Etcd) Stop() { e.signal(syscall.SIGTERM) }
func (e *Etcd) Kill() { e.signal(syscall.SIGKILL) }

func (e *Etcd) signal(signal os.Signal) {
	if e.process != nil {
		_ = e.process.Process.Signal(signal)
		_ = e.process.Wait()
		e.process = nil
	}
}

// Call repeats a request until it succeeds.
func Call[Q, A any](
	ctx context.Context, t *testing.T, method func(context.Context, Q, ...grpc.CallOption) (A, error), request Q,
) (answer A) {
	t.Helper()

	agentpods.Patient(t).Eventually(func() (err error) {
		answer, err = method(ctx, request)
		return err
	}).Should(Succeed())

	return answer
}

// State is every key at a revision, in a form that tests can compare and print.
type State struct {
	Revision int64
	KVs      []KV
}

// KV is one key of a State.
type KV struct {
	Key, Value     []byte
	CreateRevision int64 `json:"create_revision"`
	ModRevision    int64 `json:"mod_revision"`
	Version, Lease int64
}

// Lines has one for each key, with no difference between an empty value and none.
func (s State) Lines() (lines []string) {
	for _, kv := range s.KVs {
		lines = append(lines, fmt.Sprintf(
			"%q=%q created %d changed %d version %d lease %d",
			kv.Key, kv.Value, kv.CreateRevision, kv.ModRevision, kv.Version, kv.Lease))
	}

	return lines
}

// State is what this member holds at a revision, or at its head for zero.
func (e *Etcd) State(ctx context.Context, revision int64) State {
	e.t.Helper()

	answer := Call(ctx, e.t, e.Range, &pb.RangeRequest{
		Key:          []byte{0},
		RangeEnd:     []byte{0},
		Revision:     revision,
		Serializable: true,
	})

	state := State{Revision: answer.Header.Revision}
	for _, kv := range answer.Kvs {
		state.KVs = append(state.KVs, KV{kv.Key, kv.Value, kv.CreateRevision, kv.ModRevision, kv.Version, kv.Lease})
	}

	return state
}
