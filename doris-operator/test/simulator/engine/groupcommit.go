package engine

import (
	"slices"
	"strings"
)

// loggedRows have been acknowledged by asynchronous group commit, and are so far only in one backend's log.
// Source: wal_manager.cpp.
type loggedRows struct {
	table *table
	rows  int
	// due is the tick at which they are committed.
	due int
}

// commitLog is what a backend finds in its Container.LogDirs.
type commitLog struct{ entries []loggedRows }

// setGroupCommit follows SessionVariable.java.
func setGroupCommit(x call) (Result, error) {
	x.asyncCommit = strings.EqualFold(x.text(0), "async_mode")
	return Result{}, nil
}

// logRows stands for many small loads. Each goes to any live backend that is not leaving, a CN too.
// Source: GroupCommitManager.java.
func (s *Sim) logRows(c *cluster, t *table, rows int) error {
	backends := where(c.backends, func(b *backend) bool { return b.runs() && !b.decommissioning })
	if len(backends) == 0 {
		return refuse("No alive backend")
	}

	for i, b := range backends {
		share := (rows + i) / len(backends)
		b.heard.log.entries = append(b.heard.log.entries, loggedRows{
			table: t,
			rows:  share,
			due:   s.clock + t.commitInterval,
		})
	}

	return nil
}

// commitLogs needs the backend to run, and to be a member. Source: group_commit_mgr.cpp.
func (s *Sim) commitLogs(c *cluster) {
	for _, b := range where(c.backends, func(b *backend) bool { return b.runs() && b.loggedRows() > 0 }) {
		s.busy = true

		log := b.heard.log
		log.entries = slices.DeleteFunc(log.entries, func(entry loggedRows) bool {
			if entry.due > s.clock {
				return false
			}

			entry.table.rows += entry.rows

			return true
		})
	}
}

func (b *backend) loggedRows() (rows int) {
	if b.heard == nil {
		return 0
	}

	for _, entry := range b.heard.log.entries {
		rows += entry.rows
	}

	return rows
}
