package testkit

import (
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

// fault is what happens to one write.
type fault int

const (
	noFault fault = iota
	// refuse fails the write before it is made.
	refuse
	// loseReply makes the write, and tells the operator that it failed.
	loseReply
	// crash makes the write, and ends the operator.
	crash
)

// journal is what the operator has done in one run, through all its crashes.
type journal struct {
	// faults says what happens to the write with the given index in writes.
	faults func(index int) fault
	// check runs after every write.
	check func() error
	// observer, if set, sees the objects at every moment.
	observer func(kubesim.Snapshot) error

	writes []string
	// effects are the writes that must not happen twice: creations, deletions and writes to the outside system.
	effects []string
	// violation is the first failure of check.
	violation error

	mu     sync.Mutex
	events []string
	// ownEvents leave out those about companions.
	ownEvents []string
	logs      []string
}

func (j *journal) nextFault() fault {
	if j.faults == nil {
		return noFault
	}

	return j.faults(len(j.writes))
}

func (j *journal) record(write, effect string) {
	j.writes = append(j.writes, write)
	if effect != "" {
		j.effects = append(j.effects, effect)
	}

	if j.violation == nil {
		if err := j.check(); err != nil {
			j.violation = fmt.Errorf("after write %d of the run (%s): %w", len(j.writes), write, err)
		}
	}
}

// offRecord runs preparations, whose writes get no faults and do not count.
func (j *journal) offRecord(prepare func() error) error {
	faults := j.faults
	writes := len(j.writes)
	effects := len(j.effects)
	j.faults = nil
	err := prepare()
	j.faults = faults
	j.writes = j.writes[:writes]
	j.effects = j.effects[:effects]

	return err
}

func (j *journal) last(n int) []string { return j.writes[max(len(j.writes)-n, 0):] }

func (j *journal) log(line string) {
	j.mu.Lock()
	defer j.mu.Unlock()

	j.logs = append(j.logs, line)
}

// recorder takes the events of one controller.
type recorder struct {
	*journal
	own bool
}

// Eventf implements events.EventRecorder.
func (r recorder) Eventf(_, _ runtime.Object, eventType, reason, _, note string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()

	event := eventType + " " + reason + " " + fmt.Sprintf(note, args...)
	r.events = append(r.events, event)
	if r.own {
		r.ownEvents = append(r.ownEvents, event)
	}
}
