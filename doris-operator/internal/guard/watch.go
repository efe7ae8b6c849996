package guard

import (
	"context"
	"errors"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

const (
	// watchPeriod is far shorter than the seconds that a JVM needs before it writes any metadata.
	watchPeriod = 50 * time.Millisecond
	// restartDelay is the pause before an entry point that was killed runs again.
	restartDelay = time.Second
)

var errForbiddenFounding = errors.New("the entry point has begun to found a cluster")

// Watch runs the entry point of an empty classic FE, and returns its exit code. Each time that the entry point
// begins to found a cluster without permission, Watch kills it and runs it again. When the context ends, the entry
// point is sent SIGTERM.
func (g Guard) Watch(ctx context.Context) (int, error) {
	for {
		exitCode, err := g.runEntryPoint(ctx)
		if !errors.Is(err, errForbiddenFounding) {
			return exitCode, err
		}

		// On an overloaded node, the FE may have written metadata before it was killed. With that metadata, the next
		// start would complete the new cluster.
		if _, err := setMetadataAside(g.MetaDir); err != nil {
			return 0, err
		}

		g.Log.Print(noMasterNotice)

		select {
		case <-ctx.Done():
			return 0, nil
		case <-time.After(restartDelay):
		}
	}
}

// runEntryPoint runs the entry point once, and returns its exit code. If the entry point begins to found a cluster
// without permission, it is killed, and the error is errForbiddenFounding.
func (g Guard) runEntryPoint(ctx context.Context) (int, error) {
	group, err := startProcessGroup(g.EntryPoint)
	if err != nil {
		return 0, err
	}

	stopForwarding := context.AfterFunc(ctx, group.terminate)
	defer stopForwarding()

	// If the launch cannot be checked, it must not go on either.
	if err := g.awaitLaunch(group); err != nil {
		group.kill()
		return 0, err
	}

	return group.wait(), nil
}

// awaitLaunch returns once the entry point has started the FE in a way that is allowed, or has exited.
func (g Guard) awaitLaunch(group *processGroup) error {
	ticker := time.NewTicker(watchPeriod)
	defer ticker.Stop()

	for {
		select {
		case <-group.exited:
			return nil
		case <-ticker.C:
		}

		launch, err := g.findLaunch(group)
		if err != nil {
			return err
		}

		if launch == ForbiddenFounding {
			return errForbiddenFounding
		}

		if launch != NoLaunch {
			return nil
		}
	}
}

// findLaunch classifies the first process of the group that starts an FE. It returns NoLaunch if there is none.
func (g Guard) findLaunch(group *processGroup) (Launch, error) {
	foundFile, err := g.readOrder(guardcontract.FoundFile)
	if err != nil {
		return NoLaunch, err
	}

	commandLines, err := group.commandLines()
	if err != nil {
		return NoLaunch, err
	}

	for _, commandLine := range commandLines {
		launch := ClassifyLaunch(commandLine, foundFile)
		if launch != NoLaunch {
			return launch, nil
		}
	}

	return NoLaunch, nil
}
