package membermodel

import (
	"cmp"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const storeIsDown = "the store does not answer"

// bucket is what a store holds: every revision up to latest, for a restore.
type bucket struct {
	latest, highest int64
	owner           member.ID
	etcd            string
}

// CutOffStores makes every store unreachable, or reachable again.
func (m *Model) CutOffStores(down bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.storeIsDown = down
}

// Ask shows a request to a pod's backup container, which acts on it in the next Tick.
func (m *Model) Ask(uid string, request member.BackupRequest) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if p := m.podWithUID(uid); p != nil {
		p.request = request
	}
}

func (m *Model) bucketOf(p *pod) *bucket {
	if m.stores[p.Backup.Store] == nil {
		m.stores[p.Backup.Store] = &bucket{}
	}

	return m.stores[p.Backup.Store]
}

func (m *Model) serves(p *pod) bool {
	return m.runs(p) && p.age > 0 && m.quorate(m.volumes[p.Volume].cluster)
}

func (m *Model) backupState(p *pod) member.BackupState {
	v := m.volumes[p.Volume]
	held := m.bucketOf(p)
	switch {
	case !m.serves(p) || m.leader(v.cluster) != v.id:
		return member.BackupStandby
	case m.storeIsDown:
		return member.BackupFailing
	case held.owner != 0 && held.owner != v.cluster.id:
		return member.BackupRefused
	}

	return member.BackupCurrent
}

// backUp stores what the leader has, and answers the pod's request.
func (m *Model) backUp(p *pod) (moved bool) {
	if p.Backup == nil {
		return false
	}

	held := m.bucketOf(p)
	c := m.volumes[p.Volume].cluster
	state := m.backupState(p)
	before := *held
	snapshot := p.snapshot
	fetch := p.fetch

	if state == member.BackupCurrent {
		*held = bucket{latest: c.revision, highest: c.revision, owner: c.id, etcd: cmp.Or(held.etcd, p.Backup.Owner)}
	}

	claim := p.request.Claim
	if claim.Cluster != 0 && !m.storeIsDown && held.owner == claim.Supersedes && held.highest < claim.First {
		*held = bucket{
			latest:  min(held.latest, claim.Kept),
			highest: claim.First,
			owner:   claim.Cluster,
			etcd:    p.Backup.Owner,
		}
	}

	asked := p.request.Snapshot
	if p.snapshot.ID != asked.ID || asked.ID != "" && p.snapshot.Revision == 0 {
		p.snapshot = member.Answer{ID: asked.ID}
		if asked.ID != "" && state == member.BackupCurrent {
			p.snapshot.Revision = c.revision
			p.snapshot.File = "a snapshot"
		} else if asked.ID != "" {
			p.snapshot.Problem = string(state)
			p.snapshot.Hopeless = state == member.BackupRefused
		}
	}

	if asked := p.request.Fetch; p.fetch.ID != asked.ID || p.fetch.Revision == 0 {
		p.fetch = m.fetch(held, asked)
	}

	return before != *held || snapshot != p.snapshot || fetch != p.fetch
}

func (m *Model) fetch(held *bucket, asked member.Fetch) member.Answer {
	switch {
	case asked.ID == "":
		return member.Answer{}
	case m.storeIsDown:
		return member.Answer{ID: asked.ID, Problem: storeIsDown}
	case held.latest == 0 || asked.Revision > held.latest:
		return member.Answer{ID: asked.ID, Problem: "the backup does not reach that far", Hopeless: true}
	}

	return member.Answer{ID: asked.ID, Revision: cmp.Or(asked.Revision, held.latest)}
}

func (m *Model) backupReport(p *pod) *member.BackupReport {
	if p.Backup == nil {
		return nil
	}

	held := m.bucketOf(p)
	report := &member.BackupReport{Store: p.Backup.Store, State: m.backupState(p), Snapshot: p.snapshot, Fetch: p.fetch}
	report.Problem = map[member.BackupState]string{
		member.BackupFailing: storeIsDown,
		member.BackupRefused: "the store holds another cluster's history",
	}[report.State]

	switch {
	case m.serves(p) && report.State != member.BackupRefused && p.request.Fetch.ID == "" && p.request.Claim.Cluster == 0:
	case m.storeIsDown:
		report.SurveyProblem = storeIsDown
	default:
		report.Survey = &member.Survey{Latest: held.latest, Highest: held.highest, Owner: held.owner}
		if held.etcd != p.Backup.Owner {
			report.Survey.OtherEtcd = held.etcd
		}
	}

	return report
}
