package engine

import (
	"fmt"
	"slices"
)

// HarmKind is a type of damage that the operator must never cause.
type HarmKind string

// The values of HarmKind.
const (
	// TabletLost means that a tablet's last up-to-date replica was dropped, erased or left without a pod.
	TabletLost HarmKind = "a tablet is lost"
	// TabletQuorum means that a restart left a tablet with three or more replicas unable to take writes, or a tablet
	// with two replicas unreadable.
	TabletQuorum HarmKind = "a tablet loses its quorum"
	// Undrained means that a backend was removed with replicas on it, or an FE's pod while Doris still listed the FE.
	Undrained HarmKind = "a node is removed while Doris still needs it"
	// WritesLost means that a backend was dropped or erased with rows in its group-commit log.
	WritesLost HarmKind = "acknowledged rows are lost"
	// FEQuorum means that most followers were gone. A restart among fewer than three followers does not count,
	// because that cannot be avoided.
	FEQuorum HarmKind = "the FEs lose their quorum"
	// SecondCluster means that an FE founded or recovered a cluster while the first one still existed.
	SecondCluster HarmKind = "the cluster splits"
	// InstanceDropped means that an instance was dropped at the meta service, which erases all its data.
	InstanceDropped HarmKind = "an instance is dropped"
)

// fewestThatSurviveALoss is the smallest number of followers or replicas that keeps a majority when one is gone.
const fewestThatSurviveALoss = 3

// Harm is one case of damage.
type Harm struct {
	Kind   HarmKind
	Detail string
}

func (h Harm) Error() string {
	return string(h.Kind) + ": " + h.Detail
}

// Harms returns all damage so far.
func (s *Sim) Harms() []Harm {
	s.mu.Lock()
	defer s.mu.Unlock()

	return slices.Clone(s.harms)
}

func (s *Sim) recordHarm(kind HarmKind, format string, args ...any) {
	harm := Harm{Kind: kind, Detail: fmt.Sprintf(format, args...)}

	if !slices.Contains(s.harms, harm) {
		s.harms = append(s.harms, harm)
	}
}

// Departure describes a container that is about to be stopped.
type Departure struct {
	// ID is the container's.
	ID string
	// ForGood is true if no other container will take its place.
	ForGood bool
	// Erased is true if its data is on no volume that outlives it.
	Erased bool
	// LogErased is true if its group-commit log is on no such volume.
	LogErased bool
}

// departingProcesses are processes that are stopped together.
type departingProcesses struct {
	// byProcess returns the zero Departure for a process that stays.
	byProcess map[*process]Departure
	pods      []string
}

func (d departingProcesses) stays(proc *process) bool {
	_, departs := d.byProcess[proc]
	return !departs
}

// CheckDepartures records the harm that it does to stop these containers together. What was already broken before
// does not count.
func (s *Sim) CheckDepartures(departures []Departure) {
	s.mu.Lock()
	defer s.mu.Unlock()

	departing := departingProcesses{byProcess: map[*process]Departure{}}

	for _, departure := range departures {
		if proc := s.processByID(departure.ID); proc != nil {
			departing.byProcess[proc] = departure
			departing.pods = append(departing.pods, proc.Pod)
		}
	}

	for _, cluster := range s.clusters {
		s.checkDepartingFrontends(cluster, departing)
		s.checkDepartingBackends(cluster, departing)
		s.checkDepartingReplicas(cluster, departing)
	}
}

func (s *Sim) checkDepartingFrontends(cluster *catalog, departing departingProcesses) {
	running, total := s.voters(cluster)
	staying := count(running, departing.stays)

	losesQuorum := isMajority(len(running), total) && !isMajority(staying, total)
	if losesQuorum && total >= fewestThatSurviveALoss {
		s.recordHarm(FEQuorum, "stopping %v leaves %d of %d followers", departing.pods, staying, total)
	}

	// Such a master hears of a drop only at its next tick, so it may still list an FE that was dropped in time.
	if cluster.mode == modeRegistered {
		return
	}

	for _, member := range s.members(cluster) {
		if departing.byProcess[member].ForGood {
			s.recordHarm(Undrained, "%s is removed, and still listed as an FE", member.Pod)
		}
	}
}

func (s *Sim) checkDepartingBackends(cluster *catalog, departing departingProcesses) {
	for _, be := range cluster.backends {
		departure := departing.byProcess[be.process]

		if departure.ForGood && cluster.mode == modeClassic {
			if replicas := replicasOn(be, cluster.tables); replicas > 0 {
				s.recordHarm(Undrained, "%s is removed with %d replicas on it", be.process.Pod, replicas)
			}
		}

		losesLog := departure.ForGood || departure.LogErased
		if rows := be.loggedRows(); losesLog && rows > 0 {
			s.recordHarm(WritesLost, "%s goes with %d rows in its group-commit log", be.process.Pod, rows)
		}
	}
}

func (s *Sim) checkDepartingReplicas(cluster *catalog, departing departingProcesses) {
	lost := 0
	withoutQuorum := 0

	for _, table := range cluster.userTables() {
		for _, tablet := range table.tablets {
			switch {
			case departing.wouldEraseLastReplica(tablet):
				lost++
			case departing.wouldBreakQuorum(tablet, table.replicationNum):
				withoutQuorum++
			}
		}
	}

	if lost > 0 {
		s.recordHarm(TabletLost, "%v hold the last replica of %d tablets", departing.pods, lost)
	}

	if withoutQuorum > 0 {
		s.recordHarm(TabletQuorum,
			"stopping %v leaves %d tablets with too few up-to-date replicas", departing.pods, withoutQuorum)
	}
}

// wouldEraseLastReplica reports whether the tablet has an intact replica now, and has none after the departures.
func (d departingProcesses) wouldEraseLastReplica(tablet *tablet) bool {
	intact := filter(tablet.replicas, (*replica).isIntact)

	kept := count(intact, func(r *replica) bool {
		departure := d.byProcess[r.backend.process]
		return !departure.ForGood && !departure.Erased
	})

	return len(intact) > 0 && kept == 0
}

// wouldBreakQuorum reports whether the tablet has enough readable replicas now, and has too few after the departures.
func (d departingProcesses) wouldBreakQuorum(tablet *tablet, replicationNum int) bool {
	// No restart can keep a single replica available.
	if replicationNum <= 1 {
		return false
	}

	needed := 1
	if replicationNum >= fewestThatSurviveALoss {
		needed = majorityOf(replicationNum)
	}

	readable := filter(tablet.replicas, (*replica).isReadable)
	staying := count(readable, func(r *replica) bool { return d.stays(r.backend.process) })

	return len(readable) >= needed && staying < needed
}

// userTables returns the tables whose replicas must not be lost. Doris's internal table is not among them, because
// Doris can gather its statistics again. A disaggregated cluster has no replicas at all.
func (c *catalog) userTables() []*table {
	if c.mode != modeClassic {
		return nil
	}

	return filter(c.tables, func(t *table) bool { return t.database != internalDatabase })
}

// lostTablets counts the users' tablets that have no up-to-date replica on any disk.
func (c *catalog) lostTablets() int {
	return c.tabletsWithNoReplica((*replica).isIntact)
}

// tabletsWithNoReplica counts the users' tablets of which no replica matches.
func (c *catalog) tabletsWithNoReplica(matches func(*replica) bool) int {
	total := 0

	for _, table := range c.userTables() {
		total += count(table.tablets, func(t *tablet) bool { return !slices.ContainsFunc(t.replicas, matches) })
	}

	return total
}
