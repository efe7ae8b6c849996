package membermodel_test

import (
	"fmt"
	"net"
	"os"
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

func TestMain(m *testing.M) { agentpods.Main(m) }

const slots = 4

// world is all that differs between the model and the real thing. Pods go by their ordinals.
type world interface {
	quorum.Members
	place(i int) place
	start(i int)
	crash(i int)
	// move gives a pod that does not run another address.
	move(i int)
	order(i int, order member.Order)
	wipe(i int)
	corrupt(i int)
	// backUp gives the pods that start from now on a backup container, and write has a pod's etcd take a revision.
	backUp()
	ask(i int, request member.BackupRequest)
	write(i int)
	// pause lets some time pass, and now says how much has.
	pause()
	now() time.Time
}

type place struct{ name, peerURL, agent, server string }

// inEveryWorld runs a script against the model, and against each version of etcd.
func inEveryWorld(t *testing.T, play func(script)) {
	t.Parallel()

	t.Run("model", func(t *testing.T) {
		w := &modelled{Model: membermodel.New()}
		play(script{t: t, world: w})
		NewWithT(t).Expect(w.Harm()).To(Succeed())
	})

	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			play(script{t: t, world: newProcesses(t, agentpods.NewCluster(t, version))})
		})
	}
}

type modelled struct {
	*membermodel.Model
	moves  [slots]int
	clock  time.Time
	backup *member.BackupConfig
}

func (w *modelled) host(i int) string { return fmt.Sprint("host-", i, "-", w.moves[i]) }

func (w *modelled) place(i int) place {
	return place{
		name:    fmt.Sprint("main-", i),
		peerURL: "http://" + w.host(i) + ":2380",
		agent:   w.host(i) + ":9095",
		server:  w.host(i) + ":2379",
	}
}

func (w *modelled) start(i int) {
	at := w.place(i)
	w.Start(membermodel.Pod{
		UID:      at.name,
		Host:     w.host(i),
		Volume:   at.name,
		Name:     at.name,
		PeerURLs: []string{at.peerURL},
		Backup:   w.backup,
	})
}

func (w *modelled) crash(i int)                     { w.Stop(w.place(i).name) }
func (w *modelled) move(i int)                      { w.moves[i]++ }
func (w *modelled) order(i int, order member.Order) { w.Order(w.place(i).name, order) }
func (w *modelled) wipe(i int)                      { w.Wipe(w.place(i).name) }
func (w *modelled) corrupt(i int)                   { w.Corrupt(w.place(i).name) }
func (w *modelled) now() time.Time                  { return w.clock }

func (w *modelled) backUp() {
	w.backup = &member.BackupConfig{Owner: "ours/main"}
}

func (w *modelled) ask(i int, request member.BackupRequest) { w.Ask(w.place(i).name, request) }
func (w *modelled) write(int)                               { w.Write() }

func (w *modelled) pause() {
	w.Tick()
	w.clock = w.clock.Add(2 * time.Second)
}

type processes struct {
	quorum.Network
	t    *testing.T
	pods [slots]*agentpods.Pod
}

func newProcesses(t *testing.T, cluster *agentpods.Cluster) *processes {
	w := &processes{Network: quorum.NewNetwork(), t: t}
	for i := range w.pods {
		w.pods[i] = cluster.Pod(i)
	}

	return w
}

func (w *processes) place(i int) place {
	p := w.pods[i]
	at := func(port int32) string { return net.JoinHostPort(p.Address, strconv.Itoa(int(port))) }

	return place{name: p.Name(), peerURL: p.PeerURL(), agent: at(p.Config.ReportPort), server: at(p.Config.Client.Port)}
}

func (w *processes) start(i int)                     { w.pods[i].Start() }
func (w *processes) crash(i int)                     { w.pods[i].Crash() }
func (w *processes) move(i int)                      { w.pods[i].Address += "0" }
func (w *processes) order(i int, order member.Order) { w.pods[i].Order(order) }
func (w *processes) wipe(i int)                      { w.lose(i, "volume/new.etcd") }
func (w *processes) corrupt(i int)                   { w.lose(i, "volume/new.etcd/member/wal") }
func (w *processes) pause()                          { time.Sleep(50 * time.Millisecond) }
func (w *processes) now() time.Time                  { return time.Now() }

func (w *processes) backUp() {
	w.pods[0].BackUp(store.Location{Provider: store.Local, Container: w.t.TempDir()}, "")
}

func (w *processes) ask(i int, request member.BackupRequest) { w.pods[i].Ask(request) }
func (w *processes) write(i int)                             { w.pods[i].Put(1) }

// lose renames, so that a running etcd and its agent never see half of the files.
func (w *processes) lose(i int, dir string) {
	p := w.pods[i]
	NewWithT(w.t).Expect(os.Rename(p.Path(dir), w.t.TempDir()+"/lost")).To(Succeed())

	if p.EtcdListens() {
		p.KillEtcd()
	}
}
