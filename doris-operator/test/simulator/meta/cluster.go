package meta

import (
	"cmp"
	"net/http"
	"slices"
)

// These identify the Cluster of the FEs.
const (
	SQLClusterID   = "RESERVED_CLUSTER_ID_FOR_SQL_SERVER"
	SQLClusterName = "RESERVED_CLUSTER_NAME_FOR_SQL_SERVER"
)

// These are the values of Cluster.Type.
const (
	TypeSQL     = "SQL"
	TypeCompute = "COMPUTE"
)

const (
	// Normal is the status of an Instance or a Cluster that is in use.
	Normal = "NORMAL"
	// suspended is the status of a Cluster that has been stopped.
	suspended = "SUSPENDED"

	// running is the status of a Node that is in use.
	running = "NODE_STATUS_RUNNING"
	// Decommissioning is the status of a Node whose tablets are being moved away.
	Decommissioning = "NODE_STATUS_DECOMMISSIONING"
)

// UnsafeDrop is the message with which the meta service refuses to drop an FE that has only just joined.
const UnsafeDrop = "drop fe node not in safe time, try later"

// Cluster is a group of nodes in an instance: either the FEs, or one compute group.
type Cluster struct {
	ID     string `json:"cluster_id,omitempty"`
	Name   string `json:"cluster_name,omitempty"`
	Type   string `json:"type,omitempty"`
	Status string `json:"cluster_status,omitempty"`
	Nodes  []Node `json:"nodes,omitempty"`
}

// Node is an FE or a compute node.
type Node struct {
	CloudUniqueID string `json:"cloud_unique_id,omitempty"`
	IP            string `json:"ip,omitempty"`
	Host          string `json:"host,omitempty"`
	HeartbeatPort int    `json:"heartbeat_port,omitempty"`
	EditLogPort   int    `json:"edit_log_port,omitempty"`
	Type          string `json:"node_type,omitempty"`
	Status        string `json:"status,omitempty"`
	// Added is a Unix time.
	Added int64 `json:"ctime,string,omitempty"`
}

// Address returns the node's host name, or its IP address if it has none.
func (n Node) Address() string {
	return cmp.Or(n.Host, n.IP)
}

func (n Node) hasSameAddress(other Node) bool {
	hasSamePorts := n.HeartbeatPort == other.HeartbeatPort && n.EditLogPort == other.EditLogPort

	return n.Address() == other.Address() && hasSamePorts
}

func (n Node) isSameNode(other Node) bool {
	return n.hasSameAddress(other) && n.CloudUniqueID == other.CloudUniqueID
}

// isValidFor reports whether the node has the fields that a cluster of that type needs, and not the other type's port.
// Source: resource_manager.cpp.
func (n Node) isValidFor(clusterType string) bool {
	if n.CloudUniqueID == "" || n.Address() == "" {
		return false
	}

	if clusterType == TypeSQL {
		return n.EditLogPort != 0 && n.HeartbeatPort == 0
	}

	return n.HeartbeatPort != 0 && n.EditLogPort == 0
}

// Cluster returns the instance's cluster with that ID, or nil.
func (i *Instance) Cluster(id string) *Cluster {
	for _, cluster := range i.Clusters {
		if cluster.ID == id {
			return cluster
		}
	}

	return nil
}

// clusterWithIDOrName returns the instance's first cluster that has the ID or the name, or nil.
func (i *Instance) clusterWithIDOrName(id, name string) *Cluster {
	for _, cluster := range i.Clusters {
		if cluster.ID == id || cluster.Name == name {
			return cluster
		}
	}

	return nil
}

// clusterOrEmpty returns an empty cluster if the instance has none with that ID. The reply then says that the node
// is missing, and not the cluster.
func (i *Instance) clusterOrEmpty(id string) *Cluster {
	if cluster := i.Cluster(id); cluster != nil {
		return cluster
	}

	return &Cluster{}
}

func (i *Instance) hasNodeAtAddressOf(node Node) bool {
	for _, cluster := range i.Clusters {
		if slices.ContainsFunc(cluster.Nodes, node.hasSameAddress) {
			return true
		}
	}

	return false
}

// getCluster handles get_cluster.
// Source: meta_service_resource.cpp.
func getCluster(_ *Store, instance *Instance, request Request) Reply {
	cluster := instance.clusterWithIDOrName(request.ClusterID, request.ClusterName)
	if cluster == nil {
		return fail(http.StatusNotFound, "fail to get cluster with instance_id: %q", instance.ID)
	}

	return succeed(cluster)
}

// addCluster handles add_cluster.
// Source: resource_manager.cpp.
func addCluster(store *Store, instance *Instance, request Request) Reply {
	wanted := request.Cluster

	hasKnownType := wanted.Type == TypeSQL || wanted.Type == TypeCompute
	if wanted.ID == "" || wanted.Name == "" || !hasKnownType {
		return invalid("cluster must have an id, a name and a type")
	}

	if instance.clusterWithIDOrName(wanted.ID, wanted.Name) != nil {
		return fail(http.StatusConflict, "try to add a existing cluster id or name")
	}

	cluster := &Cluster{ID: wanted.ID, Name: wanted.Name, Type: wanted.Type, Status: Normal}

	reply := store.addNodes(instance, cluster, wanted.Nodes)
	if reply.OK() {
		instance.Clusters = append(instance.Clusters, cluster)
	}

	return reply
}

// addNode handles add_node.
func addNode(store *Store, instance *Instance, request Request) Reply {
	cluster := instance.Cluster(request.Cluster.ID)
	if cluster == nil {
		return fail(http.StatusNotFound, "cluster not found")
	}

	return store.addNodes(instance, cluster, request.Cluster.Nodes)
}

// addNodes adds all the nodes to a cluster, or none.
// Source: resource_manager.cpp.
func (s *Store) addNodes(instance *Instance, cluster *Cluster, nodes []Node) Reply {
	for _, node := range nodes {
		if !node.isValidFor(cluster.Type) {
			return invalid("check cluster params failed")
		}

		if instance.hasNodeAtAddressOf(node) {
			return fail(http.StatusConflict,
				"cloud_unique_id is already occupied by an instance, instance_id=%s", instance.ID)
		}
	}

	for _, node := range nodes {
		node.Added = s.Now()
		node.Status = running
		cluster.Nodes = append(cluster.Nodes, node)
	}

	return succeed(nil)
}

// dropNode handles drop_node.
// Source: resource_manager.cpp.
func dropNode(store *Store, instance *Instance, request Request) Reply {
	cluster := instance.clusterOrEmpty(request.Cluster.ID)

	// The nodes are changed in a copy, so that a call that fails changes nothing.
	nodes := slices.Clone(cluster.Nodes)

	for _, dropped := range request.Cluster.Nodes {
		i := slices.IndexFunc(nodes, dropped.isSameNode)
		if i < 0 {
			return nodeNotFound(dropped)
		}

		if cluster.Type == TypeSQL && !store.MayDrop(nodes[i].Added) {
			return fail(http.StatusInternalServerError, UnsafeDrop)
		}

		nodes = slices.Delete(nodes, i, i+1)
	}

	cluster.Nodes = nodes

	return succeed(nil)
}

// decommissionNode handles decommission_node.
// Source: meta_service_resource.cpp.
func decommissionNode(_ *Store, instance *Instance, request Request) Reply {
	cluster := instance.clusterOrEmpty(request.Cluster.ID)
	nodes := slices.Clone(cluster.Nodes)

	for _, leaving := range request.Cluster.Nodes {
		i := slices.IndexFunc(nodes, leaving.isSameNode)
		if i < 0 {
			return nodeNotFound(leaving)
		}

		nodes[i].Status = Decommissioning
	}

	cluster.Nodes = nodes

	return succeed(nil)
}

func nodeNotFound(node Node) Reply {
	return fail(http.StatusNotFound, "can not find to drop node by cloud_unique_id=%s", node.CloudUniqueID)
}

// dropCluster handles drop_cluster.
// Source: resource_manager.cpp.
func dropCluster(_ *Store, instance *Instance, request Request) Reply {
	dropped := instance.Cluster(request.Cluster.ID)
	if dropped == nil {
		return fail(http.StatusNotFound,
			"failed to find cluster to drop, instance_id=%s cluster_id=%s", instance.ID, request.Cluster.ID)
	}

	instance.Clusters = slices.DeleteFunc(instance.Clusters, func(c *Cluster) bool { return c == dropped })

	return succeed(nil)
}

// setClusterStatus handles set_cluster_status.
// Source: meta_service_resource.cpp.
func setClusterStatus(_ *Store, instance *Instance, request Request) Reply {
	cluster := instance.Cluster(request.Cluster.ID)
	status := request.Cluster.Status

	switch {
	case cluster == nil:
		return fail(http.StatusNotFound, "cluster not found")
	case status != Normal && status != suspended:
		return invalid("unknown cluster status %q", status)
	case status == cluster.Status:
		return invalid("failed to set cluster status, status eq original status, original cluster is %s", status)
	}

	cluster.Status = status

	return succeed(nil)
}
