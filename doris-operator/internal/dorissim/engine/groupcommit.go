package engine

import (
	"slices"
	"strings"
)

// loggedRows have been acknowledged by asynchronous group commit, and are so far only in one backend's log.
// Source: wal_manager.cpp, which keeps the log below storage_root_path.
type loggedRows struct {
	table *table
	rows  int
	// due is the tick at which they are committed.
	due int
}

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
		b.heard.disk.log = append(b.heard.disk.log, loggedRows{table: t, rows: share, due: s.clock + t.commitInterval})
	}

	return nil
}

// commitLogs needs the backend to run, and to be a member. Source: group_commit_mgr.cpp.
func (s *Sim) commitLogs(c *cluster) {
	for _, b := range where(c.backends, func(b *backend) bool { return b.runs() && b.loggedRows() > 0 }) {
		s.busy = true

		disk := b.heard.disk
		disk.log = slices.DeleteFunc(disk.log, func(entry loggedRows) bool {
			if entry.due > s.clock {
				return false
			}

			entry.table.rows += entry.rows
			return true
		})
	}
}

func (b *backend) loggedRows() (rows int) {
	if b.heard == nil || b.heard.disk.erased {
		return 0
	}

	for _, entry := range b.heard.disk.log {
		rows += entry.rows
	}

	return rows
}
