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
	// Unrelated means that the cause of the exit is not the content of the files.
	Unrelated Evidence = iota
	// Suspicious means that corrupt files could explain the exit.
	Suspicious
	// DataLost means that etcd found part of its data missing. A check of the remaining files would not show that.
	DataLost
)

// environmentFault matches failures of the node or the pod, which say nothing about the data.
var environmentFault = anyOf(
	"permission denied",
	"operation not permitted",
	"read-only file system",
	"input/output error",
	"no space left on device",
	"disk quota exceeded",
	"too many open files",
	"cannot allocate memory",
	"out of memory",
	"address already in use",
	"cannot assign requested address",
	"file already locked",
)

// lostData matches the fatal messages with which etcd says that part of its data is missing.
var lostData = anyOf(
	// The Raft log is shorter than the leader, or the member's own records, know it to have been.
	`tocommit\(\d+\) is out of range`,
	`state\.commit \d+ is out of range`,
	`applied\(\d+\) is out of range`,
	// The database is older than the start of the log.
	`failed to recover v3 backend from snapshot.*snapshot file doesn't exist`,
	`database file .* does not match with snapshot`,
	// The log has a hole.
	`wal: (slice bounds out of range|snapshot not found|snapshot mismatch|file not found)`,
	// A page of the database is well-formed, but its content is not.
	`failed to unmarshal mvccpb\.KeyValue`,
)

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(strings.Join(patterns, "|"))
}

// maxLineLength bounds the memory for one line of the log. Only the start of a line matters.
const maxLineLength = 64 << 10

// logWatcher copies etcd's log to output, and keeps the lines that could explain an exit.
type logWatcher struct {
	output io.Writer
	// partialLine is the text since the last newline.
	partialLine []byte

	// removed is true once etcd has logged that the cluster removed this member.
	removed bool
	// firstFatal is the first fatal message. Later ones only repeat it, or are stack traces.
	firstFatal string
	// lastError is the last message that had an error, or was not JSON.
	lastError string
}

func (w *logWatcher) Write(text []byte) (int, error) {
	// Returning this error would close the pipe that etcd writes to, and so stop etcd.
	_, _ = w.output.Write(text)

	for piece := range bytes.Lines(text) {
		room := maxLineLength - len(w.partialLine)
		kept := piece[:min(len(piece), room)]
		w.partialLine = append(w.partialLine, kept...)

		if bytes.HasSuffix(piece, []byte("\n")) {
			w.endLine()
		}
	}

	return len(text), nil
}

// logEntry is the part of one of etcd's JSON log lines that matters here.
type logEntry struct {
	Level   string `json:"level"`
	Message string `json:"msg"`
	Error   string `json:"error"`
}

func (w *logWatcher) endLine() {
	line := bytes.TrimSpace(w.partialLine)
	w.partialLine = w.partialLine[:0]

	// Most lines have level info, and are not worth decoding.
	if len(line) == 0 || bytes.HasPrefix(line, []byte(`{"level":"info"`)) {
		return
	}

	var entry logEntry
	if err := json.Unmarshal(line, &entry); err != nil {
		w.notePlainLine(string(line))
		return
	}

	w.noteEntry(entry)
}

// notePlainLine handles a line that is not JSON, such as the Go runtime prints in a crash.
func (w *logWatcher) notePlainLine(line string) {
	if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
		w.noteFatal(line)
	}

	w.lastError = line
}

func (w *logWatcher) noteEntry(entry logEntry) {
	message := entry.Message
	if entry.Error != "" {
		// etcd begins every failure to start with these words, although discovery is not in use.
		message = strings.TrimPrefix(message+": "+entry.Error, "discovery failed: ")
		w.lastError = message
	}

	if entry.Level == "fatal" || entry.Level == "panic" {
		w.noteFatal(message)
	}

	if entry.Error == member.RemovalNotice {
		w.removed = true
	}
}

func (w *logWatcher) noteFatal(message string) {
	if w.firstFatal == "" {
		w.firstFatal = message
	}
}

// explainExit says why etcd ended. waitErr is the result of waiting for the process.
func (w *logWatcher) explainExit(waitErr error) Exit {
	// The last line may lack its newline.
	w.endLine()

	if w.removed {
		return Exit{Message: member.RemovalNotice}
	}

	failure, failed := errors.AsType[*exec.ExitError](waitErr)
	if !failed {
		return Exit{Message: "etcd stopped by itself"}
	}

	endedBySignal := !failure.Exited()
	if endedBySignal && w.firstFatal == "" {
		return explainSignal(failure)
	}

	reason := cmp.Or(w.firstFatal, w.lastError, failure.String())
	message := "etcd failed: " + reason

	switch {
	case environmentFault.MatchString(message):
		// This case comes first, because a failing disk can also cause the messages about lost data.
		return Exit{Message: message, Evidence: Unrelated}
	case lostData.MatchString(w.firstFatal):
		return Exit{Message: message, Evidence: DataLost}
	default:
		return Exit{Message: message, Evidence: Suspicious}
	}
}

func explainSignal(failure *exec.ExitError) Exit {
	if failure.String() == "signal: killed" {
		return Exit{Message: "etcd was killed, most likely for lack of memory; see spec.etcd.resources"}
	}

	return Exit{Message: "etcd ended on " + failure.String()}
}
