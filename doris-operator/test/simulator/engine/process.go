package engine

import (
	"cmp"
	"slices"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// recoveryFlag makes an FE recover a cluster from its own metadata alone.
const recoveryFlag = "--metadata_failure_recovery"

// stage says how far a process has come.
type stage int

const (
	// stageEntryPoint means that the entry point runs, and has not launched Doris yet.
	stageEntryPoint stage = iota
	// stageBooting means that Doris has been launched, and has not opened its data yet.
	stageBooting
	stageRunning
	stageExited
)

// process is one run of a container.
type process struct {
	Container

	stage      stage
	createdAt  int
	launchedAt int
	// serving is true once its ports are open. An FE opens them only when there is a master.
	serving bool
	// note says why it has come no further.
	note string

	// launchCommand is the command that the entry point is about to run, or has run, to start Doris.
	launchCommand []string
	// host is what the node calls itself. It is set at the launch.
	host string
	// ports are the node's ports, by their keys in the conf. They are set at the launch.
	ports map[string]int

	// joins is the cluster that an empty FE is going to join. If it is nil, the FE founds a cluster.
	joins *catalog
	// metadata is what an FE has on its volume.
	metadata *metadata
	// settings are an FE's run-time settings, which last only as long as the process.
	settings map[string]string

	// disk and commitLog are what a backend has on its volumes.
	disk      *disk
	commitLog *commitLog
	// localMode is true for a compute node whose conf lacks deploy_mode.
	localMode bool

	// store is what a meta service has in FoundationDB.
	store *meta.Store
}

func (p *process) isRecovering() bool {
	return slices.Contains(p.launchCommand, recoveryFlag)
}

// Status is the state of a container.
type Status struct {
	// Launch is set while the entry point is about to run this command. Sim.Launch lets it do so.
	Launch []string
	// Serving is true once Doris has opened its ports.
	Serving bool
	// Exited is true if the container has ended. Stop it, and start it again under a new ID.
	Exited bool
	// Failed is true if the container is set up wrongly, so that starting it again would not help.
	Failed bool
	// Parked is true in debug mode, which opens the liveness port and no other.
	Parked bool
	// Note says why the container has come no further.
	Note string
	// RoleFile holds the contents of an FE's image/ROLE.
	RoleFile string
}

// Start records one launch of Doris in a pod.
type Start struct {
	Pod   string
	Image string
	// Recovery is true for an FE that was told to recover.
	Recovery bool
}

// Run gives a container a turn. It starts the container first if its ID is new.
func (s *Sim) Run(container Container) Status {
	s.mu.Lock()
	defer s.mu.Unlock()

	proc := s.ensureProcess(container)

	var status Status

	if proc.stage == stageEntryPoint {
		// Until the launch, the entry point sees changes of the container's files.
		proc.Container = container

		status = s.runEntryPoint(proc)
		proc.launchCommand = status.Launch
		proc.note = status.Note
	}

	status.Serving = proc.serving
	status.Exited = proc.stage == stageExited
	status.Note = proc.note

	if proc.metadata != nil {
		status.RoleFile = proc.metadata.roleFile()
	}

	return status
}

// Launch lets a container's entry point run the command that Status.Launch has announced, if there is one.
func (s *Sim) Launch(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	proc := s.processByID(id)
	if proc == nil {
		return
	}

	if proc.stage == stageEntryPoint && proc.launchCommand != nil {
		s.launch(proc)
	}
}

// LaunchCommand starts Doris for an entry point that runs outside the simulator, such as a real one.
func (s *Sim) LaunchCommand(container Container, command []string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	proc := s.ensureProcess(container)
	proc.launchCommand = command

	helperFlag := slices.Index(command, "--helper")
	if helperFlag >= 0 && proc.mode() == modeClassic {
		proc.joins = s.clusterOfHelper(proc, command[helperFlag+1])
	}

	s.launch(proc)
}

// clusterOfHelper returns the cluster of the FE at an address. If that FE does not answer, it returns a cluster that
// never has a master, so that the new FE waits and founds nothing.
func (s *Sim) clusterOfHelper(proc *process, address string) *catalog {
	helper, err := s.reach(proc, address, editLogPortKey)
	if err != nil {
		return &catalog{}
	}

	return helper.metadata.cluster
}

func (s *Sim) launch(proc *process) {
	proc.stage = stageBooting
	proc.launchedAt = s.clock
	proc.note = ""
	proc.host = proc.advertisedHost()
	proc.ports = proc.Ports()

	s.starts = append(s.starts, Start{Pod: proc.Pod, Image: proc.Image, Recovery: proc.isRecovering()})
	s.busy = true
}

// Stop ends a container, and erases all its data that is on no volume.
func (s *Sim) Stop(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	proc := s.processByID(id)
	if proc == nil {
		return
	}

	s.exit(proc, "it was stopped")
	s.processes = without(s.processes, proc)

	// A container's own file system counts as a volume with the container's ID.
	s.erase(id)
}

func (s *Sim) exit(proc *process, reason string) {
	proc.stage = stageExited
	proc.serving = false
	proc.note = reason
	s.busy = true
}

func (s *Sim) processByID(id string) *process {
	return find(s.processes, func(p *process) bool { return p.ID == id })
}

// ensureProcess returns a container's process. It creates one if the container's ID is new.
func (s *Sim) ensureProcess(container Container) *process {
	if existing := s.processByID(container.ID); existing != nil {
		return existing
	}

	proc := &process{Container: container, createdAt: s.clock}

	s.processes = append(s.processes, proc)
	slices.SortStableFunc(s.processes, comparePodNames)
	s.busy = true

	return proc
}

// comparePodNames puts shorter names first, so that be-9 comes before be-10.
func comparePodNames(a, b *process) int {
	if len(a.Pod) != len(b.Pod) {
		return cmp.Compare(len(a.Pod), len(b.Pod))
	}

	return cmp.Compare(a.Pod, b.Pod)
}
