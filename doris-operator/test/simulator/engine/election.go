package engine

import "slices"

// members returns the running FE processes that the cluster lists, under the name and the address that they have.
func (s *Sim) members(cluster *catalog) []*process {
	return filter(s.processes, func(proc *process) bool {
		if proc.stage != stageRunning || proc.metadata == nil {
			return false
		}

		self := proc.metadata.self

		return slices.Contains(cluster.frontends, self) && self.isAt(proc.host, proc.ports[editLogPortKey])
	})
}

// voters returns the followers that run, and how many followers count for the quorum.
func (s *Sim) voters(cluster *catalog) (running []*process, total int) {
	running = filter(s.members(cluster), func(p *process) bool { return p.metadata.self.follower })
	total = count(cluster.frontends, func(f *frontend) bool { return f.follower && f.joined })

	return running, total
}

// elect removes a master that has gone or has lost its quorum, or else elects one if there is none. So there is
// always one tick without a master between two masters.
// Source: BDBHA.java, BDBJEJournal.java.
func (s *Sim) elect(cluster *catalog) {
	running, total := s.voters(cluster)
	recovering := find(running, (*process).isRecovering)
	hasQuorum := isMajority(len(running), total) || recovering != nil

	if cluster.master != nil {
		if !hasQuorum || !slices.Contains(running, cluster.master) {
			s.removeMaster(cluster)
		}

		return
	}

	if !hasQuorum {
		return
	}

	cluster.master = recovering
	if recovering == nil {
		cluster.master = nextMaster(running, cluster.lastMasterHost)
	}

	cluster.lastMasterHost = cluster.master.host
	s.busy = true
}

// nextMaster lets the followers take turns, so that restarting the master always makes another FE the master.
func nextMaster(running []*process, lastMasterHost string) *process {
	for _, follower := range running {
		if follower.host > lastMasterHost {
			return follower
		}
	}

	return running[0]
}

func (s *Sim) removeMaster(cluster *catalog) {
	if cluster.master.stage == stageRunning {
		s.exit(cluster.master, "the master could not write its journal to most followers")
	}

	cluster.master = nil
	s.busy = true
}

// updateServingFEs lets the members of a cluster that has a master open their ports, and ends the FEs that the
// cluster has dropped.
// Source: BDBHA.java, BDBJEJournal.java.
func (s *Sim) updateServingFEs(cluster *catalog) {
	members := s.members(cluster)

	for _, proc := range s.processes {
		isMember := slices.Contains(members, proc)
		wasMember := proc.metadata != nil && proc.metadata.cluster == cluster

		switch {
		case isMember && !proc.serving:
			proc.serving = true
			proc.note = ""
			s.busy = true
		case !isMember && wasMember && proc.serving:
			s.exit(proc, "this FE has been dropped")
		}
	}
}
