package localetcd

import (
	"io"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// Process is one run of etcd. Its methods may be called from any goroutine.
type Process struct {
	command *exec.Cmd
	done    chan struct{}
	// exit is written once, before done is closed, and may be read only after that.
	exit Exit
}

// Start runs etcd and copies its log to output.
func (p Program) Start(configFile string, output io.Writer) (*Process, error) {
	// Both streams share one writer, so os/exec calls it from only one goroutine and it needs no lock.
	log := &logWatcher{output: output}
	command := exec.Command(p.Path, "--config-file", configFile)
	command.Stdout = log
	command.Stderr = log
	command.SysProcAttr = endWithParent()

	process := &Process{command: command, done: make(chan struct{})}
	started := make(chan error)

	go func() {
		// Linux kills etcd when the thread that started it ends, not the process. This goroutine therefore keeps
		// that thread for as long as etcd runs.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()

		err := command.Start()
		started <- err

		if err != nil {
			return
		}

		waitErr := command.Wait()
		process.exit = log.explainExit(waitErr)
		close(process.done)
	}()

	if err := <-started; err != nil {
		return nil, err
	}

	return process, nil
}

// Done returns a channel that is closed when etcd has ended.
func (p *Process) Done() <-chan struct{} {
	return p.done
}

// Running reports whether etcd is still running.
func (p *Process) Running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// Wait waits until etcd has ended, and returns why it ended.
func (p *Process) Wait() Exit {
	<-p.done

	return p.exit
}

// Stop sends etcd SIGTERM, which lets a leader transfer its leadership, and kills it after the grace period. It
// returns only when etcd has ended, so the caller may then move etcd's files.
func (p *Process) Stop(grace time.Duration) {
	// A signal fails only if the process has already ended.
	_ = p.command.Process.Signal(syscall.SIGTERM)

	select {
	case <-p.done:
	case <-time.After(grace):
		_ = p.command.Process.Kill()
		<-p.done
	}
}
