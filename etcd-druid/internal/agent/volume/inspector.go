package volume

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	summaryTimeout = 30 * time.Second
	// fullCheckTimeout is for the questions that read the whole database.
	fullCheckTimeout = 10 * time.Minute
)

// corruptionCrash matches the ways in which bbolt crashes on corrupt pages. It does not match a lack of memory.
// Exactly one of the two groups holds the reason.
var corruptionCrash = regexp.MustCompile(`(?m)^(?:panic: (.+)|fatal error: (fault|stack overflow))$`)

// Inspector examines a stopped member's data. Its value is the path of the etcd-agent program, which it runs as a
// child process: bbolt trusts its file, and a corrupt one can crash the whole process.
type Inspector string

// Summary reads the facts that decide whether, and how, etcd may start.
func (i Inspector) Summary(ctx context.Context, volume Volume) (Summary, error) {
	output, err := i.runChild(ctx, questionSummary, volume, summaryTimeout)
	if err != nil {
		return Summary{}, err
	}

	var summary Summary
	err = json.Unmarshal([]byte(output.stdout), &summary)

	return summary, err
}

// FindDamage reads the whole log and database, and describes what is corrupt. It returns "" if both are intact, and
// an error if it cannot tell.
func (i Inspector) FindDamage(ctx context.Context, volume Volume) (string, error) {
	output, err := i.runChild(ctx, questionDamage, volume, fullCheckTimeout)
	damage, filesWereRead := strings.CutPrefix(output.stdout, readableLine)

	if filesWereRead && err == nil {
		return damage, nil
	}

	crash := corruptionCrash.FindStringSubmatch(output.stderr)
	if filesWereRead && crash != nil {
		reason := crash[1] + crash[2]
		return corruptDatabasePrefix + "reading it ends in: " + reason, nil
	}

	if err != nil {
		return "", err
	}

	return "", errors.New("the check gave no answer")
}

// Revision returns the database's revision, or zero if the database is corrupt. It returns an error if it cannot
// tell.
func (i Inspector) Revision(ctx context.Context, volume Volume) (int64, error) {
	output, err := i.runChild(ctx, questionRevision, volume, fullCheckTimeout)
	revision, fileWasRead := strings.CutPrefix(output.stdout, readableLine)

	if fileWasRead {
		foundCorruption := err == nil && revision == ""
		if foundCorruption || corruptionCrash.MatchString(output.stderr) {
			return 0, nil
		}
	}

	if err != nil {
		return 0, err
	}

	return strconv.ParseInt(revision, 10, 64)
}

type childOutput struct {
	stdout string
	stderr string
}

// runChild runs Inspect in a child process. It returns the output with an error too, because the output tells a
// crash on corrupt data from any other failure.
func (i Inspector) runChild(
	ctx context.Context, question string, volume Volume, timeout time.Duration,
) (childOutput, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	var stdout, stderr strings.Builder
	child := exec.CommandContext(ctx, string(i), InspectCommand, question, string(volume))
	child.Stdout = &stdout
	child.Stderr = &stderr

	err := child.Run()
	output := childOutput{stdout: stdout.String(), stderr: stderr.String()}
	if err != nil {
		firstLine, _, _ := strings.Cut(output.stderr, "\n")
		return output, fmt.Errorf("%w: %s", err, firstLine)
	}

	return output, nil
}
