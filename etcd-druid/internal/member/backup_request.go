package member

// BackupRequestAnnotation holds a BackupRequest, as JSON, on the member's pod.
const BackupRequestAnnotation = "etcd.quartet.dev/backup-request"

// BackupRequest is everything that the operator wants of one backup container at present.
type BackupRequest struct {
	Snapshot Snapshot `json:"snapshot,omitzero"`
	Fetch    Fetch    `json:"fetch,omitzero"`
	Claim    Claim    `json:"claim,omitzero"`
	// Retention, if set, replaces the retention that the pod was started with.
	Retention Retention `json:"retention,omitzero"`
}

// Snapshot asks the leader's backup container for a snapshot. It takes one for each ID.
type Snapshot struct {
	ID string `json:"id"`
	// Full asks for a full snapshot, and not a delta snapshot.
	Full bool `json:"full,omitempty"`
	// Final marks the full snapshot as final in the store.
	Final bool `json:"final,omitempty"`
	// BeforeUpgrade protects the full snapshot from the retention.
	BeforeUpgrade bool `json:"beforeUpgrade,omitempty"`
	// Hibernate also records in the store that its owner is going to stop writing, and is not gone.
	Hibernate bool `json:"hibernate,omitempty"`
}

// Fetch asks for a database to be downloaded from the store. It stays in FetchDir until the request is withdrawn.
type Fetch struct {
	ID string `json:"id"`
	Target
	// Task is the restore task that the database is for. The fetch is refused if the store shows that this task has
	// been carried out before.
	Task RestoreTask `json:"task,omitzero"`
}

// RestoreTask identifies a restore task. If a deployment tool creates the task again, it has the same Key and another
// UID.
type RestoreTask struct {
	Key string `json:"key"`
	UID string `json:"uid"`
}

// Target is a point in a cluster's history. The zero value is the latest point.
//
// The key of a restore task is a hash of its printed Target, so adding or reordering fields would change stored keys.
type Target struct {
	Revision int64 `json:"revision,omitempty"`
	// Time is in the format of RFC 3339.
	Time string `json:"time,omitempty"`
}

// Claim asks for a record in the store that hands it to the cluster that a recovery has made.
type Claim struct {
	// Cluster is the new owner.
	Cluster ID `json:"cluster"`
	// Supersedes is the owner that the store must still have.
	Supersedes ID `json:"supersedes,omitempty"`
	// Kept is the last revision of the earlier history that the new cluster has.
	Kept int64 `json:"kept"`
	// First is the revision at which the new cluster starts.
	First int64 `json:"first"`
	// Reached is the last revision that the replaced cluster wrote. It is zero if that is not known.
	Reached int64 `json:"reached,omitempty"`
	// Task is the restore task that asked for the recovery, if one did.
	Task RestoreTask `json:"task,omitzero"`
	// Borrowed is true if the previous owner may still be running elsewhere. The claim is then recorded only once the
	// store has had no write since LastWritten.
	Borrowed bool `json:"borrowed,omitempty"`
	// LastWritten is the Survey's value at the time of the restore.
	LastWritten int64 `json:"lastWritten,omitempty"`
}
