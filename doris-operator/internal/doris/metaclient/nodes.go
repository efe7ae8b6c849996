package metaclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// ClusterRef names a group of nodes in an instance: either the FEs, or one compute group. The meta service calls
// such a group a cluster.
type ClusterRef struct {
	ID   string
	Name string
}

// Frontends is the cluster that Doris reserves for the FEs.
var Frontends = ClusterRef{ID: "RESERVED_CLUSTER_ID_FOR_SQL_SERVER", Name: "RESERVED_CLUSTER_NAME_FOR_SQL_SERVER"}

// Nodes returns a registry that drops the nodes of an instance. clusters holds the compute groups by the names of
// their StatefulSets. A group that is not in it, because it was removed from the spec, is searched for.
func (c Client) Nodes(instanceID string, clusters map[string]ClusterRef) doris.NodeRegistry {
	return nodeRegistry{client: c, instanceID: instanceID, clusters: clusters}
}

type nodeRegistry struct {
	client     Client
	instanceID string
	clusters   map[string]ClusterRef
}

// cluster is the meta service's record of a group of nodes.
type cluster struct {
	ID   string `json:"cluster_id"`
	Name string `json:"cluster_name"`
	Type string `json:"type,omitempty"`
	// Nodes keep all their fields, because a request to drop a node must repeat them.
	Nodes []object `json:"nodes,omitempty"`
}

// withNodesAt returns a copy of the cluster that has only the nodes at a host, or nil if there is no such node.
func (c cluster) withNodesAt(host string) *cluster {
	var nodes []object

	for _, node := range c.Nodes {
		if node["host"] == host || node["ip"] == host {
			nodes = append(nodes, node)
		}
	}

	if len(nodes) == 0 {
		return nil
	}

	c.Nodes = nodes

	return &c
}

// DropNode implements doris.NodeRegistry.
func (r nodeRegistry) DropNode(ctx context.Context, role doris.Role, group, host string) error {
	ref := r.clusters[group]
	if role == doris.FE {
		ref = Frontends
	}

	found, err := r.findNodes(ctx, ref, host)
	if err != nil {
		return err
	}

	if found == nil {
		return nil
	}

	if err := r.dropNodes(ctx, found); err != nil {
		return err
	}

	remaining, err := r.findNodes(ctx, ref, host)
	if err != nil {
		return err
	}

	if remaining != nil {
		return fmt.Errorf("the meta service still lists %s", host)
	}

	return nil
}

// dropNodes drops the nodes that the cluster record holds. A node that is already gone is no error.
func (r nodeRegistry) dropNodes(ctx context.Context, nodes *cluster) error {
	req := request{operation: "drop_node", body: object{"instance_id": r.instanceID, "cluster": nodes}}

	err := r.client.call(ctx, req, nil)

	switch {
	case hasMessage(err, "not in safe time"):
		return errors.New("the meta service does not drop an FE until five minutes after it has joined")
	case hasMessage(err, "can not find to drop node"):
		return nil
	default:
		return asRefusal(err)
	}
}

// findNodes returns the cluster that has nodes at a host, with only those nodes, or nil if there is none. It looks
// in the expected cluster first, and then in the whole instance.
func (r nodeRegistry) findNodes(ctx context.Context, expected ClusterRef, host string) (*cluster, error) {
	if expected.ID != "" {
		found, err := r.findInCluster(ctx, expected, host)
		if err != nil {
			return nil, err
		}

		if found != nil {
			return found, nil
		}
	}

	return r.findInInstance(ctx, host)
}

func (r nodeRegistry) findInCluster(ctx context.Context, ref ClusterRef, host string) (*cluster, error) {
	req := request{
		operation: "get_cluster",
		body:      object{"cloud_unique_id": cloudUniqueID(r.instanceID), "cluster_id": ref.ID},
	}

	var stored cluster

	err := r.client.call(ctx, req, &stored)
	if hasStatus(err, http.StatusNotFound) {
		return nil, nil
	}

	if err != nil {
		return nil, asRefusal(err)
	}

	return stored.withNodesAt(host), nil
}

func (r nodeRegistry) findInInstance(ctx context.Context, host string) (*cluster, error) {
	var instance struct {
		Clusters []cluster `json:"clusters"`
	}

	if err := r.client.call(ctx, getInstanceRequest(r.instanceID), &instance); err != nil {
		return nil, asRefusal(err)
	}

	for _, stored := range instance.Clusters {
		if found := stored.withNodesAt(host); found != nil {
			return found, nil
		}
	}

	return nil, nil
}
