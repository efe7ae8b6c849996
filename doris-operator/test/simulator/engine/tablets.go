package engine

import (
	"cmp"
	"slices"
)

const (
	diskBytes   = 100 << 30
	tabletBytes = 100 << 20

	// allPods is the key in Sim.filledPercent for the pods that have no entry of their own.
	allPods = ""
)

type table struct {
	database string
	name     string
	// replicationNum is how many replicas each tablet should have. It is 0 in a disaggregated cluster.
	replicationNum int
	// commitInterval is how many ticks rows stay in the group-commit log.
	commitInterval int

	rows    int
	tablets []*tablet
}

type tablet struct {
	id       int
	replicas []*replica
	// bucket is nil unless the table is colocated.
	bucket *bucket
}

type replica struct {
	backend *backend
	// disk is the one that the backend had when the replica was created.
	disk *disk
	// stale is true if the replica has missed a write.
	stale bool
	// bad is true if the backend has reported the replica as damaged.
	// Source: ReportHandler.java.
	bad bool
}

// isIntact reports whether the replica holds every write, on a disk that still exists.
func (r *replica) isIntact() bool {
	return !r.stale && !r.bad && !r.disk.erased
}

// isReadable reports whether the replica is intact, and its backend runs on its disk.
func (r *replica) isReadable() bool {
	return r.isIntact() && r.backend.isRunning() && r.backend.process.disk == r.disk
}

// replicaOn returns the tablet's replica on a backend, or nil.
func (t *tablet) replicaOn(be *backend) *replica {
	return find(t.replicas, func(r *replica) bool { return r.backend == be })
}

// remove removes a replica from the tablet. It does nothing for nil.
func (t *tablet) remove(removed *replica) {
	t.replicas = without(t.replicas, removed)
}

func (t *tablet) readableReplicas() int {
	return count(t.replicas, (*replica).isReadable)
}

// addReplica gives the tablet an up-to-date replica on a backend that runs.
func (s *Sim) addReplica(tablet *tablet, destination *backend) {
	tablet.replicas = append(tablet.replicas, &replica{backend: destination, disk: destination.process.disk})
	s.busy = true
}

// replaceReplica is addReplica in place of an old replica, which may be nil.
func (s *Sim) replaceReplica(tablet *tablet, old *replica, destination *backend) {
	tablet.remove(old)
	s.addReplica(tablet, destination)
}

func (s *Sim) removeReplica(tablet *tablet, removed *replica) {
	tablet.remove(removed)
	s.busy = true
}

// table returns the table with that name, or nil.
func (c *catalog) table(database, name string) *table {
	return find(c.tables, func(t *table) bool { return t.database == database && t.name == name })
}

// tabletCount counts the tablets of all tables that have not been dropped.
func (c *catalog) tabletCount() int {
	total := 0
	for _, table := range c.tables {
		total += len(table.tablets)
	}

	return total
}

// tabletsOn returns a backend's TabletNum, which includes the recycle bin.
// Source: TabletInvertedIndex.java.
func (c *catalog) tabletsOn(be *backend) int {
	return be.cachedTablets + replicasOn(be, c.tables) + replicasOn(be, c.recycleBin)
}

// replicasOn counts the replicas of the tables on a backend.
func replicasOn(be *backend, tables []*table) int {
	total := 0

	for _, table := range tables {
		for _, tablet := range table.tablets {
			if tablet.replicaOn(be) != nil {
				total++
			}
		}
	}

	return total
}

// usedBytes returns how much of a backend's disk tablets and other files take.
func (s *Sim) usedBytes(cluster *catalog, be *backend) int {
	used := cluster.tabletsOn(be) * tabletBytes

	if be.process != nil {
		percent := cmp.Or(s.filledPercent[be.process.Pod], s.filledPercent[allPods])
		used += diskBytes / 100 * percent
	}

	return min(used, diskBytes)
}

// canTakeReplicas reports whether a replica can be created on the backend now. Every simulated table wants the
// default location.
func (b *backend) canTakeReplicas() bool {
	return b.acceptsReplicas() && b.isRunning() && b.location == defaultLocation
}

// addTable creates a table's tablets, and adds the table to the cluster.
//
// The replicas are dealt out to the backends in turn. So any backends that are neighbours hold all replicas of some
// tablet, and a test that removes them loses data.
// Source: SystemInfoService.java.
func (s *Sim) addTable(cluster *catalog, added *table, tablets int) error {
	backends := filter(cluster.backends, (*backend).canTakeReplicas)
	slices.SortFunc(backends, func(a, b *backend) int { return cmp.Compare(a.host, b.host) })

	if cluster.mode != modeClassic {
		added.replicationNum = 0
	} else if added.replicationNum < 1 || added.replicationNum > len(backends) {
		return refuse("replication num should be less than the number of available backends. "+
			"replication num is %d, available backend num is %d", added.replicationNum, len(backends))
	}

	for i := range tablets {
		cluster.tabletsCreated++
		created := &tablet{id: tabletIDBase + cluster.tabletsCreated}

		for j := range added.replicationNum {
			s.addReplica(created, backends[(i+j)%len(backends)])
		}

		added.tablets = append(added.tablets, created)
	}

	cluster.tables = append(cluster.tables, added)
	s.busy = true

	return nil
}
