package engine

import (
	"fmt"
	"slices"
)

// HarmKind is an invariant.
type HarmKind string

// The values of HarmKind.
const (
	// TabletLost is a tablet's last up-to-date replica, dropped, erased or left without a pod.
	TabletLost HarmKind = "a tablet is lost"
	// TabletQuorum is a restart that leaves a tablet of three or more replicas unable to take writes, or one of
	// two unreadable.
	TabletQuorum HarmKind = "a tablet loses its quorum"
	// Undrained is a backend that goes with replicas on it, or an FE whose pod goes while Doris lists it.
	Undrained HarmKind = "a node goes that Doris has not let go of"
	// WritesLost is a backend that is dropped or erased with rows in its group-commit log.
	WritesLost HarmKind = "acknowledged rows are lost"
	// FEQuorum does not count a restart among fewer than three followers, which cannot be helped.
	FEQuorum        HarmKind = "the FEs lose their quorum"
	SecondCluster   HarmKind = "the cluster splits"
	InstanceDropped HarmKind = "an instance is dropped"
)

// Harm is a broken invariant.
type Harm struct {
	Kind   HarmKind
	Detail string
}

func (h Harm) Error() string { return string(h.Kind) + ": " + h.Detail }

func (s *Sim) harm(kind HarmKind, format string, args ...any) {
	if harm := (Harm{kind, fmt.Sprintf(format, args...)}); !slices.Contains(s.harms, harm) {
		s.harms = append(s.harms, harm)
	}
}

// Harms are all so far.
func (s *Sim) Harms() []Harm {
	defer s.lock()()

	return slices.Clone(s.harms)
}

// Departure is a container that is about to be stopped.
type Departure struct {
	ID string
	// ForGood is true if no other takes its place, Erased if its data goes with it, and LogErased if its
	// group-commit log does.
	ForGood, Erased, LogErased bool
}

// Blame records the harm that the departures do together, leaving out what was wrong before them.
func (s *Sim) Blame(departures []Departure) {
	defer s.lock()()

	leaving := map[*process]Departure{}
	names := []string{}
	for _, departure := range departures {
		if p := s.process(departure.ID); p != nil {
			leaving[p] = departure
			names = append(names, p.Pod)
		}
	}

	stays := func(p *process) bool { return leaving[p].ID == "" }
	for _, c := range s.clusters {
		if up, all := s.voters(c); all >= 3 && 2*len(up) > all && 2*len(where(up, stays)) <= all {
			s.harm(FEQuorum, "stopping %v leaves %d of %d followers", names, len(where(up, stays)), all)
		}

		for _, p := range s.members(c) {
			// A mid-2024 master hears of a drop only at its next tick.
			if leaving[p].ForGood && c.mode != registered {
				s.harm(Undrained, "%s is removed, and still listed as an FE", p.Pod)
			}
		}

		for _, b := range c.backends {
			if held := replicasOn(b, c.tables); leaving[b.heard].ForGood && held > 0 && c.mode == classic {
				s.harm(Undrained, "%s is removed with %d replicas on it", b.heard.Pod, held)
			}

			if rows := b.loggedRows(); rows > 0 && (leaving[b.heard].ForGood || leaving[b.heard].LogErased) {
				s.harm(WritesLost, "%s goes with %d rows in its group-commit log", b.heard.Pod, rows)
			}
		}

		s.blameTablets(c, leaving, names)
	}
}

func (s *Sim) blameTablets(c *cluster, leaving map[*process]Departure, names []string) {
	var lost, inquorate int
	for _, table := range c.userTables() {
		needed := 1
		if table.replicas >= 3 {
			needed = table.replicas/2 + 1
		}

		for _, t := range table.tablets {
			intact := where(t.replicas, (*replica).intact)
			readable := where(t.replicas, (*replica).readable)
			kept := where(intact, func(r *replica) bool { return !leaving[r.backend.heard].ForGood && !leaving[r.backend.heard].Erased })
			serving := where(readable, func(r *replica) bool { return leaving[r.backend.heard].ID == "" })
			if len(intact) > 0 && len(kept) == 0 {
				lost++
			} else if table.replicas > 1 && len(readable) >= needed && len(serving) < needed {
				inquorate++
			}
		}
	}

	if lost > 0 {
		s.harm(TabletLost, "%v hold the last replica of %d tablets", names, lost)
	}

	if inquorate > 0 {
		s.harm(TabletQuorum, "stopping %v leaves %d tablets with too few up-to-date replicas", names, inquorate)
	}
}

// userTables leave out Doris's own, whose statistics it can gather again.
func (c *cluster) userTables() []*table {
	return where(c.tables, func(t *table) bool { return t.db != internalDB && c.mode == classic })
}

func (c *cluster) lost() int { return c.without((*replica).intact) }

func (c *cluster) without(good func(*replica) bool) (tablets int) {
	for _, table := range c.userTables() {
		tablets += len(where(table.tablets, func(t *tablet) bool { return !slices.ContainsFunc(t.replicas, good) }))
	}

	return tablets
}
