package sidecar

import (
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// model simulates a cluster and its backup over several days. Its sweeps and restores use the real code.
type model struct {
	*WithT
	store  backupdata.Store
	policy member.Retention
	now    time.Time

	// history and era are the present cluster's.
	history *backupdata.History
	era     format.Era
	// states lists what this cluster and the ones before it have held, oldest first.
	states         []state
	storedRevision int64
	hasLostFiles   bool
}

// state is what a cluster held from a time on.
type state struct {
	since    time.Time
	history  *backupdata.History
	revision int64
}

// newModel returns a cluster that has one full snapshot in dir.
func newModel(t *rapid.T, dir string, policy member.Retention) *model {
	history := backupdata.NewHistory()
	m := &model{
		WithT:          NewWithT(t),
		store:          backupdata.NewStore(t, dir),
		policy:         policy,
		now:            history.Now,
		history:        history,
		era:            format.Era{Number: 1, Cluster: 1, Began: history.Now},
		storedRevision: history.Head,
	}

	m.store.WriteEra(m.era)
	m.takeFull(t)

	m.now = m.now.Add(time.Minute)
	m.recordState()
	m.now = m.now.Add(time.Minute)

	return m
}

func (m *model) recordState() {
	m.states = append(m.states, state{since: m.now, history: m.history, revision: m.history.Head})
}

func (m *model) stateAt(when time.Time) state {
	var found state
	for _, candidate := range m.states {
		if !candidate.since.After(when) {
			found = candidate
		}
	}

	return found
}

func (m *model) advanceTime(t *rapid.T) {
	pauses := []time.Duration{time.Minute, time.Hour, 5 * time.Hour, 20 * time.Hour}

	m.now = m.now.Add(rapid.SampledFrom(pauses).Draw(t, "pause"))
}

func (m *model) write(t *rapid.T) {
	m.advanceTime(t)

	// A commit advances the history's clock by one step, so this makes the change happen at m.now.
	m.history.Now = m.now.Add(-m.history.Step)
	m.history.Commit(backupdata.Change{
		Key:    rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "key"),
		Value:  m.now.String(),
		Delete: rapid.Bool().Draw(t, "delete"),
	})

	m.recordState()
}

// flush stores a delta with the latest changes, if there are any, and a heartbeat.
func (m *model) flush() {
	if m.history.Head > m.storedRevision {
		m.store.WriteDelta(m.history.Between(m.storedRevision+1, m.history.Head), format.None)
		m.storedRevision = m.history.Head
	}

	m.store.WriteNote(format.Heartbeat{
		At:      m.now,
		Cluster: m.era.Cluster,
		Stored:  m.storedRevision,
		Reached: m.storedRevision,
	})
}

func (m *model) takeFull(t *rapid.T) {
	m.advanceTime(t)
	m.flush()

	buckets := map[string]map[string]string{"key": m.history.Records(m.storedRevision), "meta": nil}
	database := m.store.Database(buckets)
	m.store.WriteSnapshot(format.Name{Kind: format.Full, Last: m.storedRevision, Taken: m.now}, backupdata.WithHash(database))
}

func (m *model) catalog(t *rapid.T) format.Catalog {
	catalog, err := format.List(t.Context(), m.store)
	m.Expect(err).NotTo(HaveOccurred())

	return catalog
}

func (m *model) sweep(t *rapid.T) {
	m.advanceTime(t)
	m.flush()

	catalog := m.catalog(t)
	plan := planSweep(catalog, m.era, m.policy, m.now)
	heartbeats := expiredHeartbeats(catalog, m.era.Cluster)

	for _, key := range slices.Concat(plan.keys, heartbeats) {
		m.Expect(os.Remove(m.store.Path(key))).To(Succeed())
	}
}

// loseFile deletes a random snapshot or heartbeat.
func (m *model) loseFile(t *rapid.T) {
	catalog := m.catalog(t)

	var keys []string
	for _, file := range catalog.Files {
		keys = append(keys, file.Key())
	}

	for _, heartbeat := range catalog.Heartbeats {
		keys = append(keys, heartbeat.Key())
	}

	if len(keys) == 0 {
		return
	}

	lost := rapid.SampledFrom(keys).Draw(t, "lost")
	m.Expect(os.Remove(m.store.Path(lost))).To(Succeed())
	m.hasLostFiles = true
}

// drawPastTime returns a random time of the model's past, and favors times within the retention window.
func (m *model) drawPastTime(t *rapid.T) time.Time {
	earliest := m.states[0].since

	windowStart := m.now.Add(-m.policy.Deltas)
	if windowStart.After(earliest) {
		withinWindow := rapid.Bool().Draw(t, "recent")
		if withinWindow {
			earliest = windowStart
		}
	}

	totalMinutes := int64(m.now.Sub(earliest) / time.Minute)
	minutes := rapid.Int64Range(0, totalMinutes-1).Draw(t, "minutes")

	// The model's events happen at whole minutes, so half a minute later the state is unambiguous.
	return earliest.Add(time.Duration(minutes)*time.Minute + 30*time.Second)
}

// checkRestoreToRandomTime checks the property: a restore gives exactly the state of that time, or it is refused, which
// is allowed only outside the window or after a loss. It returns the restored revision, and false after a refusal.
func (m *model) checkRestoreToRandomTime(t *rapid.T) (int64, bool) {
	m.flush()

	when := m.drawPastTime(t)
	path := m.store.Path("restored")

	result, err := restore.Replay(t.Context(), m.store, member.Target{Time: when.Format(time.RFC3339)}, path, nil)
	if err != nil {
		outsideWindow := m.now.Sub(when) > m.policy.Deltas

		m.Expect(err).To(MatchError(restore.ErrImpossible))
		m.Expect(m.hasLostFiles || outsideWindow).To(BeTrue(), "refused within the window: %v", err)

		return 0, false
	}

	expected := m.stateAt(when)
	got := withoutPlaceholders(backupdata.ReadBucket(t, path, "key"))
	want := withoutPlaceholders(expected.history.Records(expected.revision))
	m.Expect(got).To(Equal(want), "at %s", when)

	return result.Revision, true
}

// withoutPlaceholders drops the empty records that only mark the first revision after a restore.
func withoutPlaceholders(records map[string]string) map[string]string {
	maps.DeleteFunc(records, func(_, record string) bool { return record == "" })

	return records
}

// restore replaces the cluster with one that is restored to a random time, if the store can restore that time.
func (m *model) restore(t *rapid.T) {
	const revisionsPerEra = 1_000_000_000

	m.advanceTime(t)

	kept, restored := m.checkRestoreToRandomTime(t)
	if !restored {
		return
	}

	sourceIndex := slices.IndexFunc(m.states, func(candidate state) bool { return candidate.revision == kept })
	source := m.states[sourceIndex].history

	number := m.era.Number + 1
	m.era = format.Era{
		Number:  number,
		Cluster: member.ID(number),
		Kept:    kept,
		First:   int64(number) * revisionsPerEra,
		Reached: m.history.Head,
		Began:   m.now,
	}
	m.store.WriteEra(m.era)

	m.history = source.Restored(kept, m.era.First, m.now)
	m.storedRevision = m.era.First
	m.recordState()

	if rapid.Bool().Draw(t, "writes before the first snapshot") {
		m.write(t)
	}

	m.takeFull(t)
}

func TestARestoreToAnyTimeIsExactOrRefused(t *testing.T) {
	backupdata.FixSeed(t)
	t.Parallel()
	parentDir := t.TempDir()

	policies := []member.Retention{
		{Limit: 7, Daily: true, Deltas: day},
		{Limit: 1, Deltas: day},
		{Exponential: true, Deltas: 3 * day},
	}

	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(parentDir, "store") //nolint:usetesting // Each of many runs removes its own.
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		defer os.RemoveAll(dir)

		policy := rapid.SampledFrom(policies).Draw(t, "policy")
		m := newModel(t, dir, policy)

		// Writes are listed three times, to make them more frequent.
		actions := []func(*rapid.T){m.write, m.write, m.write, m.takeFull, m.sweep, m.restore}
		if rapid.Bool().Draw(t, "files get lost") {
			actions = append(actions, m.loseFile)
		}

		steps := rapid.IntRange(5, 40).Draw(t, "steps")
		for range steps {
			index := rapid.IntRange(0, len(actions)-1).Draw(t, "action")
			actions[index](t)
		}

		m.sweep(t)

		for range 8 {
			m.checkRestoreToRandomTime(t)
		}
	})
}
