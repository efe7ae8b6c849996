package ceph

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// wordsInDescription is how many of a command's arguments an error repeats.
const wordsInDescription = 3

// exitError is the failure of one of Ceph's programs. They exit with an errno.
type exitError struct {
	errno   syscall.Errno
	message string
}

func (e exitError) Error() string {
	return e.message
}

// ignoreErrno returns nil if the error is that of a program which exited with the given errno.
func ignoreErrno(err error, errno syscall.Errno) error {
	exited, isExitError := errors.AsType[exitError](err)
	if isExitError && exited.errno == errno {
		return nil
	}

	return err
}

// run runs one of Ceph's programs. Unless into is nil, it asks for JSON and decodes that.
func (c Commands) run(ctx context.Context, into any, program string, args ...string) error {
	if into != nil {
		args = append(args, "--format=json")
	}

	firstWords := args[:min(len(args), wordsInDescription)]
	description := program + " " + strings.Join(firstWords, " ")

	return c.execute(ctx, into, description, program, args)
}

// execute runs a program, which its errors call by the description. They never include the program's standard
// output, because that may contain keys.
func (c Commands) execute(ctx context.Context, into any, description, program string, args []string) error {
	var stderr bytes.Buffer

	command := exec.CommandContext(ctx, program, args...)
	command.Env = append(os.Environ(), c.Env...)
	command.Stderr = &stderr
	command.WaitDelay = time.Second

	stdout, err := command.Output()
	if ctx.Err() != nil {
		return fmt.Errorf("Ceph does not answer %.60s in time", description) //nolint:staticcheck // Ceph is a name.
	}

	if exited, hasExited := errors.AsType[*exec.ExitError](err); hasExited {
		// The last line has the cause. The lines before it have times, which would change a status on every try.
		return exitError{
			errno:   syscall.Errno(exited.ExitCode()), //nolint:gosec // An exit code is at most 255.
			message: fmt.Sprintf("%.60s: %.300s", description, lastLine(stderr.String())),
		}
	}
	if err != nil {
		return err
	}

	if into == nil {
		return nil
	}

	if err := json.Unmarshal(stdout, into); err != nil {
		return fmt.Errorf("%s has not printed the JSON that was expected", description)
	}

	return nil
}

func lastLine(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")

	return lines[len(lines)-1]
}
