package engine

import (
	"errors"
	"slices"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// stored is a node's state in the meta service. Statements change that, and the master reads it some ticks later.
type stored struct {
	status string
	since  int
}

const (
	statusDecommissioning = "decommissioning"
	statusDecommissioned  = "decommissioned"
	statusDropped         = "dropped"
)

// storeStatus overwrites any earlier one. Source: meta_service_resource.cpp.
func (s *Sim) storeStatus(n *node, status string) {
	if n.stored.status != status {
		n.stored = stored{status: status, since: s.clock}
	}

	s.busy = true
}

// dropAtMetaService refuses a node that is gone there, though the FEs still list it. Source: resource_manager.cpp.
func (s *Sim) dropAtMetaService(c *cluster, n *node) error {
	if n.stored.status == statusDropped {
		return refuse("failed to alter cluster: cloud_unique_id can not find to drop node, host=%s", n.host)
	}

	s.storeStatus(n, statusDropped)
	c.publish()

	return nil
}

// sees reports whether the master has read that status yet. Source: CloudClusterChecker.java.
func (s *Sim) sees(n *node, status string) bool {
	if n.stored.status != status {
		return false
	}

	seen := s.clock-n.stored.since >= s.Lag
	s.busy = s.busy || !seen

	return seen
}

// checkCluster brings the master's lists into line with the meta service. Source: CloudClusterChecker.java.
func (s *Sim) checkCluster(c *cluster) {
	for _, f := range slices.Clone(c.frontends) {
		if s.sees(&f.node, statusDropped) {
			s.removeFrontend(c, f)
		}
	}

	for _, b := range slices.Clone(c.backends) {
		switch {
		case s.sees(&b.node, statusDropped):
			s.removeBackend(c, b)
		case s.sees(&b.node, statusDecommissioned):
			b.decommissioned = true
		case s.sees(&b.node, statusDecommissioning) && b.decommissioning:
			s.reportDecommissioned(c, b)
		case s.sees(&b.node, statusDecommissioning):
			b.decommissioning = true
			s.busy = true
		}
	}
}

// reportDecommissioned tells the meta service of an empty node. Each master does so only once.
// Source: CloudTabletRebalancer.java.
func (s *Sim) reportDecommissioned(c *cluster, b *backend) {
	waitsForLog := s.releaseOf(c.master) == Release40 && b.loggedRows() > 0
	if b.cached > 0 || waitsForLog || b.reportedBy == c.master {
		return
	}

	b.reportedBy = c.master
	s.storeStatus(&b.node, statusDecommissioned)
}

// showsDecommissioned is SHOW BACKENDS' flag. A compute node of 4.0 has it only at the end.
// Source: BackendsProcDir.java, CloudClusterChecker.java.
func (x call) showsDecommissioned(b *backend) bool {
	if x.c.mode == cloud && x.release() == Release40 {
		return b.decommissioned
	}

	return b.decommissioning
}

// cloudHelper returns the cluster that an empty disaggregated FE joins, or nil if it founds one. It ignores
// --helper and asks the first FE in the meta service's list, so that FE founds a cluster whenever it is empty.
// Source: CloudEnv.java, Env.java.
func (s *Sim) cloudHelper(p *process, instance *meta.Instance) (*cluster, error) {
	listed := instance.Cluster(meta.SQLClusterID)
	if listed == nil {
		return nil, nil
	}

	first := slices.IndexFunc(listed.Nodes, func(n meta.Node) bool {
		return n.Type != "FE_OBSERVER" || s.releaseOf(p) != Release40
	})
	if first < 0 {
		return nil, errNoMaster
	}

	host := listed.Nodes[first].Address()
	if host == p.address {
		return nil, nil
	}

	helper := find(s.processes, func(other *process) bool {
		return other.serving && other.metadata != nil && other.address == host
	})
	if helper == nil {
		return nil, errors.New("its helper " + host + " does not answer")
	}

	return helper.metadata.cluster, nil
}
