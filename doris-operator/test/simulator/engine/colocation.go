package engine

import "slices"

// bucket says on which backends a colocation group wants the tablets with one index, in all of the group's tables.
// Source: ColocateTableIndex.java.
type bucket struct {
	backends []*backend
}

// colocate puts a new table into a colocation group. The group's first table decides where the buckets are.
// Source: InternalCatalog.java.
func (c *catalog) colocate(table *table, group string) {
	if c.colocationGroups[group] == nil {
		c.colocationGroups[group] = bucketsOf(table)
	}

	for i, tablet := range table.tablets {
		tablet.bucket = c.colocationGroups[group][i]
	}
}

// bucketsOf returns a bucket for each tablet of a table, with the backends that hold the tablet now.
func bucketsOf(table *table) []*bucket {
	var buckets []*bucket

	for _, tablet := range table.tablets {
		placement := &bucket{}
		for _, replica := range tablet.replicas {
			placement.backends = append(placement.backends, replica.backend)
		}

		buckets = append(buckets, placement)
	}

	return buckets
}

// relocateBuckets moves buckets off backends that are leaving or dead. That is the only way for colocated tablets to
// leave a backend, and disable_colocate_balance stops it.
// Source: ColocateTableCheckerAndBalancer.java.
func (s *Sim) relocateBuckets(cluster *catalog) {
	if cluster.masterHasSet("disable_colocate_balance") {
		return
	}

	for _, buckets := range cluster.colocationGroups {
		for _, bucket := range buckets {
			s.relocateBucket(cluster, bucket)
		}
	}
}

func (s *Sim) relocateBucket(cluster *catalog, bucket *bucket) {
	for i, source := range bucket.backends {
		isLongDead := !source.alive && s.ticksSince(source.changedAt) >= s.ReplaceAfter
		isDropped := !slices.Contains(cluster.backends, source)

		mustMove := source.decommissioning || isLongDead || isDropped
		if !mustMove {
			continue
		}

		destination := find(cluster.backends, func(b *backend) bool {
			return b.acceptsReplicas() && !slices.Contains(bucket.backends, b)
		})
		if destination != nil {
			bucket.backends[i] = destination
			s.busy = true
		}
	}
}

// scheduleColocatedTablet takes one step to bring a tablet's replicas to the backends of its bucket.
// disable_colocate_balance does not stop this.
// Source: ColocateTableCheckerAndBalancer.java, TabletScheduler.java.
func (s *Sim) scheduleColocatedTablet(tablet *tablet) {
	for _, be := range tablet.bucket.backends {
		existing := tablet.replicaOn(be)

		hasIntactReplica := existing != nil && existing.isIntact()
		if be.isRunning() && !hasIntactReplica {
			s.repairColocatedReplica(tablet, be, existing)
			return
		}
	}

	surplus := find(tablet.replicas, func(r *replica) bool { return !slices.Contains(tablet.bucket.backends, r.backend) })
	if surplus != nil && tablet.coversBucket() {
		s.removeReplica(tablet, surplus)
	}
}

// repairColocatedReplica takes one step towards an intact replica on a backend. existing may be nil.
func (s *Sim) repairColocatedReplica(tablet *tablet, be *backend, existing *replica) {
	s.busy = true

	if s.ticksSince(be.changedAt) < s.CatchUp {
		return
	}

	if existing != nil && existing.bad {
		s.removeReplica(tablet, existing)
		return
	}

	s.replaceReplica(tablet, existing, be)
}

// coversBucket reports whether the tablet has a replica on every backend of its bucket.
func (t *tablet) coversBucket() bool {
	for _, be := range t.bucket.backends {
		if t.replicaOn(be) == nil {
			return false
		}
	}

	return true
}
