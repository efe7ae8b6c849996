package doris

import "slices"

// Survey is what the FEs reported at one moment. It holds no heartbeat times, so two equal surveys mean that
// nothing has changed.
type Survey struct {
	// Problem says why the survey has failed. If it is set, every field other than Denied is empty.
	Problem string
	// Denied is true if the survey has failed because Doris refused the login.
	Denied bool

	// ClusterID is the ID of the cluster that the other fields describe.
	ClusterID string
	// InOtherCluster holds the Endpoint.Name of each FE that reports another cluster ID.
	InOtherCluster []string
	// Master is where to send statements. If the master is not among the Target's endpoints, it is another FE.
	Master Endpoint
	// AccountIndex is the index, in Target.Accounts, of the account that works at Master.
	AccountIndex int
	// Nodes are sorted by list and then by host.
	Nodes []Node

	// Health is nil unless the Target asks for it, and it could be read.
	Health *TabletHealth
	// HealthDenied is true if the account may not read the tablets' health.
	HealthDenied bool
	// HealthProblem is any other reason why the tablets' health could not be read.
	HealthProblem string

	// Balancing holds the master's balancing settings. It is nil unless the Target asks for them.
	Balancing map[string]string
	// Limitation says why the operator has no access to Balancing or Health. It is empty if it has access.
	Limitation string
	// KeepsDecommissioned is true if a backend is being decommissioned, and the master is set not to drop it.
	KeepsDecommissioned bool

	// Account is the state of Target.PodAccount.
	Account AccountState
	// AsRoot is true if the operator has logged in as root.
	AsRoot bool
	// Passwordless holds the names of the built-in accounts that have no password.
	Passwordless []string
	// AccountsHidden is true if the operator's account may not list accounts. Passwordless then holds only what
	// Target.TryRoot has found out.
	AccountsHidden bool
}

// Known reports whether there is a master, and it has listed the nodes.
func (s Survey) Known() bool {
	return s.ClusterID != ""
}

// WithHealthOf fills in the tablets' health from an earlier survey, if this one ran out of time to read it.
//
// The earlier result is used only if the same processes were alive then. So it was read after the last restart.
func (s Survey) WithHealthOf(earlier Survey) Survey {
	if s.HealthProblem != healthTimedOut || earlier.Health == nil {
		return s
	}

	if !slices.EqualFunc(s.Nodes, earlier.Nodes, isSameProcess) {
		return s
	}

	s.Health = earlier.Health
	s.HealthProblem = ""

	return s
}

func isSameProcess(a, b Node) bool {
	return a.ID == b.ID && a.Alive == b.Alive && a.Started == b.Started
}

// listsID reports whether Doris lists a node with that ID.
func (s Survey) listsID(id string) bool {
	return slices.ContainsFunc(s.Nodes, func(node Node) bool { return node.ID == id })
}

// listsFrontend reports whether Doris lists an FE with that name.
func (s Survey) listsFrontend(name string) bool {
	return slices.ContainsFunc(s.Nodes, func(node Node) bool { return node.List == Frontends && node.Name == name })
}

// NodeList is one of Doris's lists of nodes. Its value is the word after SHOW in the statement that reads it.
type NodeList string

// The values of NodeList.
const (
	Frontends NodeList = "FRONTENDS"
	Backends  NodeList = "BACKENDS"
	Brokers   NodeList = "BROKER"
)

// Node is one row of a NodeList.
type Node struct {
	List NodeList
	// ID identifies an FE or a backend. A node gets a new ID each time that it is added.
	ID string
	// Name is an FE's name, which is also its ID, or the name of a broker's group.
	Name string
	Host string
	// Port is the port by which statements name the node, such as a backend's heartbeat port.
	Port string

	Alive bool
	// Started is the node's last start time. It tells one process of the node from the next.
	Started string
	// Error says why the node's heartbeat fails.
	Error string

	// Follower is true for an FE that votes, including the master.
	Follower bool
	Master   bool

	// Decommissioning is true if Doris shows the backend as SystemDecommissioned.
	Decommissioning bool
	// Computation is true for a backend that takes no tablets.
	Computation bool
	// Tablets is the number of replicas on a backend, including those in the recycle bin.
	Tablets int64
	// Used, Free and Total describe a backend's disks, in bytes.
	Used, Free, Total int64
	// Location is a backend's location tag.
	Location string
	// ComputeGroupID is set for a backend of a disaggregated cluster.
	ComputeGroupID string
}

// Target says which FEs a survey asks, how it logs in, and what it reads.
type Target struct {
	Endpoints []Endpoint
	// Accounts are tried in order.
	Accounts []Account
	// TLS is nil if the FEs do not use TLS.
	TLS *TLSFiles

	// ClusterID, if set, says which cluster to describe when the FEs are in different ones.
	ClusterID string
	// PodAccount, if set, is the account whose state the survey checks. It can do so only when logged in as root.
	PodAccount *Account
	// TryRoot allows a login as root with no password, to see whether that works.
	TryRoot bool
	// ReadSettings asks for Survey.Balancing. Only a classic cluster needs it, and a disaggregated one may refuse.
	ReadSettings bool
	// ReadTabletHealth asks for Survey.Health. That is costly, because the master then checks every tablet.
	ReadTabletHealth bool

	// ReadyPods is the number of ready pods. The survey does not use it, but a changed Target is polled sooner.
	ReadyPods int
}

// Endpoint is the query port of an FE.
type Endpoint struct {
	// Name is the name of the FE's pod, or the host of an external FE.
	Name string
	// Address is host:port.
	Address string
}
