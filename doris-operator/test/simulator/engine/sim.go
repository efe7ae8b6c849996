package engine

import (
	"slices"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// Settings say how long things take, and choose between behaviours on which Doris's releases differ. Times of type
// int are in ticks.
type Settings struct {
	// MasterSearch is how long an empty fe-0 looks for a master before it founds a cluster.
	MasterSearch int
	// CatchUp is how long a backend must be alive before its replicas heal.
	CatchUp int
	// ReplaceAfter is how long a backend must be dead before its replicas are created again on other backends.
	ReplaceAfter int
	// SafeTime is how long the meta service refuses to drop a new FE.
	SafeTime int
	// MetaServiceLag is how long a disaggregated master takes to read a drop or a decommission from the meta service.
	MetaServiceLag int
	// MovesPerTick is how many replicas can leave one backend in a tick.
	MovesPerTick int
	// HealthQueryTime is how long a client waits for the tablets' health, in real time.
	HealthQueryTime time.Duration

	// Release is the release of containers whose image and environment name none. The default is the latest.
	Release Release

	// NoInternalTables leaves out Doris's internal tables, which keep a cluster from shrinking below three backends.
	NoInternalTables bool
	// NoReplicaCheck accepts any decommission, as releases before March 2024 do.
	NoReplicaCheck bool
}

// Endpoint is a port of a pod.
type Endpoint struct {
	IP   string
	Port int
}

// Sim simulates any number of clusters. Set its exported fields before you use it. Its methods may then be called
// concurrently.
type Sim struct {
	Settings

	// Services returns the endpoints to which a Service forwards a port. It must not call the Sim.
	Services func(namespace, name string, port int) []Endpoint

	// mu guards all fields below, and everything that they point to. Unexported methods expect it to be held, unless
	// they take it themselves.
	mu sync.Mutex
	// clock counts the ticks so far.
	clock int
	// busy is true if anything has changed since the last tick, or is going to change without help.
	busy bool

	// processes are sorted by the names of their pods.
	processes []*process
	clusters  []*catalog

	// These three hold what is on volumes, by Container.storageKey.
	metadata   map[string]*metadata
	disks      map[string]*disk
	commitLogs map[string]*commitLog

	// stores hold what is in FoundationDB, by its connection string.
	stores map[string]*meta.Store

	// filledPercent is how much of a backend's disk other files take, by pod. The key allPods holds the default.
	filledPercent map[string]int

	// These record what has happened, for tests to inspect.
	harms         []Harm
	starts        []Start
	statements    []string
	healthQueries int
}

// New returns a simulator in which nothing runs yet. Its times suit the test kit.
func New() *Sim {
	return &Sim{
		Settings: Settings{
			MasterSearch:   2,
			CatchUp:        2,
			ReplaceAfter:   10,
			SafeTime:       15,
			MetaServiceLag: 3,
			MovesPerTick:   4,
		},
		Services:      func(string, string, int) []Endpoint { return nil },
		metadata:      map[string]*metadata{},
		disks:         map[string]*disk{},
		commitLogs:    map[string]*commitLog{},
		stores:        map[string]*meta.Store{},
		filledPercent: map[string]int{},
	}
}

// Tick lets one unit of time pass. It reports whether anything has changed since the last tick, or is going to
// change without help.
func (s *Sim) Tick() bool {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.clock++

	for _, cluster := range s.clusters {
		s.elect(cluster)

		if cluster.master != nil {
			s.runMaster(cluster)
		}
	}

	for _, proc := range s.processes {
		if proc.stage == stageBooting {
			s.boot(proc)
		}
	}

	busy := s.busy
	s.busy = false

	return busy
}

// runMaster does one tick of a master's background work.
func (s *Sim) runMaster(cluster *catalog) {
	s.updateServingFEs(cluster)
	s.syncWithMetaService(cluster)
	s.sendHeartbeats(cluster)
	s.commitLoggedRows(cluster)

	if cluster.mode == modeClassic {
		s.scheduleTablets(cluster)
	} else {
		s.rebalanceCaches(cluster)
	}
}

// ticksSince returns how much time has passed since an earlier value of the clock.
func (s *Sim) ticksSince(earlier int) int {
	return s.clock - earlier
}

// timeAt returns the date and time that Doris shows for a tick. A tick counts as one second.
func timeAt(tick int) time.Time {
	start := time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

	return start.Add(time.Duration(tick) * time.Second)
}

// find returns the first item that matches, or nil.
func find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}

	return nil
}

// filter returns the items that match, in a new slice.
func filter[T any](items []*T, matches func(*T) bool) []*T {
	var kept []*T

	for _, item := range items {
		if matches(item) {
			kept = append(kept, item)
		}
	}

	return kept
}

// count returns how many items match.
func count[T any](items []*T, matches func(*T) bool) int {
	return len(filter(items, matches))
}

// without returns all items but one, in a new slice. So a loop over the old slice may go on.
func without[T any](items []*T, removed *T) []*T {
	return filter(items, func(item *T) bool { return item != removed })
}

// isMajority reports whether part is more than half of total.
func isMajority(part, total int) bool {
	return 2*part > total
}

// majorityOf returns the smallest number that is more than half of total.
func majorityOf(total int) int {
	return total/2 + 1
}
