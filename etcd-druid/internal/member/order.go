package member

import "time"

const (
	// OrderAnnotation holds an Order, as JSON, on the member's pod. The agent reads it through the downward API. So
	// giving an order requires permission to patch the pod, and agents need no Kubernetes credentials.
	OrderAnnotation = "etcd.quartet.dev/order"

	// OrderTimeAnnotation holds the time at which the pod was last given an order or a request, in Unix seconds.
	OrderTimeAnnotation = "etcd.quartet.dev/told"
)

// Verb says what an Order asks for.
type Verb string

// The orders that start and stop members.
const (
	// Found starts a new cluster on an empty volume.
	Found Verb = "Found"
	// Join starts a member that the cluster has already added, on an empty volume.
	Join Verb = "Join"
	// Discard sets aside the data of a member that the cluster has removed.
	Discard Verb = "Discard"
	// Halt keeps etcd stopped for as long as the pod has this order, because its data belongs to another cluster.
	Halt Verb = "Halt"
)

// The orders of a recovery.
const (
	// Freeze stops etcd for a recovery. The agent records that on the volume, so it also holds for the next pod.
	Freeze Verb = "Freeze"
	// Thaw undoes Freeze.
	Thaw Verb = "Thaw"
	// Restore sets a frozen volume's data aside, and starts a new cluster of one member in its place.
	Restore Verb = "Restore"
)

// The orders for chores. The agent carries out each of them once for each Round.
const (
	// Defragment returns the database's free space to the volume.
	Defragment Verb = "Defragment"
	// Save saves a snapshot on the volume.
	Save Verb = "Save"
)

// The orders that call the existing cluster at the order's Endpoints.
const (
	// Visit inspects that cluster, and changes nothing.
	Visit Verb = "Visit"
	// Enlist adds this pod's member to that cluster, as a learner that has yet to start.
	Enlist Verb = "Enlist"
	// Promote makes this pod's member a voter of that cluster.
	Promote Verb = "Promote"
	// TakeLead makes this pod's member the leader of that cluster.
	TakeLead Verb = "TakeLead"
)

// Order is an instruction to one agent.
type Order struct {
	Verb Verb `json:"verb"`
	// Token must be the token in the agent's Report. Otherwise the volume has changed since the order was given, and
	// the agent ignores the order.
	Token string `json:"token"`

	// InitialCluster is etcd's initial-cluster setting, for Found and Join.
	InitialCluster string `json:"initialCluster,omitempty"`
	// ClusterToken is etcd's initial-cluster-token setting, for Found.
	ClusterToken string `json:"clusterToken,omitempty"`

	// Recovery is the recovery's ID, for Freeze and Restore.
	Recovery string `json:"recovery,omitempty"`
	// Fetched is the ID of the Fetch whose database Restore uses. If it is empty, Restore uses the volume's own.
	Fetched string `json:"fetched,omitempty"`
	// ClusterID is the ID that Restore gives the new cluster. In an order with Endpoints, it is the ID that the
	// existing cluster must have before the agent changes anything there.
	ClusterID ID `json:"clusterID,omitempty"`
	// Revision is the revision at which Restore starts the new cluster.
	Revision int64 `json:"revision,omitempty"`

	// Round identifies one Defragment or Save.
	Round string `json:"round,omitempty"`
	// Timeout limits that chore.
	Timeout time.Duration `json:"timeout,omitempty"`
	// Due is the earliest time, in Unix seconds, that the agent may record as the end of the chore. Without it, a node
	// whose clock is slow could record a time that makes the chore due again.
	Due int64 `json:"due,omitempty"`

	// Endpoints are the client URLs of an existing cluster that the member joins, separated by commas.
	Endpoints string `json:"endpoints,omitempty"`
	// Hosts are the IDs of that cluster's original members, separated by commas. TakeLead takes the leadership only
	// from one of them. A member that joins with Hosts leaves the cluster when it stops, while any of them is a voter.
	Hosts string `json:"hosts,omitempty"`
}
