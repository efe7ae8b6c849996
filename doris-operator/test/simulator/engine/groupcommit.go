package engine

// commitLog is the group-commit log in a backend's Container.LogDirs.
// Source: wal_manager.cpp.
type commitLog struct {
	entries []logEntry
}

// logEntry holds rows that asynchronous group commit has acknowledged, and that are so far only in one backend's log.
type logEntry struct {
	table *table
	rows  int
	// dueAt is the tick at which the rows are committed to the table.
	dueAt int
}

// logRows stands for many small loads. Each goes to any running backend that is not being decommissioned, even a CN.
// Source: GroupCommitManager.java.
func (s *Sim) logRows(cluster *catalog, table *table, rows int) error {
	backends := filter(cluster.backends, func(b *backend) bool { return b.isRunning() && !b.decommissioning })
	if len(backends) == 0 {
		return refuse("No alive backend")
	}

	for i, be := range backends {
		// Adding i gives the remainder of the division to the last backends, so the shares add up to rows.
		share := (rows + i) / len(backends)

		log := be.process.commitLog
		log.entries = append(log.entries, logEntry{table: table, rows: share, dueAt: s.clock + table.commitInterval})
	}

	return nil
}

// commitLoggedRows commits the rows that are due. A backend can do that only while it runs, and the cluster lists it.
// Source: group_commit_mgr.cpp.
func (s *Sim) commitLoggedRows(cluster *catalog) {
	for _, be := range cluster.backends {
		if be.isRunning() && be.loggedRows() > 0 {
			be.process.commitLog.commitDue(s.clock)
			s.busy = true
		}
	}
}

func (l *commitLog) commitDue(now int) {
	var remaining []logEntry

	for _, entry := range l.entries {
		if entry.dueAt <= now {
			entry.table.rows += entry.rows
		} else {
			remaining = append(remaining, entry)
		}
	}

	l.entries = remaining
}

// loggedRows counts the rows that are only in the backend's group-commit log.
func (b *backend) loggedRows() int {
	if b.process == nil {
		return 0
	}

	rows := 0
	for _, entry := range b.process.commitLog.entries {
		rows += entry.rows
	}

	return rows
}
