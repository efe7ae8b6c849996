package membermodel

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Model is a set of volumes, the pods that run on them, and the clusters that those pods form. It stands in for the
// operator's client for agents and etcd. Its exported methods may be called from several goroutines.
type Model struct {
	mu sync.Mutex

	volumes map[string]*volumeState
	pods    []*podState
	// clusters are in the order in which they were started.
	clusters []*clusterState
	stores   map[store.Location]*storeState

	// The failures that a test has turned on.
	storesAreDown bool
	peerTLSFails  bool
	disksAreFull  bool

	lastSerial int
	violations []error
}

// Pod is what an agent is started with.
type Pod struct {
	UID string
	// Host is the host in the pod's addresses.
	Host string
	// Volume names the pod's volume.
	Volume string
	// Name is the name of the pod's member.
	Name     string
	PeerURLs []string
	// Backup is nil for a pod that has no backup container.
	Backup *member.BackupConfig
	// Version is the version of etcd. Empty means DefaultVersion.
	Version string
	// Quota is the database's size limit, in bytes. Zero means no limit.
	Quota int64
	// KeepVersion is as in member.Config.
	KeepVersion bool
}

// podState is a pod whose agent runs.
type podState struct {
	Pod

	order   member.Order
	problem string
	// attempting is true while an etcd process runs that is not a member yet, or is not one any more.
	attempting bool
	// uptime counts the ticks for which the member has run, up to contactTicks.
	uptime int
	// idsUnknown is true if the data was damaged before this agent could read its IDs.
	idsUnknown bool
	// plainPeer is true if etcd has started without the TLS that PeerURLs ask for.
	plainPeer bool
	// chore is the order of the chore in progress.
	chore member.Order
	// host is what the agent has found at the endpoints of its order.
	host *member.Host

	// The backup container's request, and its answers.
	request        member.BackupRequest
	snapshotAnswer member.Answer
	fetchAnswer    member.Answer
}

// volumeState is the content of a volume.
type volumeState struct {
	token string
	// cluster is nil for an empty volume.
	cluster  *clusterState
	memberID member.ID

	// damaged is true if the log is destroyed.
	damaged bool
	// diverged is true if the data differs from that of the other members.
	diverged bool
	// revision is the database's revision. It can still be read after the log is destroyed.
	revision int64
	// size is the size of the database file.
	size int64

	// frozenFor is the ID of the recovery that has frozen the volume.
	frozenFor string
	chores    member.Chores
	// hosts are the Hosts of the order that the member joined with.
	hosts string
}

// entry returns the volume's entry in its cluster's member list. It is nil if the volume is empty, or if its member has
// been removed.
func (v *volumeState) entry() *memberEntry {
	if v.cluster == nil {
		return nil
	}

	return v.cluster.entry(v.memberID)
}

// New returns a model with nothing in it.
func New() *Model {
	return &Model{
		volumes: map[string]*volumeState{},
		stores:  map[store.Location]*storeState{},
	}
}

// Start starts a pod's agent, unless it runs already. A volume that is named for the first time is empty.
func (m *Model) Start(spec Pod) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if m.podWithUID(spec.UID) != nil {
		return
	}

	if spec.Version == "" {
		spec.Version = DefaultVersion
	}

	if m.volumes[spec.Volume] == nil {
		m.emptyVolume(spec.Volume)
	}

	// Only an empty volume keeps its token when the agent restarts.
	volume := m.volumes[spec.Volume]
	if volume.cluster != nil {
		volume.token = m.newToken()
	}

	pod := &podState{Pod: spec, idsUnknown: volume.damaged}

	// A member that has peers listens as the member list says, whatever its own settings are.
	if entry := volume.entry(); entry != nil && len(volume.cluster.entries) > 1 {
		pod.plainPeer = member.ArePlain(entry.PeerURLs) && !member.ArePlain(spec.PeerURLs)
	}

	m.pods = append(m.pods, pod)
}

// Stop ends a pod without warning, as the failure of its node would.
func (m *Model) Stop(uid string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.pods = slices.DeleteFunc(m.pods, func(pod *podState) bool { return pod.UID == uid })
}

// Order shows an order to a pod's agent, which acts on it in the next Tick.
func (m *Model) Order(uid string, order member.Order) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if pod := m.podWithUID(uid); pod != nil {
		pod.order = order
	}
}

// Wipe empties a volume, which ends the etcd on it.
func (m *Model) Wipe(volumeName string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.emptyVolume(volumeName)
}

// Corrupt destroys the log on a volume, if it has one, which ends the etcd on it.
func (m *Model) Corrupt(volumeName string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	volume := m.volumes[volumeName]
	if volume == nil || volume.cluster == nil {
		return
	}

	volume.damaged = true
	volume.token = m.newToken()
}

// Tick moves every cluster and agent on by one stage, and reports whether anything has changed. An etcd that keeps
// failing starts or stops in every tick, which does not count as a change.
func (m *Model) Tick() (busy bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	var changes []bool

	for _, cluster := range m.clusters {
		changes = append(changes, m.tickCluster(cluster))
	}

	for _, pod := range m.pods {
		changes = append(changes, m.tickPod(pod))
	}

	return slices.Contains(changes, true)
}

func (m *Model) tickCluster(cluster *clusterState) bool {
	m.replicate(cluster)

	membersChanged := m.advanceNewMembers(cluster)
	versionChanged := m.agreeOnVersion(cluster)

	m.checkPeerTLS(cluster)

	return membersChanged || versionChanged
}

func (m *Model) tickPod(pod *podState) bool {
	etcdChanged := m.supervise(pod)

	volumeChanged := m.followRecoveryOrder(pod)
	if !volumeChanged {
		volumeChanged = m.followVolumeOrder(pod)
	}

	backupChanged := m.runBackupContainer(pod)

	workChanged := m.runChore(pod)
	if !workChanged {
		workChanged = m.followEndpointsOrder(pod)
	}

	return etcdChanged || volumeChanged || backupChanged || workChanged
}

// Violations returns an error if anything has been done that etcd allows, but that no operator may do.
func (m *Model) Violations() error {
	m.mu.Lock()
	defer m.mu.Unlock()

	return errors.Join(m.violations...)
}

func (m *Model) recordViolation(format string, args ...any) {
	m.violations = append(m.violations, fmt.Errorf(format, args...))
}

// State describes the member lists. It leaves out the IDs, which may differ between two correct runs.
func (m *Model) State() string {
	m.mu.Lock()
	defer m.mu.Unlock()

	var lines []string

	for i, cluster := range m.clusters {
		for _, entry := range cluster.entries {
			line := fmt.Sprintf("cluster %d at revision %d: %s at %v, learner: %t, up: %t",
				i, cluster.revision, entry.Name, entry.PeerURLs, entry.Learner, m.isUp(cluster, entry.ID))
			lines = append(lines, line)
		}
	}

	slices.Sort(lines)

	return strings.Join(lines, "\n")
}

func (m *Model) emptyVolume(name string) {
	m.volumes[name] = &volumeState{token: m.newToken()}
}

func (m *Model) volumeOf(pod *podState) *volumeState {
	return m.volumes[pod.Volume]
}

func (m *Model) newToken() string {
	return "token-" + m.newID().String()
}

func (m *Model) newID() member.ID {
	// Real IDs are hashes, so their order says nothing about their age. Multiplying by this number has the same effect.
	const scramble = 0x9e3779b97f4a7c15

	m.lastSerial++

	return member.ID(m.lastSerial) * scramble
}

// podWithUID returns nil if no such pod runs.
func (m *Model) podWithUID(uid string) *podState {
	return find(m.pods, func(pod *podState) bool { return pod.UID == uid })
}

// podAt returns the pod with the host of an address. It ignores the port.
func (m *Model) podAt(address string) (*podState, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}

	found := find(m.pods, func(pod *podState) bool { return pod.Host == host })
	if found == nil {
		return nil, fmt.Errorf("nothing listens at %s", address)
	}

	return found, nil
}

// find returns the first item that matches, or nil.
func find[T any](items []*T, matches func(*T) bool) *T {
	for _, item := range items {
		if matches(item) {
			return item
		}
	}

	return nil
}
