package metaclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// ClusterRef names the FEs, or one compute cluster, in an instance.
type ClusterRef struct{ ID, Name string }

// Frontends is the cluster that Doris keeps for the FEs.
var Frontends = ClusterRef{ID: "RESERVED_CLUSTER_ID_FOR_SQL_SERVER", Name: "RESERVED_CLUSTER_NAME_FOR_SQL_SERVER"}

// Nodes removes an instance's nodes. The clusters are by their StatefulSets' names; one that the spec has
// dropped is looked up.
func (c Client) Nodes(instanceID string, clusters map[string]ClusterRef) doris.NodeRegistry {
	return registry{Client: c, instance: instanceID, clusters: clusters}
}

type registry struct {
	Client
	instance string
	clusters map[string]ClusterRef
}

// cluster keeps its nodes as they came, since dropping one means sending it back.
type cluster struct {
	ID    string   `json:"cluster_id"`
	Name  string   `json:"cluster_name"`
	Type  string   `json:"type,omitempty"`
	Nodes []fields `json:"nodes,omitempty"`
}

// only returns the cluster with no other nodes than those at a host.
func (c cluster) only(host string) cluster {
	c.Nodes = slices.DeleteFunc(slices.Clone(c.Nodes), func(node fields) bool { return node["host"] != host && node["ip"] != host })
	return c
}

func (r registry) DropNode(ctx context.Context, role doris.Role, group, host string) error {
	ref := r.clusters[group]
	if role == doris.FE {
		ref = Frontends
	}

	found, err := r.find(ctx, ref, host)
	if err != nil || len(found.Nodes) == 0 {
		return err
	}

	err = r.call(ctx, "drop_node", nil, fields{"instance_id": r.instance, "cluster": found}, nil)
	if says(err, "not in safe time") {
		return errors.New("the meta service drops no FE within five minutes of its joining")
	}

	if err != nil && !says(err, "can not find to drop node") {
		return asRefusal(err)
	}

	found, err = r.find(ctx, ref, host)
	if err == nil && len(found.Nodes) > 0 {
		return fmt.Errorf("the meta service still lists %s", host)
	}

	return err
}

func (r registry) find(ctx context.Context, ref ClusterRef, host string) (found cluster, err error) {
	if ref.ID != "" {
		err = r.call(ctx, "get_cluster", nil, fields{
			"cloud_unique_id": caller(r.instance, "operator"),
			"cluster_id":      ref.ID,
		}, &found)

		answer, _ := errors.AsType[failure](err)
		if answer.status != http.StatusNotFound && (err != nil || len(found.only(host).Nodes) > 0) {
			return found.only(host), asRefusal(err)
		}
	}

	var instance struct{ Clusters []cluster }
	err = r.call(ctx, "get_instance", map[string][]string{"instance_id": {r.instance}}, fields{}, &instance)

	for _, candidate := range instance.Clusters {
		found = candidate.only(host)
		if len(found.Nodes) > 0 {
			return found, nil
		}
	}

	return cluster{}, asRefusal(err)
}
