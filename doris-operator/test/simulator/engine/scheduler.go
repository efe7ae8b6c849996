package engine

import (
	"cmp"
	"slices"
)

const (
	// highWatermarkPercent is how full a disk may be before it is given no more replicas.
	// Source: DiskInfo.java.
	highWatermarkPercent = 85

	internalDatabase = "__internal_schema"
)

// scheduleTablets does one tick of a classic master's work on tablets. Tablets in the recycle bin are neither
// repaired nor moved.
// Source: TabletChecker.java.
func (s *Sim) scheduleTablets(cluster *catalog) {
	s.maintainInternalTable(cluster)
	s.relocateBuckets(cluster)

	schedulerIsOn := !cluster.masterHasSet("disable_tablet_scheduler")
	movesFrom := map[*backend]int{}

	for _, table := range cluster.tables {
		for _, tablet := range table.tablets {
			s.writeToTablet(tablet, table.replicationNum)

			// Without a readable replica, there is nothing to copy from.
			if schedulerIsOn && tablet.readableReplicas() > 0 {
				s.scheduleTablet(cluster, tablet, table.replicationNum, movesFrom)
			}
		}
	}

	s.dropDecommissionedBackends(cluster)
}

// scheduleTablet repairs a tablet, or moves it if it is healthy. movesFrom counts this tick's moves from each backend.
func (s *Sim) scheduleTablet(cluster *catalog, tablet *tablet, replicationNum int, movesFrom map[*backend]int) {
	if tablet.bucket != nil {
		s.scheduleColocatedTablet(tablet)
		return
	}

	unreadable := find(tablet.replicas, func(r *replica) bool { return !r.isReadable() })

	s.repairReplicaCount(cluster, tablet, replicationNum, unreadable)

	for _, replica := range tablet.replicas {
		s.repairReplica(cluster, tablet, replica)
	}

	isHealthy := unreadable == nil && len(tablet.replicas) == replicationNum
	if isHealthy {
		s.moveReplicas(cluster, tablet, movesFrom)
	}
}

// writeToTablet stands for the loads that write to every tablet all the time. A write succeeds if most replicas
// take it, and leaves the other replicas stale.
// Source: DatabaseTransactionMgr.java, ReportHandler.java.
func (s *Sim) writeToTablet(tablet *tablet, replicationNum int) {
	writeSucceeds := isMajority(tablet.readableReplicas(), replicationNum)

	for _, replica := range tablet.replicas {
		// The backend's report shows that it has come back without the replica.
		if replica.backend.isRunning() && replica.backend.process.disk != replica.disk {
			s.removeReplica(tablet, replica)
			continue
		}

		missesWrite := writeSucceeds && !replica.isReadable()
		if missesWrite && !replica.stale && !replica.bad {
			replica.stale = true
			s.busy = true
		}
	}
}

// repairReplicaCount removes a bad or surplus replica, or adds a missing one. unreadable is the tablet's first
// replica that cannot be read, or nil.
// Source: TabletScheduler.java.
func (s *Sim) repairReplicaCount(cluster *catalog, tablet *tablet, replicationNum int, unreadable *replica) {
	switch {
	case unreadable != nil && unreadable.bad:
		s.removeReplica(tablet, unreadable)
	case len(tablet.replicas) > replicationNum && unreadable != nil:
		s.removeReplica(tablet, unreadable)
	case len(tablet.replicas) > replicationNum:
		s.removeReplica(tablet, tablet.replicas[0])
	case len(tablet.replicas) < replicationNum:
		s.addMissingReplica(cluster, tablet)
	}
}

func (s *Sim) addMissingReplica(cluster *catalog, tablet *tablet) {
	destination := s.destinationFor(cluster, tablet)
	if destination == nil {
		return
	}

	s.busy = true

	if s.ticksSince(destination.changedAt) >= s.CatchUp {
		s.addReplica(tablet, destination)
	}
}

// repairReplica lets a stale replica catch up, or replaces a replica whose backend is dead.
// Source: TabletScheduler.java.
func (s *Sim) repairReplica(cluster *catalog, tablet *tablet, replica *replica) {
	be := replica.backend
	waited := s.ticksSince(be.changedAt)

	if replica.stale && be.isRunning() {
		replica.stale = waited < s.CatchUp
		s.busy = true

		return
	}

	if be.alive {
		return
	}

	destination := s.destinationFor(cluster, tablet)
	if destination == nil {
		return
	}

	s.busy = true

	if waited >= s.ReplaceAfter || be.decommissioning {
		s.replaceReplica(tablet, replica, destination)
	}
}

// moveReplicas moves a healthy tablet's replicas off backends that are being decommissioned, or that have more than
// their share.
// Source: TabletScheduler.java, BeLoadRebalancer.java.
func (s *Sim) moveReplicas(cluster *catalog, tablet *tablet, movesFrom map[*backend]int) {
	balancingIsOn := !cluster.masterHasSet("disable_balance")

	for _, replica := range tablet.replicas {
		source := replica.backend

		destination := s.destinationFor(cluster, tablet)
		if destination == nil || movesFrom[source] >= s.MovesPerTick {
			continue
		}

		needsBalancing := balancingIsOn && cluster.tabletsOn(source) > cluster.tabletsOn(destination)+1
		if source.decommissioning || needsBalancing {
			s.replaceReplica(tablet, replica, destination)
			movesFrom[source]++
		}
	}
}

// destinationFor returns the emptiest backend that can take a replica of the tablet, or nil.
// Source: TabletScheduler.java.
func (s *Sim) destinationFor(cluster *catalog, tablet *tablet) *backend {
	const maxUsedBytes = diskBytes / 100 * highWatermarkPercent

	candidates := filter(cluster.backends, func(be *backend) bool {
		if !be.canTakeReplicas() || tablet.replicaOn(be) != nil {
			return false
		}

		return s.usedBytes(cluster, be)+tabletBytes <= maxUsedBytes
	})
	if len(candidates) == 0 {
		return nil
	}

	return slices.MinFunc(candidates, func(a, b *backend) int {
		return cmp.Compare(cluster.tabletsOn(a), cluster.tabletsOn(b))
	})
}

// dropDecommissionedBackends drops each backend whose decommission has ended. That waits for the tablets of live
// tables and for the group-commit log, but not for the recycle bin.
// Source: SystemHandler.java.
func (s *Sim) dropDecommissionedBackends(cluster *catalog) {
	if !cluster.masterHasSet("drop_backend_after_decommission") {
		return
	}

	for _, be := range cluster.backends {
		if !be.decommissioning {
			continue
		}

		waitsForLog := be.isRunning() && be.loggedRows() > 0
		if replicasOn(be, cluster.tables) == 0 && !waitsForLog {
			s.removeBackend(cluster, be)
		}
	}
}

// maintainInternalTable creates Doris's own table of statistics with one replica, and raises that to three as soon
// as there are enough backends.
// Source: InternalSchemaInitializer.java.
func (s *Sim) maintainInternalTable(cluster *catalog) {
	const (
		name               = "column_statistics"
		tablets            = 2
		fullReplicationNum = 3
	)

	if s.NoInternalTables {
		return
	}

	internal := cluster.table(internalDatabase, name)
	if internal == nil {
		// This fails until there is a backend, and is tried again at the next tick.
		_ = s.addTable(cluster, &table{database: internalDatabase, name: name, replicationNum: 1}, tablets)
		return
	}

	hasEnoughBackends := count(cluster.backends, (*backend).acceptsReplicas) >= fullReplicationNum
	if internal.replicationNum < fullReplicationNum && hasEnoughBackends {
		internal.replicationNum = fullReplicationNum
		s.busy = true
	}
}
