package guard

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// watchPeriod is far below the seconds that a JVM takes to write any metadata.
const watchPeriod = 50 * time.Millisecond

const noMasterNotice = "this FE is empty and has found no master. It founds no cluster unless its pod has the " +
	"annotation " + guardcontract.FoundAnnotation + "=true, and goes on looking"

var errForbidden = errors.New("the entry point has begun to found a cluster")

// Guard runs one FE's entry point.
type Guard struct {
	Command
	// Orders is OrderMount.
	Orders string
	// DefaultMetaDir is the constant of that name.
	DefaultMetaDir string
	Log            *log.Logger
}

// Prepare sets a dropped member's metadata aside. Unless the plan says to Watch, the guard's work is done.
func (g Guard) Prepare() (Plan, error) {
	// Later entry points need no link, so an image that cannot be written to may still start.
	if err := linkRoleFile(g.MetaDir, g.DefaultMetaDir); err != nil {
		g.Log.Printf("an entry point from before June 2025 will not find this FE's metadata: %v", err)
	}

	role, err := readOptional(filepath.Join(g.MetaDir, RoleFile))
	if err != nil {
		return Plan{}, err
	}

	dropped, err := g.order(guardcontract.DroppedFile)
	if err != nil {
		return Plan{}, err
	}

	plan := Decide(role, dropped)
	if plan.SetAside != "" {
		aside, err := setAside(g.MetaDir)
		if err != nil {
			return plan, fmt.Errorf("setting aside the metadata of %s, which has been dropped: %w", plan.SetAside, err)
		}

		g.Log.Printf(
			"%s has been dropped, so this FE joins as a new one. Its metadata is now in %s", plan.SetAside, aside)
	}

	return plan, nil
}

func (g Guard) order(name string) (string, error) {
	content, err := readOptional(filepath.Join(g.Orders, name))
	if content == nil {
		return "", err
	}

	return *content, err
}

// Watch runs an empty classic FE's entry point, anew each time that it would found a cluster without an order, and
// returns its exit code. Ending the context passes SIGTERM on.
func (g Guard) Watch(ctx context.Context) (code int, err error) {
	for {
		code, err = g.attempt(ctx)
		if !errors.Is(err, errForbidden) {
			return code, err
		}

		// On a starved node the FE may have come far enough to write some, on which the next start would found.
		if _, err := setAside(g.MetaDir); err != nil {
			return 0, err
		}

		g.Log.Print(noMasterNotice)

		select {
		case <-ctx.Done():
			return 0, nil
		case <-time.After(time.Second):
		}
	}
}

func (g Guard) attempt(ctx context.Context) (int, error) {
	entry := exec.Command(g.EntryPoint[0], g.EntryPoint[1:]...)
	entry.Stdout = os.Stdout
	entry.Stderr = os.Stderr
	entry.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := entry.Start(); err != nil {
		return 0, err
	}

	group := entry.Process.Pid
	ended := make(chan error, 1)
	go func() { ended <- entry.Wait() }()
	defer context.AfterFunc(ctx, func() { _ = syscall.Kill(-group, syscall.SIGTERM) })()

	ticker := time.NewTicker(watchPeriod)
	defer ticker.Stop()

	for {
		select {
		case <-ended:
			if status := entry.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
				return 128 + int(status.Signal()), nil
			}

			return entry.ProcessState.ExitCode(), nil
		case <-ticker.C:
		}

		verdict, err := g.judgeGroup(group)
		if err != nil {
			_ = syscall.Kill(-group, syscall.SIGKILL)
			<-ended
			reap(group)

			return 0, err
		}

		if verdict != Unrelated {
			ticker.Stop()
		}
	}
}

func (g Guard) judgeGroup(group int) (Verdict, error) {
	processes, err := os.ReadDir("/proc")
	if err != nil {
		return Unrelated, err
	}

	found, err := g.order(guardcontract.FoundFile)
	if err != nil {
		return Unrelated, err
	}

	for _, process := range processes {
		pid, err := strconv.Atoi(process.Name())
		if err != nil {
			continue
		}

		if its, err := syscall.Getpgid(pid); err != nil || its != group {
			continue
		}

		// One that has just ended has none.
		line, _ := os.ReadFile(filepath.Join("/proc", process.Name(), "cmdline"))
		verdict := Judge(strings.Split(string(line), "\x00"), found)
		if verdict == Forbidden {
			return verdict, errForbidden
		}
		if verdict != Unrelated {
			return verdict, nil
		}
	}

	return Unrelated, nil
}

// reap waits for a killed group's orphans, which fall to the guard as a container's first process.
func reap(group int) {
	for {
		if _, err := syscall.Wait4(-group, nil, 0, nil); err != nil && !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}
