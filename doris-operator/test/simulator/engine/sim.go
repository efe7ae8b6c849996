// Package engine simulates Doris clusters and their images' entry points, for tests only. It knows nothing of
// Kubernetes, and moves only when it is told to, so the test kit and the pods on kind can share it.
//
// Each rule names the files in Doris's source that it follows. Functions that name none are the simulator's own.
package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// Settings are how long things take, in ticks, and the answers on which Doris's releases differ or are unknown.
type Settings struct {
	// Search is how long an empty fe-0 looks for a master before it founds a cluster.
	Search int
	// CatchUp is how long a backend is alive before its replicas heal, and Replace how long it is dead before
	// they are made anew elsewhere.
	CatchUp, Replace int
	// SafeTime is how long the meta service refuses to drop a new FE.
	SafeTime int
	// Moves is how many replicas leave one backend in a tick.
	Moves int
	// Lag is how long a disaggregated master takes to read a drop or a decommission from the meta service.
	Lag int
	// HealthWalk is how long a client waits for the tablets' health, in real time.
	HealthWalk time.Duration

	// Release is that of containers whose image and environment name none. The default is the latest.
	Release Release

	// NoInternalTables leaves out Doris's own, which keep a cluster from shrinking below three backends.
	NoInternalTables bool
	// NoReplicaCheck accepts any decommission, as releases before March 2024 do.
	NoReplicaCheck bool
}

// Endpoint is a port of a pod.
type Endpoint struct {
	IP   string
	Port int
}

// Sim is any number of clusters. Its fields are set before it is used.
type Sim struct {
	Settings
	// Services returns where a Service sends a port. It must not call the Sim.
	Services func(namespace, name string, port int) []Endpoint

	mu    sync.Mutex
	clock int
	busy  bool
	// processes are in the order of their pods' names.
	processes []*process
	// metadata, disks and logs are by Container.place, and stores by FoundationDB's connection string.
	metadata map[string]*metadata
	disks    map[string]*disk
	logs     map[string]*commitLog
	stores   map[string]*meta.Store
	clusters []*cluster
	filled   map[string]int

	harms       []Harm
	starts      []Start
	statements  []string
	healthWalks int
}

// New returns a simulator in which nothing runs, with times that suit the test kit.
func New() *Sim {
	return &Sim{
		Settings: Settings{Search: 2, CatchUp: 2, Replace: 10, SafeTime: 15, Moves: 4, Lag: 3},
		Services: func(string, string, int) []Endpoint { return nil },
		metadata: map[string]*metadata{},
		disks:    map[string]*disk{},
		stores:   map[string]*meta.Store{},
		filled:   map[string]int{},
		logs:     map[string]*commitLog{},
	}
}

type stage int

const (
	scripting stage = iota
	booting
	running
	exited
)

// process is one life of a container.
type process struct {
	Container
	stage             stage
	created, launched int
	// address is what it calls itself, and ports are by their keys in the conf, both as of its launch.
	address string
	ports   map[string]int
	// serving is true once its ports are open, which for an FE takes a master.
	serving bool
	// launch is what its script would run now, and note why it has come no further.
	launch []string
	note   string

	// An FE has metadata, and settings that last as long as the process.
	helper   *cluster
	metadata *metadata
	settings map[string]string
	disk     *disk
	log      *commitLog
	// localMode is true of a compute node whose conf lacks deploy_mode.
	localMode bool
	store     *meta.Store
}

func (s *Sim) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}

	return nil
}

func where[T any](items []*T, matches func(*T) bool) []*T {
	return slices.DeleteFunc(slices.Clone(items), func(item *T) bool { return !matches(item) })
}

func (s *Sim) process(id string) *process {
	return find(s.processes, func(p *process) bool { return p.ID == id })
}

// Status is how a container is doing.
type Status struct {
	// Launch is set while its entry point is about to run this command, which Sim.Launch lets it do.
	Launch  []string
	Serving bool
	// Exited containers must be stopped, and started under a new ID. Failed ones would only exit again.
	Exited, Failed bool
	// Parked is true in debug mode, which opens the liveness port and no other.
	Parked bool
	Note   string
	// RoleFile is an FE's image/ROLE.
	RoleFile string
}

// Run gives a container a turn, and starts it if its ID is new.
func (s *Sim) Run(c Container) (status Status) {
	defer s.lock()()

	p := s.start(c)
	if p.stage == scripting {
		p.Container = c
		status = s.script(p)
		p.launch = status.Launch
		p.note = status.Note
	}

	status.Serving = p.serving
	status.Exited = p.stage == exited
	status.Note = p.note
	if p.metadata != nil {
		status.RoleFile = p.metadata.roleFile()
	}

	return status
}

// start returns a container's process, which it creates if the ID is new.
func (s *Sim) start(c Container) *process {
	if p := s.process(c.ID); p != nil {
		return p
	}

	p := &process{Container: c, created: s.clock}
	s.processes = append(s.processes, p)
	slices.SortStableFunc(s.processes, func(a, b *process) int {
		return cmp.Or(len(a.Pod)-len(b.Pod), cmp.Compare(a.Pod, b.Pod))
	})
	s.busy = true

	return p
}

// Stop ends a container, and with it whatever it has kept on no volume.
func (s *Sim) Stop(id string) {
	defer s.lock()()

	if p := s.process(id); p != nil {
		s.exit(p, "it was stopped")
		s.processes = slices.DeleteFunc(s.processes, func(other *process) bool { return other == p })
		s.erase(id)
	}
}

func (s *Sim) exit(p *process, why string) {
	p.stage = exited
	p.serving = false
	p.note = why
	s.busy = true
}

// Erase destroys what is on a volume.
func (s *Sim) Erase(volume string) {
	defer s.lock()()

	s.erase(volume)
}

func (s *Sim) erase(volume string) {
	maps.DeleteFunc(s.metadata, func(place string, _ *metadata) bool { return strings.Contains(place, "<"+volume+">") })

	for place, disk := range s.disks {
		if strings.Contains(place, "<"+volume+">") {
			disk.erased = true
			delete(s.disks, place)
		}
	}

	for place, log := range s.logs {
		if strings.Contains(place, "<"+volume+">") {
			log.entries = nil
			delete(s.logs, place)
		}
	}
}

// Tick lets time pass, and reports whether anything has changed, or will by itself.
func (s *Sim) Tick() (busy bool) {
	defer s.lock()()

	s.clock++

	for _, c := range s.clusters {
		s.elect(c)

		if c.master != nil {
			s.followMetaService(c)
			s.beat(c)
			s.commitLogs(c)
			s.keepTablets(c)
		}
	}

	for _, p := range s.processes {
		s.boot(p)
	}

	busy = s.busy
	s.busy = false

	return busy
}

func timeAt(tick int) time.Time {
	return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(tick) * time.Second)
}
