package engine

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

const (
	// defaultLocation is the location tag of a backend that was added without one.
	defaultLocation = "default"

	// backendIDBase and tabletIDBase are the numbers after which those IDs begin.
	backendIDBase = 10000
	tabletIDBase  = 20000
)

// catalog is the state of one Doris cluster, as its FEs know it.
type catalog struct {
	// name is the namespace and the StatefulSet of the FE that founded the cluster.
	name string
	id   string
	mode mode
	// instance is a disaggregated cluster's record in the meta service.
	instance *meta.Instance

	// master is nil while there is none.
	master *process
	// lastMasterHost is the host of the master, or of the previous one while there is none.
	lastMasterHost string

	frontends []*frontend
	backends  []*backend
	brokers   []*broker

	// timesAdded counts how often each host has been added as an FE, so that it gets a new name each time.
	timesAdded map[string]int
	// backendsAdded and tabletsCreated count up, for the next IDs.
	backendsAdded  int
	tabletsCreated int

	users     map[string]*user
	databases []string
	tables    []*table
	// recycleBin holds the tables that have been dropped. They keep their replicas.
	// Source: CatalogRecycleBin.java.
	recycleBin []*table
	// colocationGroups holds the buckets of each colocation group, by its name.
	colocationGroups map[string][]*bucket
}

// node is what the master knows about an FE, a backend or a broker. It learns that from heartbeats, so it is a
// little behind the truth.
type node struct {
	host    string
	port    int
	addedAt int

	// process is the one that last answered a heartbeat. It is nil until one has.
	process *process
	alive   bool
	// changedAt is when the node last became alive or dead, or when a new process first answered for it.
	changedAt        int
	lastHeartbeatAt  int
	missedHeartbeats int
	// problem is why the heartbeats of a dead node fail.
	problem string

	// stored is the node's state in the meta service, in a cluster of modeCloud.
	stored storedStatus
}

func (n *node) isAt(host string, port int) bool {
	return n.host == host && n.port == port
}

// isRunning reports whether the node really serves now, which the master may not know yet.
func (n *node) isRunning() bool {
	return n.process != nil && n.process.serving
}

type frontend struct {
	node

	name     string
	follower bool
	// joined is true once the FE has started. Only then does a follower count for the quorum.
	joined bool
}

func (f *frontend) role() string {
	if f.follower {
		return "FOLLOWER"
	}

	return "OBSERVER"
}

type backend struct {
	node

	id       int
	location string
	// computation is true for a CN, which takes no tablets.
	computation     bool
	decommissioning bool

	// The fields below are for the compute nodes of a disaggregated cluster.

	groupID   string
	groupName string
	// cachedTablets counts the tablets in the node's cache. It holds no replicas.
	cachedTablets int
	// reportedBy is the last master that told the meta service that the node is empty.
	reportedBy *process
	// decommissioned is true once the master has read that report back from the meta service.
	decommissioned bool
}

func (b *backend) isAlive() bool {
	return b.alive
}

// acceptsReplicas reports whether the master would give the backend a replica.
// Source: Backend.java.
func (b *backend) acceptsReplicas() bool {
	return b.alive && !b.computation && !b.decommissioning
}

type broker struct {
	node

	// name is that of a group of brokers.
	name string
}

// frontendAt returns the FE that the cluster lists at an address, or nil.
func (c *catalog) frontendAt(host string, port int) *frontend {
	return find(c.frontends, func(f *frontend) bool { return f.isAt(host, port) })
}

// backendAt returns the backend that the cluster lists at an address, or nil.
func (c *catalog) backendAt(host string, port int) *backend {
	return find(c.backends, func(b *backend) bool { return b.isAt(host, port) })
}

// backendNamed returns the backend that a statement names as HOST:PORT or by its ID, or nil.
func (c *catalog) backendNamed(addressOrID string) *backend {
	host, port, _ := parseAddress(addressOrID)

	return find(c.backends, func(b *backend) bool { return b.isAt(host, port) || strconv.Itoa(b.id) == addressOrID })
}

// brokerNamed returns the broker of a group that a statement names as HOST:PORT, or nil.
func (c *catalog) brokerNamed(group, address string) *broker {
	host, port, _ := parseAddress(address)

	return find(c.brokers, func(b *broker) bool { return b.name == group && b.isAt(host, port) })
}

// addFrontend adds an FE in the role FOLLOWER or OBSERVER to the cluster's list.
func (s *Sim) addFrontend(cluster *catalog, role, host string, port int) *frontend {
	cluster.timesAdded[host]++

	// The name looks random, as in Doris, but is the same in every run.
	seed := fmt.Append(nil, cluster.id, host, cluster.timesAdded[host])

	added := &frontend{
		node:     node{host: host, port: port, addedAt: s.clock},
		name:     fmt.Sprintf("fe_%08x", crc32.ChecksumIEEE(seed)),
		follower: role == "FOLLOWER",
	}
	cluster.frontends = append(cluster.frontends, added)

	return added
}

func (s *Sim) removeFrontend(cluster *catalog, removed *frontend) {
	cluster.frontends = without(cluster.frontends, removed)
	s.busy = true

	running, total := s.voters(cluster)
	if !isMajority(len(running), total) && !cluster.master.isRecovering() {
		s.recordHarm(FEQuorum, "dropping %s leaves %d of %d followers", removed.host, len(running), total)
	}
}

func (c *catalog) addBackend(host string, port int) *backend {
	c.backendsAdded++

	added := &backend{
		node:     node{host: host, port: port},
		id:       backendIDBase + c.backendsAdded,
		location: defaultLocation,
	}
	c.backends = append(c.backends, added)

	return added
}

// removeBackend removes a backend from the cluster's list, together with all its replicas.
func (s *Sim) removeBackend(cluster *catalog, removed *backend) {
	cluster.backends = without(cluster.backends, removed)
	s.busy = true

	for _, table := range slices.Concat(cluster.tables, cluster.recycleBin) {
		for _, tablet := range table.tablets {
			tablet.remove(tablet.replicaOn(removed))
		}
	}
}
