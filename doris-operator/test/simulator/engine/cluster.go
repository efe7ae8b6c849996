package engine

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// cluster is one catalog.
type cluster struct {
	// name is the namespace and StatefulSet of its founder.
	name, id    string
	mode        mode
	instance    *meta.Instance
	metaService string

	master *process
	// lastMaster is the host of the present master, or of the one before.
	lastMaster string
	frontends  []*frontend
	backends   []*backend
	brokers    []*broker
	// added counts how often each host has been added as an FE.
	added        map[string]int
	lastID       int
	lastTabletID int
	users        map[string]*user
	databases    []string
	tables       []*table
	// recycled tables have been dropped, and keep their replicas. Source: CatalogRecycleBin.java.
	recycled []*table
	// colocation holds each group's buckets.
	colocation map[string][]*bucket
}

// node is a row as the master's heartbeats have left it, which is a little behind the truth.
type node struct {
	host  string
	port  int
	added int
	// heard is the process that has answered last, and since when it began or ceased to.
	heard           *process
	alive           bool
	since, lastBeat int
	misses          int
	problem         string
	stored          stored
}

func (n *node) is(host string, port int) bool { return n.host == host && n.port == port }

// runs is the truth.
func (n *node) runs() bool { return n.heard != nil && n.heard.serving }

type frontend struct {
	node
	name             string
	follower, joined bool
}

func (f *frontend) role() string {
	if f.follower {
		return "FOLLOWER"
	}

	return "OBSERVER"
}

type broker struct {
	node
	name string
}

func (s *Sim) addFrontend(c *cluster, host string, port int, follower bool) {
	c.added[host]++
	name := fmt.Sprintf("fe_%08x", crc32.ChecksumIEEE(fmt.Append(nil, c.id, host, c.added[host])))
	c.frontends = append(c.frontends, &frontend{
		node:     node{host: host, port: port, added: s.clock},
		name:     name,
		follower: follower,
	})
}

// members are the FE processes that the cluster lists, under the name and address that they have.
func (s *Sim) members(c *cluster) []*process {
	return where(s.processes, func(p *process) bool {
		return p.stage == running && p.metadata != nil && slices.Contains(c.frontends, p.metadata.member) && p.metadata.member.is(p.address, p.ports["edit_log_port"])
	})
}

// voters returns the followers that run, and how many there should be.
func (s *Sim) voters(c *cluster) (up []*process, all int) {
	up = where(s.members(c), func(p *process) bool { return p.metadata.member.follower })
	return up, len(where(c.frontends, func(f *frontend) bool { return f.follower && f.joined }))
}

// elect leaves a tick between two masters. The turn goes round the followers, so a restart always moves it.
// Source: BDBHA.java, BDBJEJournal.java.
func (s *Sim) elect(c *cluster) {
	up, all := s.voters(c)
	recovering := find(up, func(p *process) bool { return slices.Contains(p.launch, recoveryFlag) })
	quorate := 2*len(up) > all || recovering != nil
	switch {
	case c.master != nil && (!quorate || !slices.Contains(up, c.master)):
		if c.master.stage == running {
			s.exit(c.master, "the master could not write its journal to most followers")
		}

		c.master = nil
		s.busy = true
	case c.master == nil && quorate:
		next := find(up, func(p *process) bool { return p.address > c.lastMaster })
		c.master = cmp.Or(recovering, next, up[0])
		s.busy = true
		c.lastMaster = c.master.address
	}

	if c.master == nil {
		return
	}

	members := s.members(c)
	for _, p := range s.processes {
		if isMember := slices.Contains(members, p); isMember && !p.serving {
			p.serving = true
			p.note = ""
			s.busy = true
		} else if !isMember && p.serving && p.metadata != nil && p.metadata.cluster == c {
			s.exit(p, "this FE has been dropped")
		}
	}
}

// beat follows HeartbeatMgr.java and heartbeat_server.cpp.
func (s *Sim) beat(c *cluster) {
	listening := func(n *node, key string) *process {
		return find(s.processes, func(p *process) bool { return p.serving && n.is(p.address, p.ports[key]) })
	}
	for _, f := range c.frontends {
		if p := listening(&f.node, "edit_log_port"); p != nil && p.metadata.member != f {
			s.hear(&f.node, nil, "invalid cluster id")
		} else {
			s.hear(&f.node, p, refused)
		}
	}

	for _, b := range c.brokers {
		s.hear(&b.node, listening(&b.node, "broker_ipc_port"), refused)
	}

	for _, b := range c.backends {
		p := listening(&b.node, "heartbeat_service_port")
		if p != nil && c.mode == classic && cmp.Or(p.disk.clusterID, c.id) != c.id {
			s.hear(&b.node, nil, "invalid cluster id. ignore.")
			continue
		}

		s.hear(&b.node, p, refused)

		if p != nil {
			p.disk.clusterID, b.computation = c.id, p.Conf("be_node_role") == "computation"
		}
	}
}

const refused = "java.net.ConnectException: Connection refused"

// hear forgives one missed heartbeat, so a node that has gone is still called alive for a while.
// Source: Backend.java.
func (s *Sim) hear(n *node, p *process, otherwise string) {
	if p != nil {
		if !n.alive || n.heard != p {
			n.since = s.clock
			s.busy = true
		}

		n.heard = p
		n.alive = true
		n.lastBeat = s.clock
		n.misses = 0
		n.problem = ""

		return
	}

	s.busy = s.busy || n.alive
	n.misses++

	if n.misses > 1 && n.alive {
		n.alive = false
		n.since = s.clock
	}

	if !n.alive {
		n.problem = otherwise
	}
}
