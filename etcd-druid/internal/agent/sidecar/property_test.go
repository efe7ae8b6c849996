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

// model is a cluster and its backup over days. Its sweeps and restores are the real ones.
type model struct {
	*WithT
	store  backupdata.Store
	policy member.Retention
	now    time.Time

	// history is the present cluster's, and states are what it and those before it have held, in order.
	history *backupdata.History
	era     format.Era
	states  []state
	stored  int64
	lossy   bool
}

// state is what a cluster held from a time on.
type state struct {
	since    time.Time
	history  *backupdata.History
	revision int64
}

func (m *model) noteState() {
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

func (m *model) pass(t *rapid.T) {
	m.now = m.now.Add(rapid.SampledFrom([]time.Duration{time.Minute, time.Hour, 5 * time.Hour, 20 * time.Hour}).Draw(t, "pause"))
}

func (m *model) write(t *rapid.T) {
	m.pass(t)

	m.history.Now = m.now.Add(-m.history.Step)
	m.history.Commit(backupdata.Change{
		Key:    rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "key"),
		Value:  m.now.String(),
		Delete: rapid.Bool().Draw(t, "delete"),
	})

	m.noteState()
}

func (m *model) flush() {
	if m.history.Head > m.stored {
		m.store.Delta(m.history.Between(m.stored+1, m.history.Head), format.None)
		m.stored = m.history.Head
	}

	m.store.Note(format.Heartbeat{At: m.now, Cluster: m.era.Cluster, Stored: m.stored, Reached: m.stored})
}

func (m *model) takeFull(t *rapid.T) {
	m.pass(t)
	m.flush()

	database := m.store.Database(map[string]map[string]string{"key": m.history.Records(m.stored), "meta": nil})
	m.store.Pack(format.Name{Kind: format.Full, Last: m.stored, Taken: m.now}, backupdata.Seal(database))
}

func (m *model) catalog(t *rapid.T) format.Catalog {
	catalog, err := format.List(t.Context(), m.store)
	m.Expect(err).NotTo(HaveOccurred())

	return catalog
}

func (m *model) sweep(t *rapid.T) {
	m.pass(t)
	m.flush()

	catalog := m.catalog(t)
	keys, _ := expired(catalog, m.era, m.policy, m.now)
	for _, key := range append(keys, expiredHeartbeats(catalog, m.era.Cluster)...) {
		m.Expect(os.Remove(m.store.Path(key))).To(Succeed())
	}
}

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

	m.Expect(os.Remove(m.store.Path(rapid.SampledFrom(keys).Draw(t, "lost")))).To(Succeed())
	m.lossy = true
}

// tryTime restores to any time. That gives the model's state, or is refused outside the window.
func (m *model) tryTime(t *rapid.T) (restored int64, ok bool) {
	m.flush()

	// Half-minutes lie between the model's events.
	earliest := m.states[0].since
	if recent := m.now.Add(-m.policy.Deltas); recent.After(earliest) && rapid.Bool().Draw(t, "recent") {
		earliest = recent
	}

	minutes := rapid.Int64Range(0, int64(m.now.Sub(earliest)/time.Minute)-1).Draw(t, "minutes")
	when := earliest.Add(time.Duration(minutes)*time.Minute + 30*time.Second)

	path := m.store.Path("restored")
	result, err := restore.Replay(t.Context(), m.store, member.Target{Time: when.Format(time.RFC3339)}, path, nil)
	if err != nil {
		m.Expect(err).To(MatchError(restore.ErrImpossible))
		m.Expect(m.lossy || m.now.Sub(when) > m.policy.Deltas).To(BeTrue(), "refused within the window: %v", err)

		return 0, false
	}

	expected := m.stateAt(when)
	m.Expect(withoutJumps(backupdata.Dump(t, path, "key"))).To(Equal(withoutJumps(expected.history.Records(expected.revision))), "at %s", when)

	return result.Revision, true
}

// withoutJumps drops the records that only hold the place of a restore's first revision.
func withoutJumps(records map[string]string) map[string]string {
	maps.DeleteFunc(records, func(_, record string) bool { return record == "" })

	return records
}

func (m *model) restore(t *rapid.T) {
	m.pass(t)

	kept, ok := m.tryTime(t)
	if !ok {
		return
	}

	from := m.states[slices.IndexFunc(m.states, func(s state) bool { return s.revision == kept })].history
	number := m.era.Number + 1
	m.era = format.Era{
		Number:  number,
		Cluster: member.ID(number),
		Kept:    kept,
		First:   int64(number) * 1e9,
		Reached: m.history.Head,
		Began:   m.now,
	}

	m.store.Era(m.era)

	m.history = from.Restored(kept, m.era.First, m.now)
	m.stored = m.era.First
	m.noteState()

	if rapid.Bool().Draw(t, "writes before the first snapshot") {
		m.write(t)
	}

	m.takeFull(t)
}

func TestARestoreToAnyTimeIsExactOrRefused(t *testing.T) {
	backupdata.FixSeed(t)
	t.Parallel()
	parent := t.TempDir()

	policies := []member.Retention{
		{Limit: 7, Daily: true, Deltas: day},
		{Limit: 1, Deltas: day},
		{Exponential: true, Deltas: 3 * day},
	}

	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		dir, err := os.MkdirTemp(parent, "store") //nolint:usetesting // Each of many runs removes its own.
		g.Expect(err).NotTo(HaveOccurred())
		defer os.RemoveAll(dir)

		history := backupdata.NewHistory()
		m := &model{
			WithT:   g,
			store:   backupdata.NewStore(t, dir),
			policy:  rapid.SampledFrom(policies).Draw(t, "policy"),
			now:     history.Now,
			history: history,
			era:     format.Era{Number: 1, Cluster: 1, Began: history.Now},
			stored:  history.Head,
		}

		m.store.Era(m.era)
		m.takeFull(t)
		m.now = m.now.Add(time.Minute)
		m.noteState()
		m.now = m.now.Add(time.Minute)

		actions := []func(*rapid.T){m.write, m.write, m.write, m.takeFull, m.sweep, m.restore}
		if rapid.Bool().Draw(t, "files get lost") {
			actions = append(actions, m.loseFile)
		}

		for range rapid.IntRange(5, 40).Draw(t, "steps") {
			actions[rapid.IntRange(0, len(actions)-1).Draw(t, "action")](t)
		}

		m.sweep(t)

		for range 8 {
			m.tryTime(t)
		}
	})
}
