package member

import "github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"

// BackupState says what a backup container is doing.
type BackupState string

const (
	// BackupStandby means that the pod's member is not the leader, so the container takes no snapshots.
	BackupStandby BackupState = "Standby"
	// BackupStarting lasts until the store holds a full snapshot that delta snapshots can continue.
	BackupStarting BackupState = "Starting"
	// BackupCurrent means that snapshots reach the store on time.
	BackupCurrent BackupState = "Current"
	// BackupFailing lasts from a failure until the operation that failed has succeeded.
	BackupFailing BackupState = "Failing"
	// BackupRefused means that the store holds another cluster's history, so the container does not write to it.
	BackupRefused BackupState = "Refused"
)

// BackupReport is the backup container's part of a Report. It does not change with each snapshot.
type BackupReport struct {
	// Store is the store that this pod is configured with.
	Store store.Location `json:"store"`
	State BackupState    `json:"state"`
	// Cluster is the cluster whose backups are current, if there is one.
	Cluster ID `json:"cluster,omitempty"`
	// Problem says why backups fail or are refused.
	Problem string `json:"problem,omitempty"`

	// Survey is what the store held when it was last read. It is set while the member does not serve, while the
	// request has a Fetch or a Claim, and while the state is BackupRefused.
	Survey *Survey `json:"survey,omitempty"`
	// SurveyProblem says why there is no Survey.
	SurveyProblem string `json:"surveyProblem,omitempty"`
	// ClaimProblem says why a Claim has not been recorded.
	ClaimProblem string `json:"claimProblem,omitempty"`

	// Snapshot and Fetch are the answers to those parts of the BackupRequest.
	Snapshot Answer `json:"snapshot,omitzero"`
	Fetch    Answer `json:"fetch,omitzero"`
}

// Survey is a summary of what a store holds.
type Survey struct {
	// Latest is the revision that a restore would aim for. It is zero if there are no snapshots.
	Latest int64 `json:"latest,omitempty"`
	// Highest is the highest revision in the store, including history that a recovery has abandoned.
	Highest int64 `json:"highest,omitempty"`
	// Owner is the cluster that may write to the store. It is zero if the store does not record that.
	Owner ID `json:"owner,omitempty"`
	// OtherEtcd names the owner's Etcd, if that is not this pod's Etcd.
	OtherEtcd string `json:"otherEtcd,omitempty"`
	// LastWritten is the time of the last write to the store, in Unix milliseconds by the writer's clock.
	LastWritten int64 `json:"lastWritten,omitempty"`
}

// Answer says how far a Snapshot or a Fetch has come.
type Answer struct {
	// ID is the ID of that request.
	ID string `json:"id"`
	// Revision is the revision of the snapshot or of the fetched database. It is set once the request has succeeded.
	Revision int64 `json:"revision,omitempty"`
	// File is the name of the snapshot in the store.
	File string `json:"file,omitempty"`
	// Size is the size of the fetched database, in bytes.
	Size int64 `json:"size,omitempty"`
	// Warnings say what the fetched database lacks, compared with the original.
	Warnings string `json:"warnings,omitempty"`
	// Problem says why the last attempt failed.
	Problem string `json:"problem,omitempty"`
	// Hopeless is true if every further attempt would fail too.
	Hopeless bool `json:"hopeless,omitempty"`
}
