package engine

import (
	"cmp"
	"slices"
)

const (
	internalDB = "__internal_schema"
	diskSize   = 100 << 30
	tabletSize = 100 << 20
	// highWatermark is the percentage of a disk above which it is given no replica. Source: DiskInfo.java.
	highWatermark = 85
)

// disk is a BE's storage, on however many volumes.
type disk struct {
	clusterID string
	erased    bool
}

type backend struct {
	node
	id                           int
	computation, decommissioning bool
	location                     string
	// A compute node is in a group, and has tablets only in its cache.
	groupID, groupName string
	cached             int
	// decommissioned is true once the meta service says that it is empty, as reportedBy has told it.
	decommissioned bool
	reportedBy     *process
}

type table struct {
	db, name string
	replicas int
	rows     int
	tablets  []*tablet
	// commitInterval is how many ticks rows stay in the group-commit log.
	commitInterval int
}

type tablet struct {
	id       int
	replicas []*replica
	// bucket is nil unless the table is colocated.
	bucket *bucket
}

type replica struct {
	backend *backend
	disk    *disk
	// stale ones have missed a write.
	stale bool
	// bad ones are damaged, as their backend has reported. Source: ReportHandler.java.
	bad bool
}

// intact ones hold every write, on a disk that exists. They are readable if their backend also runs on it.
func (r *replica) intact() bool { return !r.stale && !r.bad && !r.disk.erased }

func (r *replica) readable() bool {
	return r.intact() && r.backend.runs() && r.backend.heard.disk == r.disk
}

func (t *tablet) on(b *backend) *replica {
	return find(t.replicas, func(r *replica) bool { return r.backend == b })
}

func (t *tablet) remove(gone *replica) {
	t.replicas = where(t.replicas, func(r *replica) bool { return r != gone })
}

// tabletsOn includes the recycle bin. Source: TabletInvertedIndex.java.
func (c *cluster) tabletsOn(b *backend) int {
	return b.cached + replicasOn(b, c.tables) + replicasOn(b, c.recycled)
}

func replicasOn(b *backend, tables []*table) (count int) {
	for _, table := range tables {
		count += len(where(table.tablets, func(t *tablet) bool { return t.on(b) != nil }))
	}

	return count
}

// usable backends may be given replicas.
// Source: Backend.java.
func (b *backend) usable() bool { return b.alive && !b.computation && !b.decommissioning }

func (s *Sim) usedSpace(c *cluster, b *backend) int {
	used := c.tabletsOn(b) * tabletSize
	if b.heard != nil {
		used += diskSize / 100 * cmp.Or(s.filled[b.heard.Pod], s.filled[""])
	}

	return min(used, diskSize)
}

// destination is the emptiest backend that can take a replica of the tablet, or nil.
// Source: TabletScheduler.java.
func (s *Sim) destination(c *cluster, t *tablet) *backend {
	candidates := where(c.backends, func(b *backend) bool {
		return b.usable() && b.runs() && b.location == defaultLocation && t.on(b) == nil && s.usedSpace(c, b)+tabletSize <= diskSize/100*highWatermark
	})
	if len(candidates) == 0 {
		return nil
	}

	return slices.MinFunc(candidates, func(a, b *backend) int { return c.tabletsOn(a) - c.tabletsOn(b) })
}

// clone gives the tablet a new replica, in place of an old one unless that is nil.
func (s *Sim) clone(t *tablet, to *backend, old *replica) {
	t.remove(old)
	t.replicas = append(t.replicas, &replica{backend: to, disk: to.heard.disk})
	s.busy = true
}

// keepTablets neither repairs nor moves what is in the recycle bin. Source: TabletChecker.java.
func (s *Sim) keepTablets(c *cluster) {
	if c.mode != classic {
		s.keepCaches(c)
		return
	}

	s.keepInternalTable(c)
	s.relocateBuckets(c)

	scheduling := c.master.settings["disable_tablet_scheduler"] != "true"
	moved := map[*backend]int{}
	for _, table := range c.tables {
		for _, t := range table.tablets {
			s.load(t, table.replicas)

			switch {
			case !scheduling || !slices.ContainsFunc(t.replicas, (*replica).readable):
			case t.bucket != nil:
				s.matchBucket(t)
			case !s.repair(c, t, table.replicas):
				s.move(c, t, moved)
			}
		}
	}

	s.dropDecommissioned(c)
}

// dropDecommissioned waits for live tablets and for the group-commit log, and not for the recycle bin.
// Source: SystemHandler.java.
func (s *Sim) dropDecommissioned(c *cluster) {
	if c.master.settings["drop_backend_after_decommission"] != "true" {
		return
	}

	for _, b := range slices.Clone(c.backends) {
		waitsForLog := b.runs() && b.loggedRows() > 0
		if b.decommissioning && replicasOn(b, c.tables) == 0 && !waitsForLog {
			s.removeBackend(c, b)
		}
	}
}

// load writes to every tablet all the time, which takes most of its replicas, and leaves the others behind.
// Source: DatabaseTransactionMgr.java, ReportHandler.java.
func (s *Sim) load(t *tablet, wanted int) {
	writable := 2*len(where(t.replicas, (*replica).readable)) > wanted
	for _, r := range t.replicas {
		if r.backend.runs() && r.backend.heard.disk != r.disk {
			// The backend's report shows that it has come back without it.
			t.remove(r)
			s.busy = true
		} else if writable && !r.readable() && !r.stale && !r.bad {
			r.stale = true
			s.busy = true
		}
	}
}

// repair takes one step, and reports whether the tablet needed any.
// Source: TabletScheduler.java.
func (s *Sim) repair(c *cluster, t *tablet, wanted int) (needed bool) {
	worst := find(t.replicas, func(r *replica) bool { return !r.readable() })
	switch {
	case worst != nil && worst.bad:
		t.remove(worst)
		s.busy = true
	case len(t.replicas) > wanted:
		t.remove(cmp.Or(worst, t.replicas[0]))
		s.busy = true
	case len(t.replicas) < wanted:
		if to := s.destination(c, t); to != nil {
			s.busy = true
			if s.clock-to.since >= s.CatchUp {
				s.clone(t, to, nil)
			}
		}
	}

	for _, r := range t.replicas {
		if waited := s.clock - r.backend.since; r.stale && r.backend.runs() {
			r.stale = waited < s.CatchUp
			s.busy = true
		} else if r.backend.alive {
			continue
		} else if to := s.destination(c, t); to != nil {
			s.busy = true
			if waited >= s.Replace || r.backend.decommissioning {
				s.clone(t, to, r)
			}
		}
	}

	return worst != nil || len(t.replicas) != wanted
}

// move takes a healthy tablet's replicas off backends that leave, or that have more than their share.
// Source: TabletScheduler.java, BeLoadRebalancer.java.
func (s *Sim) move(c *cluster, t *tablet, moved map[*backend]int) {
	for _, r := range t.replicas {
		from := r.backend
		to := s.destination(c, t)
		if to == nil || moved[from] >= s.Moves {
			continue
		}

		if from.decommissioning || c.master.settings["disable_balance"] != "true" && c.tabletsOn(from) > c.tabletsOn(to)+1 {
			s.clone(t, to, r)
			moved[from]++
		}
	}
}

func (s *Sim) removeBackend(c *cluster, gone *backend) {
	c.backends = where(c.backends, func(b *backend) bool { return b != gone })
	s.busy = true

	for _, table := range slices.Concat(c.tables, c.recycled) {
		for _, t := range table.tablets {
			t.remove(t.on(gone))
		}
	}
}

// keepInternalTable follows InternalSchemaInitializer.java.
func (s *Sim) keepInternalTable(c *cluster) {
	internal := c.table(internalDB, "column_statistics")
	switch {
	case s.NoInternalTables:
	case internal == nil:
		_ = s.createTable(c, &table{db: internalDB, name: "column_statistics", replicas: 1}, 2)
	case internal.replicas < 3 && len(where(c.backends, (*backend).usable)) >= 3:
		internal.replicas = 3
		s.busy = true
	}
}

func (c *cluster) table(db, name string) *table {
	return find(c.tables, func(t *table) bool { return t.db == db && t.name == name })
}

// createTable deals the replicas out in turn, so any backends that are neighbours share some tablet alone.
// Source: SystemInfoService.java.
func (s *Sim) createTable(c *cluster, created *table, tablets int) error {
	backends := where(c.backends, func(b *backend) bool { return b.usable() && b.runs() && b.location == defaultLocation })
	slices.SortFunc(backends, func(a, b *backend) int { return cmp.Compare(a.host, b.host) })

	if c.mode != classic {
		created.replicas = 0
	} else if created.replicas < 1 || len(backends) < created.replicas {
		return refuse(
			"replication num should be less than the number of available backends. "+
				"replication num is %d, available backend num is %d", created.replicas, len(backends))
	}

	for i := range tablets {
		c.lastTabletID++

		t := &tablet{id: 20000 + c.lastTabletID}
		for j := range created.replicas {
			s.clone(t, backends[(i+j)%len(backends)], nil)
		}

		created.tablets = append(created.tablets, t)
	}

	c.tables = append(c.tables, created)
	s.busy = true

	return nil
}
