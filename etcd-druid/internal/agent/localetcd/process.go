package localetcd

import (
	"io"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// Process is one run of etcd.
type Process struct {
	command *exec.Cmd
	done    chan struct{}
	exit    Exit
}

// Start runs etcd and copies its log to output.
func (p Program) Start(configFile string, output io.Writer) (*Process, error) {
	log := &logWatcher{output: output}
	command := exec.Command(p.Path, "--config-file", configFile)
	command.Stdout = log
	command.Stderr = log
	command.SysProcAttr = endWithParent()

	process := &Process{command: command, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// The parent that the kernel watches is this thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()

		err := command.Start()
		started <- err

		if err == nil {
			process.exit = log.explain(command.Wait())
			close(process.done)
		}
	}()

	if err := <-started; err != nil {
		return nil, err
	}

	return process, nil
}

// Done is closed when etcd has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Running reports whether etcd has not ended yet.
func (p *Process) Running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// Wait returns how etcd ended.
func (p *Process) Wait() Exit {
	<-p.done
	return p.exit
}

// Stop asks etcd to end, which lets a leader hand over, and kills it when the grace has run out.
func (p *Process) Stop(grace time.Duration) {
	// Signals fail only if the process has ended already.
	_ = p.command.Process.Signal(syscall.SIGTERM)

	select {
	case <-p.done:
	case <-time.After(grace):
		_ = p.command.Process.Kill()
		<-p.done
	}
}
