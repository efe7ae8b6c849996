package localetcd

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"regexp"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Exit says why etcd ended.
type Exit struct {
	Message  string
	Evidence Evidence
}

// Evidence is what an exit says about the member's files.
type Evidence int

const (
	// Unrelated means that etcd ended for a reason that lies elsewhere.
	Unrelated Evidence = iota
	// Suspicious means that it failed in a way that corrupt files could explain.
	Suspicious
	// DataLost means that etcd itself found part of its data missing, which no check of the files
	// that remain would show.
	DataLost
)

var (
	outsideCause = regexp.MustCompile(strings.Join([]string{
		"permission denied", "operation not permitted", "read-only file system", "input/output error",
		"no space left on device", "disk quota exceeded", "too many open files", "cannot allocate memory",
		"out of memory", "address already in use", "cannot assign requested address", "file already locked",
	}, "|"))
	lostData = regexp.MustCompile(strings.Join([]string{
		// Raft: the log is shorter than the leader, or the member's own records, know it to have been.
		`tocommit\(\d+\) is out of range`, `state\.commit \d+ is out of range`, `applied\(\d+\) is out of range`,
		// The database is older than the start of the log.
		`failed to recover v3 backend from snapshot.*snapshot file doesn't exist`, `database file .* does not match with snapshot`,
		// The log has a hole.
		`wal: (slice bounds out of range|snapshot not found|snapshot mismatch|file not found)`,
		// A page is well-formed and its content is not.
		`failed to unmarshal mvccpb\.KeyValue`,
	}, "|"))
)

const (
	removalNotice = member.RemovalNotice
	// maxLine bounds memory. Only the start of a line matters.
	maxLine = 64 << 10
)

// logWatcher passes etcd's log on, and keeps the lines that could explain an exit.
type logWatcher struct {
	output io.Writer
	line   []byte

	removed bool
	// firstFatal, because a panic goes on to print its message again and a stack for each goroutine.
	firstFatal    string
	lastComplaint string
}

func (w *logWatcher) Write(text []byte) (int, error) {
	// A log that cannot be written is no reason to break etcd's pipe.
	_, _ = w.output.Write(text)

	for piece := range bytes.Lines(text) {
		w.line = append(w.line, piece[:min(len(piece), maxLine-len(w.line))]...)
		if piece[len(piece)-1] == '\n' {
			w.endLine()
		}
	}

	return len(text), nil
}

func (w *logWatcher) endLine() {
	line := bytes.TrimSpace(w.line)
	w.line = w.line[:0]

	if len(line) == 0 || bytes.HasPrefix(line, []byte(`{"level":"info"`)) {
		return
	}

	var entry struct{ Level, Msg, Error string }
	if json.Unmarshal(line, &entry) != nil {
		if bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: ")) {
			w.firstFatal = cmp.Or(w.firstFatal, string(line))
		}

		w.lastComplaint = string(line)

		return
	}

	message := entry.Msg
	if entry.Error != "" {
		// etcd heads every failure to start with these words, though no discovery is in use.
		message = strings.TrimPrefix(message+": "+entry.Error, "discovery failed: ")
		w.lastComplaint = message
	}

	if entry.Level == "fatal" || entry.Level == "panic" {
		w.firstFatal = cmp.Or(w.firstFatal, message)
	}

	w.removed = w.removed || entry.Error == removalNotice
}

// explain takes the result of waiting for the process.
func (w *logWatcher) explain(err error) Exit {
	w.endLine()

	failure, failed := errors.AsType[*exec.ExitError](err)
	switch {
	case w.removed:
		return Exit{Message: removalNotice}
	case !failed:
		return Exit{Message: "etcd stopped by itself"}
	case !failure.Exited() && w.firstFatal == "":
		if failure.String() == "signal: killed" {
			return Exit{Message: "etcd was killed, most likely for lack of memory; see spec.etcd.resources"}
		}

		return Exit{Message: "etcd ended on " + failure.String()}
	}

	exit := Exit{Message: "etcd failed: " + cmp.Or(w.firstFatal, w.lastComplaint, failure.String())}
	switch {
	case outsideCause.MatchString(exit.Message):
		exit.Evidence = Unrelated
	case lostData.MatchString(w.firstFatal):
		exit.Evidence = DataLost
	default:
		exit.Evidence = Suspicious
	}

	return exit
}
