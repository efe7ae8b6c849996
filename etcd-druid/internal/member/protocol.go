// Package member is the contract between the operator and the agent that runs each etcd member.
//
// The agent reports what its volume holds. It runs whatever data it finds without asking, and does
// anything else only on an order that quotes its report. Pods outlive operator upgrades, so every
// type here may gain fields but never lose or reinterpret one.
package member

import (
	"strconv"
	"time"
)

// ReportPath is where the agent serves its Report, as JSON over plain HTTP.
const ReportPath = "/report"

// ID identifies a member or a cluster. It is written in hexadecimal, as etcdctl shows it.
type ID uint64

func (id ID) String() string { return strconv.FormatUint(uint64(id), 16) }

// MarshalText implements encoding.TextMarshaler.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID) UnmarshalText(text []byte) error {
	value, err := strconv.ParseUint(string(text), 16, 64)
	*id = ID(value)

	return err
}

// Volume is what the agent found in its data directory.
type Volume string

const (
	// VolumeUnknown means that the agent could not look, or has not yet. Nothing follows from it.
	VolumeUnknown Volume = ""
	// VolumeEmpty holds no member.
	VolumeEmpty Volume = "Empty"
	// VolumeData holds a member's log and database.
	VolumeData Volume = "Data"
	// VolumeDamaged held a member, and its files are positively known to be corrupt or gone.
	VolumeDamaged Volume = "Damaged"
)

// Report is the agent's view of its member. It holds nothing that changes with every write, so that
// two equal reports mean that there is nothing to do.
type Report struct {
	// PodUID exposes an answer from another pod that has inherited the address.
	PodUID string `json:"podUID"`
	Volume Volume `json:"volume,omitempty"`
	// Token names the volume's present content. An empty volume keeps its token across restarts
	// until it first holds data, and no token is ever issued twice.
	Token string `json:"token,omitempty"`
	// Problem says why the volume counts as damaged, or why etcd will not stay up.
	Problem string `json:"problem,omitempty"`

	// ID and ClusterID come from the data, so they are known while etcd is down.
	ID        ID `json:"id,omitempty"`
	ClusterID ID `json:"clusterID,omitempty"`
	// PeerURLs are the ones that this pod is configured with, which the cluster may not know yet.
	PeerURLs []string `json:"peerURLs,omitempty"`

	// Running is true while the etcd process lives. It may have no quorum.
	Running bool   `json:"running,omitempty"`
	Version string `json:"version,omitempty"`
	Leader  bool   `json:"leader,omitempty"`
	Learner bool   `json:"learner,omitempty"`
	// DataVersion is that of the volume's data, such as 3.5.0, while there is no ClusterVersion. OtherVersion is
	// true while Config.KeepVersion keeps etcd from starting.
	DataVersion  string `json:"dataVersion,omitempty"`
	OtherVersion bool   `json:"otherVersion,omitempty"`
	// MovedFrom is the namespace in which the volume's member looks for its peers, if that is not the pod's.
	MovedFrom string `json:"movedFrom,omitempty"`
	// Members is set only if this member has just completed a linearizable read of the member list,
	// which proves that it votes in a quorum and has caught up. It is sorted by ID.
	Members []Peer `json:"members,omitempty"`
	// ClusterVersion is the version that the members have agreed on, such as 3.6.0. It comes with Members.
	ClusterVersion string `json:"clusterVersion,omitempty"`
	// Database is nil unless etcd has just described it.
	Database *Database `json:"database,omitempty"`
	Chores   Chores    `json:"chores,omitzero"`
	// Space is nil if the agent does not say.
	Space *Space `json:"space,omitempty"`

	// PlainPeer is true while etcd listens for peers without the TLS that it is configured with, because
	// its cluster lists it so. PeerProblem then says why it cannot call those that use TLS already.
	PlainPeer   bool   `json:"plainPeer,omitempty"`
	PeerProblem string `json:"peerProblem,omitempty"`
	// Seen is the Checksum of OrderFile and BackupRequestFile, which shows whether the kubelet has kept up.
	Seen string `json:"seen,omitempty"`
	// Host is set once an order with Endpoints has been tried.
	Host *Host `json:"host,omitempty"`

	// Frozen is the ID of the recovery for which etcd has been stopped. Revision is then that of the
	// volume's database, if it has a sound one.
	Frozen   string `json:"frozen,omitempty"`
	Revision int64  `json:"revision,omitempty"`
	// Backup is nil if the pod has no backup container, or that does not answer.
	Backup *BackupReport `json:"backup,omitempty"`
}

// Serving reports whether the member answers linearizable reads.
func (r Report) Serving() bool { return len(r.Members) > 0 }

// Peer is one entry of etcd's member list.
type Peer struct {
	ID ID `json:"id"`
	// Name is empty for a member that was added and has never started.
	Name     string   `json:"name,omitempty"`
	PeerURLs []string `json:"peerURLs"`
	Learner  bool     `json:"learner,omitempty"`
}

// Host is what an agent has found at an order's Endpoints.
type Host struct {
	ClusterID ID     `json:"clusterID,omitempty"`
	Members   []Peer `json:"members,omitempty"`
	// Version is the oldest among the endpoints, and Size the largest database, rounded.
	Version string `json:"version,omitempty"`
	Size    int64  `json:"size,omitempty"`
	// Problem is why there is nothing else, or why the order was not carried out.
	Problem string `json:"problem,omitempty"`
}

// OrderAnnotation carries an Order, as JSON, on the member's pod, and the downward API shows it to
// the agent. So giving an order takes the right to patch the pod, and members need no credentials.
const OrderAnnotation = "etcd.quartet.dev/order"

// ToldAnnotation holds when the pod was last given an order or a request, in Unix seconds.
const ToldAnnotation = "etcd.quartet.dev/told"

// Verb is what an Order asks for.
type Verb string

const (
	// Found starts a new cluster on an empty volume.
	Found Verb = "Found"
	// Join starts, on an empty volume, a member that the cluster has already added.
	Join Verb = "Join"
	// Discard sets aside the data of a member that the cluster has removed.
	Discard Verb = "Discard"
	// Halt stops etcd for as long as the order stands, because its data belongs to another cluster.
	Halt Verb = "Halt"
	// Freeze stops etcd for a recovery. The volume records it, so it outlasts the pod.
	Freeze Verb = "Freeze"
	// Thaw undoes Freeze.
	Thaw Verb = "Thaw"
	// Restore sets a frozen volume's data aside, and starts a new cluster of one in its place.
	Restore Verb = "Restore"
	// Defragment gives the database's free space back, and Save keeps a snapshot on the volume. Each is
	// done once for a Round.
	Defragment Verb = "Defragment"
	Save       Verb = "Save"
	// Visit only looks at the cluster behind Endpoints. Enlist has that list the empty volume as a learner
	// that has yet to start, Promote gives the member its vote there, and TakeLead makes it the leader.
	Visit    Verb = "Visit"
	Enlist   Verb = "Enlist"
	Promote  Verb = "Promote"
	TakeLead Verb = "TakeLead"
)

// Order is an instruction to one agent. It is void unless Token is the one in the agent's Report.
type Order struct {
	Verb  Verb   `json:"verb"`
	Token string `json:"token"`
	// InitialCluster is etcd's initial-cluster setting, for Found and Join.
	InitialCluster string `json:"initialCluster,omitempty"`
	// ClusterToken is etcd's initial-cluster-token setting, for Found.
	ClusterToken string `json:"clusterToken,omitempty"`
	// Recovery is the recovery's ID, for Freeze and Restore.
	Recovery string `json:"recovery,omitempty"`
	// For Restore, Fetched is the ID of the Fetch whose database to use, or empty for the volume's
	// own. The new cluster gets ClusterID, and starts at Revision.
	Fetched   string `json:"fetched,omitempty"`
	ClusterID ID     `json:"clusterID,omitempty"`
	Revision  int64  `json:"revision,omitempty"`
	// Round names a Defragment or a Save, and Timeout bounds it. Due, in Unix seconds, is the earliest time
	// that it may be recorded with, so that a slow clock cannot make it due again.
	Round   string        `json:"round,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`
	Due     int64         `json:"due,omitempty"`
	// Endpoints are the client URLs, with commas between them, of a cluster to move into. The agent changes
	// it only if it has ClusterID, and takes the lead only from Hosts, which are IDs. A member that
	// joins with Hosts leaves the cluster when it stops, for as long as any of them votes.
	Endpoints string `json:"endpoints,omitempty"`
	Hosts     string `json:"hosts,omitempty"`
}
