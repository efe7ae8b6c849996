package membermodel_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/membermodel"
)

func TestMain(m *testing.M) {
	agentpods.Main(m)
}

// maxPods is how many pods a script may use.
const maxPods = 4

// environment is what a contract test runs against: the model, or real processes. Pods are named by their ordinals.
type environment interface {
	quorum.MemberClient

	addresses(pod int) podAddresses

	start(pod int)
	crash(pod int)
	// changeAddress gives a pod that does not run another address.
	changeAddress(pod int)
	order(pod int, order member.Order)

	wipe(pod int)
	corrupt(pod int)
	// write adds one revision through the pod's etcd.
	write(pod int)

	// enableBackups gives a backup container to the pods that start from now on.
	enableBackups()
	requestBackup(pod int, request member.BackupRequest)

	// pause lets a little time pass.
	pause()
	now() time.Time
}

// podAddresses say how a pod's member is named and reached.
type podAddresses struct {
	name    string
	peerURL string
	// agent and server are the host and port of the agent, and of etcd's client port.
	agent  string
	server string
}

// inEveryEnvironment runs a script against the model, and against each version of etcd.
func inEveryEnvironment(t *testing.T, play func(script)) {
	t.Parallel()

	t.Run("model", func(t *testing.T) {
		env := &modelEnvironment{Model: membermodel.New()}

		play(script{t: t, environment: env})

		NewWithT(t).Expect(env.Violations()).To(Succeed())
	})

	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()

			env := newRealEnvironment(t, agentpods.NewCluster(t, version))

			play(script{t: t, environment: env})
		})
	}
}

// modelEnvironment runs pods in the model. A pod's name is also its UID, and the name of its volume.
type modelEnvironment struct {
	*membermodel.Model

	addressChanges [maxPods]int
	clock          time.Time
	backup         *member.BackupConfig
}

func (e *modelEnvironment) name(pod int) string {
	return fmt.Sprintf("main-%d", pod)
}

func (e *modelEnvironment) host(pod int) string {
	return fmt.Sprintf("host-%d-%d", pod, e.addressChanges[pod])
}

func (e *modelEnvironment) addresses(pod int) podAddresses {
	return podAddresses{
		name:    e.name(pod),
		peerURL: "http://" + e.host(pod) + ":2380",
		agent:   e.host(pod) + ":9095",
		server:  e.host(pod) + ":2379",
	}
}

func (e *modelEnvironment) start(pod int) {
	e.Start(membermodel.Pod{
		UID:      e.name(pod),
		Host:     e.host(pod),
		Volume:   e.name(pod),
		Name:     e.name(pod),
		PeerURLs: []string{e.addresses(pod).peerURL},
		Backup:   e.backup,
	})
}

func (e *modelEnvironment) crash(pod int)                     { e.Stop(e.name(pod)) }
func (e *modelEnvironment) changeAddress(pod int)             { e.addressChanges[pod]++ }
func (e *modelEnvironment) order(pod int, order member.Order) { e.Order(e.name(pod), order) }
func (e *modelEnvironment) wipe(pod int)                      { e.Wipe(e.name(pod)) }
func (e *modelEnvironment) corrupt(pod int)                   { e.Corrupt(e.name(pod)) }
func (e *modelEnvironment) write(int)                         { e.Write() }
func (e *modelEnvironment) now() time.Time                    { return e.clock }

func (e *modelEnvironment) enableBackups() {
	e.backup = &member.BackupConfig{Owner: "ours/main"}
}

func (e *modelEnvironment) requestBackup(pod int, request member.BackupRequest) {
	e.RequestBackup(e.name(pod), request)
}

func (e *modelEnvironment) pause() {
	e.Tick()
	e.clock = e.clock.Add(2 * time.Second)
}

// realEnvironment runs the real agent and real etcd, as processes on this machine.
type realEnvironment struct {
	quorum.Network

	t    *testing.T
	pods [maxPods]*agentpods.Pod
}

func newRealEnvironment(t *testing.T, cluster *agentpods.Cluster) *realEnvironment {
	env := &realEnvironment{Network: quorum.NewNetwork(), t: t}
	for ordinal := range env.pods {
		env.pods[ordinal] = cluster.Pod(ordinal)
	}

	return env
}

func hostPort(host string, port int32) string {
	return net.JoinHostPort(host, strconv.Itoa(int(port)))
}

func (e *realEnvironment) addresses(pod int) podAddresses {
	process := e.pods[pod]

	return podAddresses{
		name:    process.Name(),
		peerURL: process.PeerURL(),
		agent:   hostPort(process.Address, process.Config.ReportPort),
		server:  hostPort(process.Address, process.Config.Client.Port),
	}
}

func (e *realEnvironment) start(pod int)                     { e.pods[pod].Start() }
func (e *realEnvironment) crash(pod int)                     { e.pods[pod].Crash() }
func (e *realEnvironment) order(pod int, order member.Order) { e.pods[pod].Order(order) }
func (e *realEnvironment) wipe(pod int)                      { e.loseFolder(pod, "volume/new.etcd") }
func (e *realEnvironment) corrupt(pod int)                   { e.loseFolder(pod, "volume/new.etcd/member/wal") }
func (e *realEnvironment) write(pod int)                     { e.pods[pod].PutKeys(1) }
func (e *realEnvironment) pause()                            { time.Sleep(50 * time.Millisecond) }
func (e *realEnvironment) now() time.Time                    { return time.Now() }

// changeAddress multiplies the last number of the pod's loopback address by ten.
func (e *realEnvironment) changeAddress(pod int) {
	e.pods[pod].Address += "0"
}

func (e *realEnvironment) enableBackups() {
	location := store.Location{Provider: store.Local, Container: e.t.TempDir()}

	// The setting belongs to the cluster, which all pods share.
	e.pods[0].EnableBackups(location, "")
}

func (e *realEnvironment) requestBackup(pod int, request member.BackupRequest) {
	e.pods[pod].SetBackupRequest(request)
}

// loseFolder removes a folder of the pod, and kills its etcd. It renames the folder, so that a running etcd and its
// agent never see only half of the files.
func (e *realEnvironment) loseFolder(pod int, folder string) {
	process := e.pods[pod]

	err := os.Rename(process.Path(folder), filepath.Join(e.t.TempDir(), "lost"))
	NewWithT(e.t).Expect(err).NotTo(HaveOccurred())

	if process.EtcdListens() {
		process.KillEtcd()
	}
}
