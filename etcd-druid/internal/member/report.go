package member

// ReportPath is where the agent serves its Report, as JSON over plain HTTP.
const ReportPath = "/report"

// Volume says what the agent has found in its data directory.
type Volume string

const (
	// VolumeUnknown means that the agent could not inspect the volume, or has not done so yet. It proves nothing.
	VolumeUnknown Volume = ""
	// VolumeEmpty holds no member.
	VolumeEmpty Volume = "Empty"
	// VolumeData holds a member's log and database.
	VolumeData Volume = "Data"
	// VolumeDamaged held a member, whose files are known for certain to be corrupt or missing.
	VolumeDamaged Volume = "Damaged"
)

// Report is what an agent knows about its member. It holds nothing that changes with every write, so an unchanged
// report means that the operator has nothing new to do.
type Report struct {
	// PodUID lets the operator detect an answer from another pod that has taken over the address.
	PodUID string `json:"podUID"`
	Volume Volume `json:"volume,omitempty"`
	// Token identifies the volume's present content. An empty volume keeps its token across restarts until it first
	// holds data. No token is ever issued twice.
	Token string `json:"token,omitempty"`
	// Problem says why the volume counts as damaged, or why etcd does not stay up.
	Problem string `json:"problem,omitempty"`

	// ID and ClusterID are read from the data, so they are known while etcd is down.
	ID        ID `json:"id,omitempty"`
	ClusterID ID `json:"clusterID,omitempty"`
	// PeerURLs are the URLs that this pod is configured with. The member list may still have others.
	PeerURLs []string `json:"peerURLs,omitempty"`

	// Running is true while the etcd process runs. It may have no quorum.
	Running bool `json:"running,omitempty"`
	// Version is the version of the pod's etcd.
	Version string `json:"version,omitempty"`
	Leader  bool   `json:"leader,omitempty"`
	Learner bool   `json:"learner,omitempty"`
	// DataVersion is the version of the volume's data, such as 3.5.0. It is set while ClusterVersion is not.
	DataVersion string `json:"dataVersion,omitempty"`
	// OtherVersion is true while Config.KeepVersion keeps etcd from starting.
	OtherVersion bool `json:"otherVersion,omitempty"`
	// MovedFrom is the namespace in which the volume's member looks for its peers, if that is not the pod's namespace.
	MovedFrom string `json:"movedFrom,omitempty"`

	// Members is etcd's member list, sorted by ID. It is set only if this member has just read the list with a
	// linearizable read, which proves that the member votes in a quorum and has caught up.
	Members []Peer `json:"members,omitempty"`
	// ClusterVersion is the version that the members have agreed on, such as 3.6.0. It is set together with Members.
	ClusterVersion string `json:"clusterVersion,omitempty"`
	// Database is nil unless etcd has just described its database.
	Database *Database `json:"database,omitempty"`
	// Chores are the member's last defragmentation and last saved snapshot.
	Chores Chores `json:"chores,omitzero"`
	// Space says how full the volume is. It is nil if the agent does not report that.
	Space *Space `json:"space,omitempty"`

	// PlainPeer is true while etcd is configured with peer TLS but listens without it, because the member list has its
	// http URLs.
	PlainPeer bool `json:"plainPeer,omitempty"`
	// PeerProblem says why this member cannot call a member that uses TLS. The agent checks that while PlainPeer or
	// Config.ProvePeers is true.
	PeerProblem string `json:"peerProblem,omitempty"`
	// Seen is the Checksum of OrderFile and BackupRequestFile. It shows whether the kubelet has updated these files.
	Seen string `json:"seen,omitempty"`
	// Host describes the existing cluster at an order's Endpoints. It is set once the agent has tried that order.
	Host *Host `json:"host,omitempty"`

	// Frozen is the ID of the recovery for which etcd has been stopped.
	Frozen string `json:"frozen,omitempty"`
	// Revision is the revision of a frozen volume's database. It is zero if the volume has no sound database.
	Revision int64 `json:"revision,omitempty"`
	// Backup is nil if the pod has no backup container, or if that container does not answer.
	Backup *BackupReport `json:"backup,omitempty"`
}

// Serving reports whether the member answers linearizable reads.
func (r Report) Serving() bool {
	return len(r.Members) > 0
}

// Peer is one entry of etcd's member list.
type Peer struct {
	ID ID `json:"id"`
	// Name is empty for a member that was added and has never started.
	Name     string   `json:"name,omitempty"`
	PeerURLs []string `json:"peerURLs"`
	Learner  bool     `json:"learner,omitempty"`
}

// Host describes the existing cluster that an agent has found at an order's Endpoints.
type Host struct {
	ClusterID ID     `json:"clusterID,omitempty"`
	Members   []Peer `json:"members,omitempty"`
	// Version is the oldest etcd version among the endpoints.
	Version string `json:"version,omitempty"`
	// Size is the size of the largest database among the endpoints, rounded down.
	Size int64 `json:"size,omitempty"`
	// Problem says why the other fields are empty, or why the order was not carried out.
	Problem string `json:"problem,omitempty"`
}
