package guard

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// signalExitCodeBase is what a shell adds to the number of a signal to get the exit code of a process that it ended.
const signalExitCodeBase = 128

// processGroup is a running command together with all the processes that it starts.
type processGroup struct {
	leader *exec.Cmd
	// id is the process group's ID, which is the leader's PID. System calls address a whole group as -id.
	id int
	// exited is closed once the leader has exited.
	exited chan struct{}
}

// startProcessGroup starts a command in a new process group. The command writes to the guard's own output.
func startProcessGroup(commandLine []string) (*processGroup, error) {
	leader := exec.Command(commandLine[0], commandLine[1:]...)
	leader.Stdout = os.Stdout
	leader.Stderr = os.Stderr
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}

	if err := leader.Start(); err != nil {
		return nil, err
	}

	group := &processGroup{leader: leader, id: leader.Process.Pid, exited: make(chan struct{})}

	go func() {
		// The result is read from leader.ProcessState.
		_ = leader.Wait()

		close(group.exited)
	}()

	return group, nil
}

// wait waits for the leader to exit, and returns its exit code as a shell would.
func (p *processGroup) wait() int {
	<-p.exited

	status := p.leader.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return signalExitCodeBase + int(status.Signal())
	}

	return p.leader.ProcessState.ExitCode()
}

// terminate sends SIGTERM to every process of the group.
func (p *processGroup) terminate() {
	_ = syscall.Kill(-p.id, syscall.SIGTERM)
}

// kill ends every process of the group, and waits until they are gone.
func (p *processGroup) kill() {
	_ = syscall.Kill(-p.id, syscall.SIGKILL)

	<-p.exited

	// The guard is the container's first process, so the leader's orphans become its children, and it must reap them.
	// Wait4 fails once none is left.
	for {
		_, err := syscall.Wait4(-p.id, nil, 0, nil)
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}

// commandLines returns the command line of each process in the group.
func (p *processGroup) commandLines() ([][]string, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}

	var commandLines [][]string

	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			// The entry is not a process.
			continue
		}

		// From here on, an error means that the process has just ended.
		groupID, err := syscall.Getpgid(pid)
		if err != nil || groupID != p.id {
			continue
		}

		arguments, err := os.ReadFile(filepath.Join("/proc", entry.Name(), "cmdline"))
		if err != nil {
			continue
		}

		commandLines = append(commandLines, strings.Split(string(arguments), "\x00"))
	}

	return commandLines, nil
}
