package doris

import "slices"

// Survey is what the FEs have said at one moment. It holds no heartbeat times, so that two equal ones mean
// that there is nothing new.
type Survey struct {
	// Problem is why there is nothing else, and Denied that it is the login.
	Problem string
	Denied  bool

	ClusterID string
	// Strays are the FEs, by Endpoint.Name, that answer for another cluster.
	Strays []string
	// Master is where to send statements, and Login the index of the account that works there.
	Master Endpoint
	Login  int
	Nodes  []Node

	// Health is nil unless the Target asks for detail. HealthDenied is true if the account may not read it, and
	// HealthProblem is any other cause.
	Health        *Health
	HealthDenied  bool
	HealthProblem string

	// Balancing is nil unless the Target asks for settings. If it or Health is withheld, Limit says why.
	Balancing map[string]string
	Limit     string
	// KeepsDecommissioned is true if a backend is being decommissioned, and the master is set not to drop it.
	KeepsDecommissioned bool

	// Account is the state of the Target's PodAccount.
	Account AccountState
	// AsRoot is true if the login is root's.
	AsRoot bool
	// Passwordless are the built-in accounts that have no password. If AccountsHidden, the login may not list them,
	// and only the Target's TryRoot tells.
	Passwordless   []string
	AccountsHidden bool
}

// WithHealthOf completes a survey that had too little time to walk the tablets. The earlier one's walk counts only
// if it began with the same processes alive, and so after the last restart.
func (s Survey) WithHealthOf(earlier Survey) Survey {
	sameProcesses := slices.EqualFunc(s.Nodes, earlier.Nodes, func(a, b Node) bool {
		return a.ID == b.ID && a.Alive == b.Alive && a.Started == b.Started
	})

	if s.HealthProblem == healthTimedOut && earlier.Health != nil && sameProcesses {
		s.Health = earlier.Health
		s.HealthProblem = ""
	}

	return s
}

// Known reports whether there is a master, and it has listed the nodes.
func (s Survey) Known() bool { return s.ClusterID != "" }

// List is the statement that shows a node.
type List string

// The values of List.
const (
	Frontends List = "FRONTENDS"
	Backends  List = "BACKENDS"
	Brokers   List = "BROKER"
)

// list is empty for a role that the FEs know nothing of.
func (r Role) list() List {
	return map[Role]List{FE: Frontends, BE: Backends, CN: Backends, Compute: Backends, Broker: Brokers}[r]
}

// Node is one row of a List.
type Node struct {
	List List
	// ID is an FE's or a backend's, and new each time that it is added.
	ID string
	// Name is an FE's own, which is new each time that it is added, or that of a broker's group.
	Name, Host, Port string
	Alive            bool
	// Started tells one run of the node from the next. Error is why its heartbeat fails.
	Started, Error string

	Follower, Master bool

	Decommissioning bool
	// Computation is true of a backend that takes no tablets.
	Computation bool
	Tablets     int64
	// Used, Free and Total are bytes.
	Used, Free, Total        int64
	Location, ComputeGroupID string
}

// Health counts tablets, not their replicas.
type Health struct {
	Tablets int64
	// AtRisk have fewer up-to-date replicas than they should. Those that are merely being moved do not count.
	AtRisk int64
	// Lost are those among them that have none.
	Lost int64
	// Named are those at risk by ID, and true for the lost. It is empty where there are too many.
	Named map[int64]bool
}

// BalancingKeys are paused while nodes restart. The tablet scheduler is not among them: it also repairs, and
// without it no restarted node would catch up.
var BalancingKeys = []string{"disable_balance", colocateBalanceKey}

const colocateBalanceKey = "disable_colocate_balance"

// Endpoint is an FE's query port.
type Endpoint struct {
	// Name is its pod's, or for an external FE its host.
	Name, Address string
}

// Target is whom to ask, and how.
type Target struct {
	Endpoints []Endpoint
	// Accounts are tried in order.
	Accounts []Account
	TLS      *TLSFiles
	// ClusterID, if set, picks the cluster when the FEs disagree.
	ClusterID string
	// PodAccount, if set, is looked at whenever the login is root's.
	PodAccount *Account
	// TryRoot allows a login as root with no password, to see whether that works.
	TryRoot bool
	// Settings asks for Balancing. Only a classic cluster needs it, and a disaggregated one may refuse.
	Settings bool
	// Detail asks for Health, which has the master walk every tablet.
	Detail bool
	// Stirred changes when pods do, which brings the next poll forward.
	Stirred int
}
