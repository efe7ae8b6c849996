// Package membermodel models etcd members and their agents, for tests only. A contract test holds the
// model to the real agent and to real etcd.
package membermodel

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Model is a set of volumes, the pods that run on them, and the clusters that those form. Time passes
// only in Tick. It implements quorum.Members.
type Model struct {
	mu                         sync.Mutex
	volumes                    map[string]*volume
	pods                       []*pod
	clusters                   []*cluster
	stores                     map[store.Location]*bucket
	storeIsDown                bool
	peerTLSFails, disksAreFull bool
	serial                     int
	harm                       []error
}

// Pod is what an agent is started with.
type Pod struct {
	UID, Host string
	Volume    string
	Name      string
	PeerURLs  []string
	// Backup is nil for a pod with no backup container.
	Backup *member.BackupConfig
	// Version is etcd's, and DefaultVersion if empty. Quota is in bytes, and none if zero.
	Version     string
	Quota       int64
	KeepVersion bool
}

type pod struct {
	Pod
	order member.Order
	// trying is true while an etcd lives that is no member yet, or no longer one.
	trying  bool
	problem string
	// age counts the ticks for which its member has run, up to contactTicks.
	age int
	// anonymous is true if the data was damaged before this agent could read whose it is.
	anonymous       bool
	request         member.BackupRequest
	snapshot, fetch member.Answer
	// plain is true if its etcd has started without the TLS that PeerURLs have.
	plain bool
	busy  member.Order
	host  *member.Host
}

type volume struct {
	token   string
	cluster *cluster
	id      member.ID
	damaged bool
	// revision is that of the database, which outlasts a damaged log.
	revision int64
	frozen   string
	// size is that of the database file.
	size     int64
	diverged bool
	chores   member.Chores
	// hosts are those of the order that its member joined with.
	hosts string
}

// New returns a model with nothing in it.
func New() *Model {
	return &Model{volumes: map[string]*volume{}, stores: map[store.Location]*bucket{}}
}

// Start starts a pod's agent, unless it runs already. A volume that is named for the first time is empty.
func (m *Model) Start(spec Pod) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if m.podWithUID(spec.UID) != nil {
		return
	}

	if existing := m.volumes[spec.Volume]; existing == nil {
		m.empty(spec.Volume)
	} else if existing.cluster != nil {
		existing.token = m.newToken()
	}

	spec.Version = cmp.Or(spec.Version, DefaultVersion)
	v := m.volumes[spec.Volume]
	started := &pod{Pod: spec, anonymous: v.damaged}
	if v.cluster != nil && len(v.cluster.entries) > 1 && v.cluster.entry(v.id) != nil {
		started.plain = member.ArePlain(v.cluster.entry(v.id).PeerURLs) && !member.ArePlain(spec.PeerURLs)
	}

	m.pods = append(m.pods, started)
}

// Stop ends a pod without warning.
func (m *Model) Stop(uid string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.pods = slices.DeleteFunc(m.pods, func(p *pod) bool { return p.UID == uid })
}

// Order shows an order to a pod's agent, which acts on it in the next Tick.
func (m *Model) Order(uid string, order member.Order) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if p := m.podWithUID(uid); p != nil {
		p.order = order
	}
}

// Wipe empties a volume, and ends the etcd on it.
func (m *Model) Wipe(name string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.empty(name)
}

// Corrupt destroys the log on a volume, if it has one, and ends the etcd on it.
func (m *Model) Corrupt(name string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if v := m.volumes[name]; v != nil && v.cluster != nil {
		v.damaged = true
		v.token = m.newToken()
	}
}

// Tick moves every agent and cluster on by one stage, and reports whether any did move. An etcd that
// keeps failing comes and goes with every tick, which does not count.
func (m *Model) Tick() (busy bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	for _, c := range m.clusters {
		busy = m.advance(c) || busy
		busy = m.agreeOnVersion(c) || busy
		m.checkPeerTLS(c)
	}

	for _, p := range m.pods {
		busy = m.supervise(p) || busy
		busy = m.recover(p) || m.obey(p) || busy
		busy = m.backUp(p) || busy
		busy = m.doChore(p) || m.visit(p) || busy
	}

	return busy
}

// Harm is what has been done that no operator may do, although etcd would let it.
func (m *Model) Harm() error {
	m.mu.Lock()
	defer m.mu.Unlock()

	return errors.Join(m.harm...)
}

// State describes the member lists without their IDs.
func (m *Model) State() string {
	m.mu.Lock()
	defer m.mu.Unlock()

	var lines []string
	for i, c := range m.clusters {
		for _, e := range c.entries {
			lines = append(lines, fmt.Sprintf(
				"cluster %d at revision %d: %s at %v, learner: %t, up: %t",
				i, c.revision, e.Name, e.PeerURLs, e.Learner, m.isUp(c, e.ID)))
		}
	}

	slices.Sort(lines)

	return strings.Join(lines, "\n")
}

func (m *Model) empty(name string) { m.volumes[name] = &volume{token: m.newToken()} }

func (m *Model) newToken() string { return "token-" + m.newID().String() }

func (m *Model) newID() member.ID {
	m.serial++

	// Real IDs are hashes, so their order says nothing about their age.
	return member.ID(m.serial) * 0x9e3779b97f4a7c15
}

func (m *Model) podWithUID(uid string) *pod {
	return find(m.pods, func(p *pod) bool { return p.UID == uid })
}

func (m *Model) podAt(address string) (*pod, error) {
	host, _, err := net.SplitHostPort(address)
	if p := find(m.pods, func(p *pod) bool { return p.Host == host }); p != nil {
		return p, nil
	}

	return nil, errors.Join(err, fmt.Errorf("nothing listens at %s", address))
}

func find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}

	return nil
}
