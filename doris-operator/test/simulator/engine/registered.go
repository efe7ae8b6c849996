package engine

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// This file is about clusters of modeRegistered. There, the entry points add their nodes at the meta service, and
// the master copies its lists of nodes from it.

// These are values of meta.Node.Type.
const (
	nodeTypeMaster   = "FE_MASTER"
	nodeTypeObserver = "FE_OBSERVER"
)

// nodeType returns the type with which an FE registers.
func (c Container) nodeType() string {
	masters, _ := strconv.Atoi(cmp.Or(c.Env["ELECT_NUMBER"], "1"))
	if c.Ordinal() < masters {
		return nodeTypeMaster
	}

	return nodeTypeObserver
}

// registerAtMetaService adds the process's node to its instance, unless it is there already.
// Source: fe_disaggregated_entrypoint.sh and be_disaggregated_entrypoint.sh, as of August 2024.
func (s *Sim) registerAtMetaService(proc *process) error {
	service, err := s.reachMetaService(proc)
	if err != nil {
		return err
	}

	token := cmp.Or(proc.Env["MS_TOKEN"], meta.DefaultToken)
	if token != service.httpToken() {
		return errors.New("the meta service refuses MS_TOKEN")
	}

	self := proc.registrationNode()

	group := proc.registrationGroup()
	group.Nodes = []meta.Node{self}

	lookup := service.store.Call("get_cluster", meta.Request{CloudUniqueID: self.CloudUniqueID, ClusterID: group.ID})
	operation := "add_cluster"

	if existing, exists := lookup.Result.(*meta.Cluster); exists {
		isListed := slices.ContainsFunc(existing.Nodes, func(n meta.Node) bool { return n.Address() == self.Host })
		if isListed {
			return nil
		}

		operation = "add_node"
	}

	reply := service.store.Call(operation, meta.Request{InstanceID: proc.Env["INSTANCE_ID"], Cluster: group})
	if !reply.OK() {
		return errors.New(reply.Message)
	}

	s.busy = true

	return nil
}

// registrationNode returns the record with which the entry point registers its node.
func (c Container) registrationNode() meta.Node {
	prefix := cmp.Or(c.Env["CLOUD_UNIQUE_ID_PRE"], "1:"+c.Env["INSTANCE_ID"])
	host := c.advertisedHost()

	self := meta.Node{CloudUniqueID: prefix + ":" + c.Pod, IP: host, Host: host}

	if c.Role() == FE {
		self.EditLogPort = c.Port(editLogPortKey)
		self.Type = c.nodeType()
	} else {
		self.HeartbeatPort = c.Port(heartbeatPortKey)
	}

	return self
}

// registrationGroup returns the group in which the entry point registers its node.
func (c Container) registrationGroup() meta.Cluster {
	if c.Role() == FE {
		return meta.Cluster{ID: meta.SQLClusterID, Name: meta.SQLClusterName, Type: meta.TypeSQL}
	}

	statefulSet := c.Env["STATEFULSET_NAME"]
	id := cmp.Or(c.Env["CLUSTER_ID"], c.Namespace+"_"+statefulSet)
	defaultName := strings.TrimPrefix(statefulSet, c.Env["INSTANCE_NAME"]+"-")

	return meta.Cluster{
		ID:   strings.ReplaceAll(id, "-", "_"),
		Name: cmp.Or(c.Env["CLUSTER_NAME"], defaultName),
		Type: meta.TypeCompute,
	}
}

// registeredClusterToJoin returns the cluster that an empty FE joins, or nil if the FE founds one.
// Source: Env.java, CloudEnv.java.
func (s *Sim) registeredClusterToJoin(fe *process, instance *meta.Instance) (*catalog, error) {
	if fe.nodeType() == nodeTypeMaster {
		return nil, nil
	}

	cluster := find(s.clusters, func(c *catalog) bool { return c.instance == instance && c.master != nil })
	if cluster == nil {
		return nil, errNoMaster
	}

	return cluster, nil
}

// readNodesFromInstance replaces the master's lists of nodes with those of the instance.
// Source: CloudClusterChecker.java.
func (s *Sim) readNodesFromInstance(cluster *catalog) {
	var frontends []*frontend
	var backends []*backend

	for _, group := range cluster.instance.Clusters {
		for _, record := range group.Nodes {
			if group.Type == meta.TypeSQL {
				fe := s.syncFrontend(cluster, record)
				frontends = append(frontends, fe)
			} else {
				be := cluster.syncBackend(group, record)
				backends = append(backends, be)
			}
		}
	}

	anyRemoved := len(frontends) != len(cluster.frontends) || len(backends) != len(cluster.backends)
	if anyRemoved {
		s.busy = true
	}

	cluster.frontends = frontends
	cluster.backends = backends
}

// syncFrontend returns the FE that a record describes. It adds the FE if the master does not list it yet.
func (s *Sim) syncFrontend(cluster *catalog, record meta.Node) *frontend {
	if listed := cluster.frontendAt(record.Address(), record.EditLogPort); listed != nil {
		return listed
	}

	role := "FOLLOWER"
	if record.Type == nodeTypeObserver {
		role = "OBSERVER"
	}

	return s.addFrontend(cluster, role, record.Address(), record.EditLogPort)
}

// syncBackend adds or updates the backend that a record describes, and returns it.
func (c *catalog) syncBackend(group *meta.Cluster, record meta.Node) *backend {
	be := c.backendAt(record.Address(), record.HeartbeatPort)
	if be == nil {
		be = c.addBackend(record.Address(), record.HeartbeatPort)
	}

	be.groupID = group.ID
	be.groupName = group.Name
	be.decommissioning = record.Status == meta.Decommissioning

	return be
}
