package member

import (
	"path"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// What the agent and the backup container of one pod share.
const (
	// BackupReportFile, in RunMount, holds a BackupReport. The backup container rewrites it several
	// times in each BackupReportLife, so an older one is a dead container's.
	BackupReportFile = "backup-report.json"
	BackupReportLife = 20 * time.Second
	// FetchDir, in DataMount, holds the database that a Fetch has made.
	FetchDir = "restoration.temp"
	// BackupRequestAnnotation carries a BackupRequest, as JSON, and BackupRequestFile in OrderMount shows it.
	BackupRequestAnnotation = "etcd.quartet.dev/backup-request"
	BackupRequestFile       = "backup-request.json"
)

// FetchedFile is where the database of a Fetch is, below DataMount.
func FetchedFile(id string) string { return path.Join(FetchDir, path.Base(id)+".db") }

// BackupConfig is how a cluster is backed up.
type BackupConfig struct {
	Store store.Location `json:"store"`
	// CredentialsDir has a file for each key of the store's Secret. Without it, the pod's identity is used.
	CredentialsDir string `json:"credentialsDir,omitempty"`
	// Owner is the Etcd's namespace and name.
	Owner string `json:"owner"`
	// Quota is etcd's, in bytes. A fetched database must fit in it.
	Quota int64 `json:"quota"`
	// Compression is gzip, lzw, zlib or empty.
	Compression string `json:"compression,omitempty"`

	FullSchedule string `json:"fullSchedule"`
	// FullTimeout is how long a full snapshot may make no progress.
	FullTimeout time.Duration `json:"fullTimeout"`
	// FullAfterEvents, if set, brings the next full snapshot forward.
	FullAfterEvents int64 `json:"fullAfterEvents,omitempty"`
	// DeltaPeriod is zero if no deltas are taken. DeltaLimit is the size at which one is written early.
	DeltaPeriod time.Duration `json:"deltaPeriod,omitempty"`
	DeltaLimit  int64         `json:"deltaLimit"`

	Retention Retention `json:"retention"`

	// TakeoverSilence is how long a store's owner must be seen not to write before it counts as gone. Zero means
	// five minutes.
	TakeoverSilence time.Duration `json:"takeoverSilence,omitempty"`

	// LeaderPeriod is the time between two checks of who leads, and LeaderTimeout how long one may take.
	LeaderPeriod  time.Duration `json:"leaderPeriod"`
	LeaderTimeout time.Duration `json:"leaderTimeout"`

	// Port serves metrics, over TLS if CertFile is set.
	Port      int32  `json:"port"`
	CertFile  string `json:"certFile,omitempty"`
	KeyFile   string `json:"keyFile,omitempty"`
	Profiling bool   `json:"profiling,omitempty"`
}

// Retention says which snapshots to keep.
type Retention struct {
	// Exponential thins full snapshots with age. Otherwise the newest Limit are kept.
	Exponential bool `json:"exponential,omitempty"`
	Limit       int  `json:"limit,omitempty"`
	// Daily also keeps one for each hour of the last day, and each day of the last week.
	Daily bool `json:"daily,omitempty"`
	// Deltas is how far back every moment can be restored.
	Deltas time.Duration `json:"deltas,omitempty"`
	// Period is the time between two sweeps.
	Period time.Duration `json:"period"`
}

// BackupState is what a backup container is doing.
type BackupState string

const (
	// BackupStandby is the state of a member that does not lead.
	BackupStandby BackupState = "Standby"
	// BackupStarting lasts until the store holds a full snapshot that the deltas continue.
	BackupStarting BackupState = "Starting"
	// BackupCurrent means that snapshots reach the store on time.
	BackupCurrent BackupState = "Current"
	// BackupFailing lasts from a failure until what failed has succeeded.
	BackupFailing BackupState = "Failing"
	// BackupRefused means that the store holds another cluster's history, and is left alone.
	BackupRefused BackupState = "Refused"
)

// BackupReport is the backup container's part of a Report. It does not change with each snapshot.
type BackupReport struct {
	// Store is the one that this pod is configured with.
	Store store.Location `json:"store"`
	State BackupState    `json:"state"`
	// Cluster is the one whose backups are current, if any are.
	Cluster ID `json:"cluster,omitempty"`
	// Problem is why backups fail or are refused.
	Problem string `json:"problem,omitempty"`
	// Survey is what the store last said that it holds. It is given while the member does not serve,
	// a Fetch or a Claim stands, or the state is BackupRefused.
	Survey *Survey `json:"survey,omitempty"`
	// SurveyProblem is why there is none, and ClaimProblem why a Claim has not been recorded.
	SurveyProblem string `json:"surveyProblem,omitempty"`
	ClaimProblem  string `json:"claimProblem,omitempty"`

	Snapshot Answer `json:"snapshot,omitzero"`
	Fetch    Answer `json:"fetch,omitzero"`
}

// Survey sums up a store.
type Survey struct {
	// Latest is the revision that a restore would aim for, or zero if there are no snapshots.
	Latest int64 `json:"latest,omitempty"`
	// Highest counts abandoned history too.
	Highest int64 `json:"highest,omitempty"`
	// Owner is the cluster that may write there, if that is recorded.
	Owner ID `json:"owner,omitempty"`
	// OtherEtcd names the owner's Etcd, if it is not this one.
	OtherEtcd string `json:"otherEtcd,omitempty"`
	// LastWritten is when anybody last wrote there, in Unix milliseconds by that writer's clock.
	LastWritten int64 `json:"lastWritten,omitempty"`
}

// BackupRequest is all that the operator wants of one backup container at present.
type BackupRequest struct {
	Snapshot Snapshot `json:"snapshot,omitzero"`
	Fetch    Fetch    `json:"fetch,omitzero"`
	Claim    Claim    `json:"claim,omitzero"`
	// Retention, if set, takes the place of the one that the pod was started with.
	Retention Retention `json:"retention,omitzero"`
}

// Snapshot asks the leader for one, once for each ID.
type Snapshot struct {
	ID    string `json:"id"`
	Full  bool   `json:"full,omitempty"`
	Final bool   `json:"final,omitempty"`
	// BeforeUpgrade keeps a full snapshot whatever the retention.
	BeforeUpgrade bool `json:"beforeUpgrade,omitempty"`
	// Hibernate also tells the store that the silence which follows does not mean that its owner is gone.
	Hibernate bool `json:"hibernate,omitempty"`
}

// Fetch asks for a database from the store, which stays in FetchDir for as long as the request stands.
type Fetch struct {
	ID string `json:"id"`
	Target
	// Task is refused if the store shows that it has been carried out before.
	Task RestoreTask `json:"task,omitzero"`
}

// RestoreTask identifies one. A deployment tool that creates it again gives it the same Key, and another UID.
type RestoreTask struct {
	Key string `json:"key"`
	UID string `json:"uid"`
}

// Target is a point in a cluster's history. The zero value is the latest.
type Target struct {
	Revision int64 `json:"revision,omitempty"`
	// Time is in RFC 3339.
	Time string `json:"time,omitempty"`
}

// Claim hands a store to the cluster that a recovery has made.
type Claim struct {
	Cluster ID `json:"cluster"`
	// Supersedes is the owner that the store must still have.
	Supersedes ID `json:"supersedes,omitempty"`
	// Kept is the last revision of the earlier history that counts, and First the one that the new starts at.
	Kept  int64 `json:"kept"`
	First int64 `json:"first"`
	// Reached is the last revision that the replaced cluster wrote, if that is known.
	Reached int64       `json:"reached,omitempty"`
	Task    RestoreTask `json:"task,omitzero"`
	// Borrowed means that the owner may still be running elsewhere. The claim then holds only once the store
	// has stayed silent since LastWritten, which is from the Survey at the time of the restore.
	Borrowed    bool  `json:"borrowed,omitempty"`
	LastWritten int64 `json:"lastWritten,omitempty"`
}

// Answer is how far a request has come.
type Answer struct {
	ID string `json:"id"`
	// Revision is set once it is done, and File for a snapshot.
	Revision int64  `json:"revision,omitempty"`
	File     string `json:"file,omitempty"`
	// Size is that of a fetched database, in bytes.
	Size int64 `json:"size,omitempty"`
	// Warnings say how a fetched database falls short of the original.
	Warnings string `json:"warnings,omitempty"`
	// Problem is why the last attempt failed, and Hopeless that the next will too.
	Problem  string `json:"problem,omitempty"`
	Hopeless bool   `json:"hopeless,omitempty"`
}
