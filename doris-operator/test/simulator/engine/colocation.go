package engine

import (
	"slices"
)

// bucket is where a colocation group wants the tablets of one number, in all of its tables.
// Source: ColocateTableIndex.java.
type bucket struct{ backends []*backend }

// colocate has a new table's tablets follow its group. The first table decides where the buckets are.
// Source: InternalCatalog.java.
func (c *cluster) colocate(t *table, group string) {
	if c.colocation[group] == nil {
		for _, tablet := range t.tablets {
			placed := &bucket{}
			for _, r := range tablet.replicas {
				placed.backends = append(placed.backends, r.backend)
			}

			c.colocation[group] = append(c.colocation[group], placed)
		}
	}

	for i, tablet := range t.tablets {
		tablet.bucket = c.colocation[group][i]
	}
}

// relocateBuckets is the only way for colocated tablets to leave a backend, and disable_colocate_balance
// stops it. Source: ColocateTableCheckerAndBalancer.java.
func (s *Sim) relocateBuckets(c *cluster) {
	if c.master.settings["disable_colocate_balance"] == "true" {
		return
	}

	for _, group := range c.colocation {
		for _, b := range group {
			s.relocateBucket(c, b)
		}
	}
}

func (s *Sim) relocateBucket(c *cluster, b *bucket) {
	for i, from := range b.backends {
		deadForLong := !from.alive && s.clock-from.since >= s.Replace
		if !from.decommissioning && !deadForLong && slices.Contains(c.backends, from) {
			continue
		}

		to := find(c.backends, func(other *backend) bool { return other.usable() && !slices.Contains(b.backends, other) })
		if to != nil {
			b.backends[i] = to
			s.busy = true
		}
	}
}

// matchBucket takes one step towards the tablet's bucket. disable_colocate_balance does not stop it.
// Source: ColocateTableCheckerAndBalancer.java, TabletScheduler.java.
func (s *Sim) matchBucket(t *tablet) {
	for _, b := range t.bucket.backends {
		present := t.on(b)
		if !b.runs() || present != nil && present.intact() {
			continue
		}

		s.busy = true
		switch {
		case s.clock-b.since < s.CatchUp:
		case present != nil && present.bad:
			t.remove(present)
		default:
			s.clone(t, b, present)
		}

		return
	}

	surplus := find(t.replicas, func(r *replica) bool { return !slices.Contains(t.bucket.backends, r.backend) })
	if surplus != nil && t.matchesBucket() {
		t.remove(surplus)
		s.busy = true
	}
}

func (t *tablet) matchesBucket() bool {
	return !slices.ContainsFunc(t.bucket.backends, func(b *backend) bool { return t.on(b) == nil })
}
