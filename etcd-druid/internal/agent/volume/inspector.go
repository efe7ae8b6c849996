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

// Inspector is the path of the etcd-agent program. It opens a stopped member's database in a child
// process, because bbolt trusts its file and can take the whole process down with it.
type Inspector string

// Summary reads what decides whether, and how, etcd may start.
func (i Inspector) Summary(ctx context.Context, v Volume) (Summary, error) {
	answer, _, err := i.ask(ctx, askSummary, v, 30*time.Second)
	if err != nil {
		return Summary{}, err
	}

	var summary Summary
	err = json.Unmarshal([]byte(answer), &summary)

	return summary, err
}

// crashOnBadPages matches how bbolt dies on corruption, as opposed to a lack of memory.
var crashOnBadPages = regexp.MustCompile(`(?m)^(?:panic: (.+)|fatal error: (fault|stack overflow))$`)

// FindDamage reads the whole log and database, and describes what is corrupt, if anything is. An
// error means that the check could not tell.
func (i Inspector) FindDamage(ctx context.Context, v Volume) (string, error) {
	answer, stderr, err := i.ask(ctx, askDamage, v, 10*time.Minute)
	damage, wasRead := strings.CutPrefix(answer, readable)
	if err == nil && wasRead {
		return damage, nil
	}

	if crash := crashOnBadPages.FindStringSubmatch(stderr); crash != nil && wasRead {
		return corruptDatabase + "reading it ends in: " + crash[1] + crash[2], nil
	}

	if err == nil {
		err = errors.New("the check gave no answer")
	}

	return "", err
}

// Revision is that of the database, or zero if that is corrupt. An error means that the check could not tell.
func (i Inspector) Revision(ctx context.Context, v Volume) (int64, error) {
	answer, stderr, err := i.ask(ctx, askRevision, v, 10*time.Minute)
	revision, wasRead := strings.CutPrefix(answer, readable)
	switch {
	case wasRead && (err == nil && revision == "" || crashOnBadPages.MatchString(stderr)):
		return 0, nil
	case err != nil:
		return 0, err
	}

	return strconv.ParseInt(revision, 10, 64)
}

func (i Inspector) ask(
	ctx context.Context, question string, v Volume, limit time.Duration,
) (answer, stderr string, err error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	var out, errOut strings.Builder
	child := exec.CommandContext(ctx, string(i), InspectCommand, question, string(v))
	child.Stdout = &out
	child.Stderr = &errOut
	if err = child.Run(); err != nil {
		firstLine, _, _ := strings.Cut(errOut.String(), "\n")
		err = fmt.Errorf("%w: %s", err, firstLine)
	}

	return out.String(), errOut.String(), err
}
