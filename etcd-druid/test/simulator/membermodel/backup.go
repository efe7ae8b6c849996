package membermodel

import "github.com/quartet-operators/quartet/etcd-druid/internal/member"

const storeDownProblem = "the store does not answer"

// storeState is the content of a store. Every revision up to latest can be restored.
type storeState struct {
	latest int64
	// highest also counts the history that a recovery has abandoned.
	highest int64
	// owner is the cluster that may write to the store, and ownerEtcd names its Etcd.
	owner     member.ID
	ownerEtcd string
}

// CutOffStores makes every store unreachable, or reachable again.
func (m *Model) CutOffStores(down bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.storesAreDown = down
}

// RequestBackup shows a request to a pod's backup container, which acts on it in the next Tick.
func (m *Model) RequestBackup(uid string, request member.BackupRequest) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if pod := m.podWithUID(uid); pod != nil {
		pod.request = request
	}
}

// storeOf returns the store of a pod that has a backup container. A store that is named for the first time is empty.
func (m *Model) storeOf(pod *podState) *storeState {
	location := pod.Backup.Store
	if m.stores[location] == nil {
		m.stores[location] = &storeState{}
	}

	return m.stores[location]
}

func (m *Model) backupState(pod *podState) member.BackupState {
	if !m.serves(pod) {
		return member.BackupStandby
	}

	volume := m.volumeOf(pod)
	leader := m.electLeader(volume.cluster)
	owner := m.storeOf(pod).owner

	switch {
	case leader != volume.memberID:
		return member.BackupStandby
	case m.storesAreDown:
		return member.BackupFailing
	case owner != 0 && owner != volume.cluster.id:
		return member.BackupRefused
	default:
		return member.BackupCurrent
	}
}

// runBackupContainer backs up the leader's data, and answers the pod's request.
func (m *Model) runBackupContainer(pod *podState) bool {
	if pod.Backup == nil {
		return false
	}

	content := m.storeOf(pod)
	state := m.backupState(pod)

	contentBefore := *content
	snapshotBefore := pod.snapshotAnswer
	fetchBefore := pod.fetchAnswer

	if state == member.BackupCurrent {
		m.backUp(pod)
	}

	m.recordClaim(pod)

	// A request is tried in every tick until it has succeeded.
	if !hasSucceeded(pod.snapshotAnswer, pod.request.Snapshot.ID) {
		pod.snapshotAnswer = m.answerSnapshot(pod, state)
	}

	if !hasSucceeded(pod.fetchAnswer, pod.request.Fetch.ID) {
		pod.fetchAnswer = m.answerFetch(pod)
	}

	return *content != contentBefore || pod.snapshotAnswer != snapshotBefore || pod.fetchAnswer != fetchBefore
}

func hasSucceeded(answer member.Answer, requestID string) bool {
	return answer.ID == requestID && answer.Revision != 0
}

// backUp brings the store up to the revision of the pod's cluster.
func (m *Model) backUp(pod *podState) {
	cluster := m.volumeOf(pod).cluster

	content := m.storeOf(pod)
	content.latest = cluster.revision
	content.highest = cluster.revision
	content.owner = cluster.id

	if content.ownerEtcd == "" {
		content.ownerEtcd = pod.Backup.Owner
	}
}

// recordClaim hands the store to a new cluster, if the pod's request asks for that and the store is as it expects.
func (m *Model) recordClaim(pod *podState) {
	claim := pod.request.Claim
	if claim.Cluster == 0 || m.storesAreDown {
		return
	}

	content := m.storeOf(pod)
	if content.owner != claim.Supersedes || content.highest >= claim.First {
		return
	}

	content.latest = min(content.latest, claim.Kept)
	content.highest = claim.First
	content.owner = claim.Cluster
	content.ownerEtcd = pod.Backup.Owner
}

func (m *Model) answerSnapshot(pod *podState, state member.BackupState) member.Answer {
	id := pod.request.Snapshot.ID
	if id == "" {
		return member.Answer{}
	}

	if state != member.BackupCurrent {
		return member.Answer{ID: id, Problem: string(state), Hopeless: state == member.BackupRefused}
	}

	return member.Answer{ID: id, Revision: m.volumeOf(pod).cluster.revision, File: "a snapshot"}
}

func (m *Model) answerFetch(pod *podState) member.Answer {
	fetch := pod.request.Fetch
	latest := m.storeOf(pod).latest

	switch {
	case fetch.ID == "":
		return member.Answer{}
	case m.storesAreDown:
		return member.Answer{ID: fetch.ID, Problem: storeDownProblem}
	case latest == 0 || fetch.Revision > latest:
		return member.Answer{ID: fetch.ID, Problem: "the backup does not reach that far", Hopeless: true}
	case fetch.Revision == 0:
		return member.Answer{ID: fetch.ID, Revision: latest}
	default:
		return member.Answer{ID: fetch.ID, Revision: fetch.Revision}
	}
}

// backupReport returns nil for a pod that has no backup container.
func (m *Model) backupReport(pod *podState) *member.BackupReport {
	if pod.Backup == nil {
		return nil
	}

	report := &member.BackupReport{
		Store:    pod.Backup.Store,
		State:    m.backupState(pod),
		Snapshot: pod.snapshotAnswer,
		Fetch:    pod.fetchAnswer,
	}

	switch report.State {
	case member.BackupFailing:
		report.Problem = storeDownProblem
	case member.BackupRefused:
		report.Problem = "the store holds another cluster's history"
	}

	isRecovering := pod.request.Fetch.ID != "" || pod.request.Claim.Cluster != 0
	needsSurvey := !m.serves(pod) || isRecovering || report.State == member.BackupRefused

	if !needsSurvey {
		return report
	}

	if m.storesAreDown {
		report.SurveyProblem = storeDownProblem
	} else {
		report.Survey = m.survey(pod)
	}

	return report
}

func (m *Model) survey(pod *podState) *member.Survey {
	content := m.storeOf(pod)

	survey := &member.Survey{Latest: content.latest, Highest: content.highest, Owner: content.owner}
	if content.ownerEtcd != pod.Backup.Owner {
		survey.OtherEtcd = content.ownerEtcd
	}

	return survey
}
