package doris

// Role is the type of node that a group runs.
type Role string

// The values of Role.
const (
	// FE is a frontend, which holds metadata and plans queries.
	FE Role = "fe"
	// BE is a classic cluster's backend, which holds tablets.
	BE Role = "be"
	// CN is a classic cluster's compute node: a backend that is meant to hold no tablets.
	CN Role = "cn"
	// Broker reads and writes external file systems. It holds no data.
	Broker Role = "broker"
	// Compute is a disaggregated cluster's backend.
	Compute Role = "compute"
	// MetaService keeps a disaggregated cluster's metadata in FoundationDB.
	MetaService Role = "metaservice"
	// Recycler erases a disaggregated cluster's deleted data from the object store.
	Recycler Role = "recycler"
)

// nodeList returns the list in which the FEs show nodes of this role. It is empty if they show them in none.
func (r Role) nodeList() NodeList {
	switch r {
	case FE:
		return Frontends
	case BE, CN, Compute:
		return Backends
	case Broker:
		return Brokers
	default:
		return ""
	}
}

// isListed reports whether the FEs list nodes of this role. They do not list the meta service or the recycler.
func (r Role) isListed() bool {
	return r.nodeList() != ""
}

// Mode says where a cluster keeps its data, and how its nodes join it.
type Mode string

const (
	// Classic is a cluster that keeps tablets on its BEs.
	Classic Mode = "Classic"
	// Cloud is a disaggregated cluster, which keeps tablets in an object store. Its nodes join by SQL.
	Cloud Mode = "Cloud"
	// Registered is the disaggregated cluster of mid-2024, whose nodes join through the meta service.
	Registered Mode = "Registered"
	// MetaOnly is a meta service without FEs.
	MetaOnly Mode = "MetaOnly"
)
