package engine

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// This file is about clusters of modeCloud. There, a statement changes a node's status in the meta service, and the
// master reads that status some ticks later.

// storedStatus is a node's status in the meta service. The zero value is that of a node in normal use.
type storedStatus struct {
	status    string
	changedAt int
}

const (
	statusDecommissioning = "decommissioning"
	statusDecommissioned  = "decommissioned"
	statusDropped         = "dropped"
)

func (n *node) isDroppedAtMetaService() bool {
	return n.stored.status == statusDropped
}

// storeStatus sets a node's status in the meta service, whatever it was before.
// Source: meta_service_resource.cpp.
func (s *Sim) storeStatus(target *node, status string) {
	if target.stored.status != status {
		target.stored = storedStatus{status: status, changedAt: s.clock}
	}

	s.busy = true
}

// dropAtMetaService drops a node. It refuses a node that is already dropped there, although the FEs still list it.
// Source: resource_manager.cpp.
func (s *Sim) dropAtMetaService(cluster *catalog, target *node) error {
	if target.isDroppedAtMetaService() {
		return refuse("failed to alter cluster: cloud_unique_id can not find to drop node, host=%s", target.host)
	}

	s.storeStatus(target, statusDropped)
	cluster.writeNodesToInstance()

	return nil
}

// readStoredStatus returns a node's status once the master can have read it. Until then, it returns "" and keeps
// the simulator busy.
// Source: CloudClusterChecker.java.
func (s *Sim) readStoredStatus(target *node) string {
	if target.stored.status == "" {
		return ""
	}

	if s.ticksSince(target.stored.changedAt) < s.MetaServiceLag {
		s.busy = true
		return ""
	}

	return target.stored.status
}

// applyStoredStatuses changes the master's lists according to the statuses in the meta service.
// Source: CloudClusterChecker.java.
func (s *Sim) applyStoredStatuses(cluster *catalog) {
	for _, fe := range cluster.frontends {
		status := s.readStoredStatus(&fe.node)
		if status == statusDropped {
			s.removeFrontend(cluster, fe)
		}
	}

	for _, be := range cluster.backends {
		status := s.readStoredStatus(&be.node)

		switch {
		case status == statusDropped:
			s.removeBackend(cluster, be)
		case status == statusDecommissioned:
			be.decommissioned = true
		case status == statusDecommissioning && be.decommissioning:
			s.reportIfEmpty(cluster, be)
		case status == statusDecommissioning:
			be.decommissioning = true
			s.busy = true
		}
	}
}

// reportIfEmpty tells the meta service that a node's decommission has ended. Each master does so only once, so a
// repeated decommission, which overwrites the status, does not end until there is a new master.
// Source: CloudTabletRebalancer.java.
func (s *Sim) reportIfEmpty(cluster *catalog, be *backend) {
	waitsForLog := s.releaseOf(cluster.master) == Release40 && be.loggedRows() > 0
	isEmpty := be.cachedTablets == 0 && !waitsForLog

	if !isEmpty || be.reportedBy == cluster.master {
		return
	}

	be.reportedBy = cluster.master
	s.storeStatus(&be.node, statusDecommissioned)
}

// writeNodesToInstance makes the instance's record list the cluster's nodes, without those that are dropped.
func (c *catalog) writeNodesToInstance() {
	frontends := &meta.Cluster{
		ID:     meta.SQLClusterID,
		Name:   meta.SQLClusterName,
		Type:   meta.TypeSQL,
		Status: meta.Normal,
	}
	c.instance.Clusters = []*meta.Cluster{frontends}

	for _, fe := range c.frontends {
		if fe.isDroppedAtMetaService() {
			continue
		}

		record := c.nodeRecord(fe.host)
		record.EditLogPort = fe.port
		record.Type = "FE_" + fe.role()

		frontends.Nodes = append(frontends.Nodes, record)
	}

	for _, be := range c.backends {
		if be.isDroppedAtMetaService() {
			continue
		}

		group := c.instance.Cluster(be.groupID)
		if group == nil {
			group = &meta.Cluster{ID: be.groupID, Name: be.groupName, Type: meta.TypeCompute, Status: meta.Normal}
			c.instance.Clusters = append(c.instance.Clusters, group)
		}

		record := c.nodeRecord(be.host)
		record.HeartbeatPort = be.port

		group.Nodes = append(group.Nodes, record)
	}
}

func (c *catalog) nodeRecord(host string) meta.Node {
	return meta.Node{CloudUniqueID: "1:" + c.instance.ID + ":" + host, Host: host, IP: host}
}

// computeGroupID returns the ID of the compute group with that name. A new group's ID is the same in every run.
func (c *catalog) computeGroupID(name string) string {
	if member := find(c.backends, func(b *backend) bool { return b.groupName == name }); member != nil {
		return member.groupID
	}

	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(c.id+name)))
}

// cloudClusterToJoin returns the cluster that an empty FE joins, or nil if the FE founds one.
//
// The FE ignores --helper, and asks the first FE in the meta service's list. So that first FE founds a cluster
// whenever it is empty, even while there is a master.
// Source: CloudEnv.java, Env.java.
func (s *Sim) cloudClusterToJoin(fe *process, instance *meta.Instance) (*catalog, error) {
	listed := instance.Cluster(meta.SQLClusterID)
	if listed == nil {
		return nil, nil
	}

	skipsObservers := s.releaseOf(fe) == Release40

	first := slices.IndexFunc(listed.Nodes, func(n meta.Node) bool {
		return !skipsObservers || n.Type != nodeTypeObserver
	})
	if first < 0 {
		return nil, errNoMaster
	}

	helperHost := listed.Nodes[first].Address()
	if helperHost == fe.host {
		return nil, nil
	}

	helper := find(s.processes, func(p *process) bool { return p.serving && p.metadata != nil && p.host == helperHost })
	if helper == nil {
		return nil, errors.New("its helper " + helperHost + " does not answer")
	}

	return helper.metadata.cluster, nil
}
