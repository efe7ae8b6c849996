package meta

import (
	"cmp"
	"net/http"
	"slices"
)

// The FEs' cluster.
const (
	SQLClusterID   = "RESERVED_CLUSTER_ID_FOR_SQL_SERVER"
	SQLClusterName = "RESERVED_CLUSTER_NAME_FOR_SQL_SERVER"
)

// Decommissioning is the status of a node that hands its tablets over.
const Decommissioning = "NODE_STATUS_DECOMMISSIONING"

// Cluster is the FEs, or one compute group.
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
	Added         int64  `json:"ctime,string,omitempty"`
}

// Address is its name, or failing that its IP.
func (n Node) Address() string { return cmp.Or(n.Host, n.IP) }

func (n Node) sameAddress(other Node) bool {
	return n.Address() == other.Address() && n.HeartbeatPort == other.HeartbeatPort && n.EditLogPort == other.EditLogPort
}

func (n Node) is(other Node) bool {
	return n.sameAddress(other) && n.CloudUniqueID == other.CloudUniqueID
}

// Cluster is nil if there is none with the ID.
func (i *Instance) Cluster(id string) *Cluster {
	for _, cluster := range i.Clusters {
		if cluster.ID == id {
			return cluster
		}
	}

	return nil
}

// getCluster follows meta_service_resource.cpp.
func getCluster(_ *Store, instance *Instance, r Request) Reply {
	for _, cluster := range instance.Clusters {
		if cluster.ID == r.ClusterID || cluster.Name == r.ClusterName {
			return succeed(cluster)
		}
	}

	return fail(http.StatusNotFound, "fail to get cluster with instance_id: %q", instance.ID)
}

// addCluster follows resource_manager.cpp.
func addCluster(s *Store, instance *Instance, r Request) Reply {
	cluster := &Cluster{ID: r.Cluster.ID, Name: r.Cluster.Name, Type: r.Cluster.Type, Status: "NORMAL"}
	if cluster.ID == "" || cluster.Name == "" || cluster.Type != "SQL" && cluster.Type != "COMPUTE" {
		return invalid("cluster must have an id, a name and a type")
	}

	if slices.ContainsFunc(instance.Clusters, func(c *Cluster) bool { return c.ID == cluster.ID || c.Name == cluster.Name }) {
		return fail(http.StatusConflict, "try to add a existing cluster id or name")
	}

	reply := s.admit(instance, cluster, r.Cluster.Nodes)
	if reply.OK() {
		instance.Clusters = append(instance.Clusters, cluster)
	}

	return reply
}

func addNode(s *Store, instance *Instance, r Request) Reply {
	if cluster := instance.Cluster(r.Cluster.ID); cluster != nil {
		return s.admit(instance, cluster, r.Cluster.Nodes)
	}

	return fail(http.StatusNotFound, "cluster not found")
}

// admit follows resource_manager.cpp.
func (s *Store) admit(instance *Instance, cluster *Cluster, nodes []Node) Reply {
	for _, node := range nodes {
		if node.CloudUniqueID == "" || node.Address() == "" || (cluster.Type == "SQL") != (node.EditLogPort != 0) || (cluster.Type == "SQL") == (node.HeartbeatPort != 0) {
			return invalid("check cluster params failed")
		}

		if slices.ContainsFunc(instance.Clusters, func(c *Cluster) bool { return slices.ContainsFunc(c.Nodes, node.sameAddress) }) {
			return fail(http.StatusConflict,
				"cloud_unique_id is already occupied by an instance, instance_id=%s", instance.ID)
		}
	}

	for _, node := range nodes {
		node.Added = s.Now()
		node.Status = "NODE_STATUS_RUNNING"
		cluster.Nodes = append(cluster.Nodes, node)
	}

	return succeed(nil)
}

// UnsafeDrop is the refusal to drop an FE that has only just joined.
const UnsafeDrop = "drop fe node not in safe time, try later"

// dropNode follows resource_manager.cpp.
func dropNode(s *Store, instance *Instance, r Request) Reply {
	cluster := cmp.Or(instance.Cluster(r.Cluster.ID), &Cluster{})
	nodes := slices.Clone(cluster.Nodes)
	for _, node := range r.Cluster.Nodes {
		i := slices.IndexFunc(nodes, node.is)
		if i < 0 {
			return fail(http.StatusNotFound, "can not find to drop node by cloud_unique_id=%s", node.CloudUniqueID)
		}

		if cluster.Type == "SQL" && !s.MayDrop(nodes[i].Added) {
			return fail(http.StatusInternalServerError, UnsafeDrop)
		}

		nodes = slices.Delete(nodes, i, i+1)
	}

	cluster.Nodes = nodes

	return succeed(nil)
}

// decommissionNode follows meta_service_resource.cpp.
func decommissionNode(_ *Store, instance *Instance, r Request) Reply {
	cluster := cmp.Or(instance.Cluster(r.Cluster.ID), &Cluster{})
	nodes := slices.Clone(cluster.Nodes)
	for _, node := range r.Cluster.Nodes {
		i := slices.IndexFunc(nodes, node.is)
		if i < 0 {
			return fail(http.StatusNotFound, "can not find to drop node by cloud_unique_id=%s", node.CloudUniqueID)
		}

		nodes[i].Status = Decommissioning
	}

	cluster.Nodes = nodes

	return succeed(nil)
}

// dropCluster follows resource_manager.cpp.
func dropCluster(_ *Store, instance *Instance, r Request) Reply {
	i := slices.Index(instance.Clusters, instance.Cluster(r.Cluster.ID))
	if i < 0 {
		return fail(http.StatusNotFound,
			"failed to find cluster to drop, instance_id=%s cluster_id=%s", instance.ID, r.Cluster.ID)
	}

	instance.Clusters = slices.Delete(instance.Clusters, i, i+1)

	return succeed(nil)
}

// setClusterStatus follows meta_service_resource.cpp.
func setClusterStatus(_ *Store, instance *Instance, r Request) Reply {
	cluster := instance.Cluster(r.Cluster.ID)
	status := r.Cluster.Status
	switch {
	case cluster == nil:
		return fail(http.StatusNotFound, "cluster not found")
	case status != "NORMAL" && status != "SUSPENDED":
		return invalid("unknown cluster status %q", status)
	case status == cluster.Status:
		return invalid("failed to set cluster status, status eq original status, original cluster is %s", status)
	default:
		cluster.Status = status
		return succeed(nil)
	}
}
