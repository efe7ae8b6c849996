package disaggregated

import (
	"context"

	"k8s.io/utils/ptr"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/metaclient"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	// defaultReplicas is for the FEs and the meta service.
	defaultReplicas        = 2
	defaultComputeReplicas = 1
)

// details is what resolving finds out in addition to the nodegroup.Cluster.
type details struct {
	// metaServiceEndpoint is a host and a port.
	metaServiceEndpoint string
	computeGroups       []computeGroup

	// The remaining fields are set only for a cluster with disMS.

	metaServiceToken string
	instance         metaclient.Instance
	// isFounded is true if the FEs' StatefulSet exists. The instance must have existed before it.
	isFounded bool
}

// computeGroup is an item of spec.computeGroups or spec.computeClusters, or one that is being removed.
type computeGroup struct {
	// name is the uniqueId of a compute group, or the name of a compute cluster.
	name string
	// clusterID is a compute cluster's ID in the meta service. It is empty for a compute group.
	clusterID   string
	statefulSet string
	service     string
	isRemoved   bool
}

// resolver turns one DorisDisaggregatedCluster into groups of nodes.
type resolver struct {
	*clusterspec.Resolver

	resource *Resource
	details  details
}

// Resolve reads and checks everything that a DorisDisaggregatedCluster refers to. See clusterspec.Resolver.Result.
func Resolve(
	ctx context.Context, source clusterspec.Source, mode component.Mode, resource *Resource,
) (clusterspec.Result, error) {
	return resolve(ctx, source, mode, resource).Result()
}

// resolve returns a resolver that has finished its work.
func resolve(ctx context.Context, source clusterspec.Source, mode component.Mode, resource *Resource) *resolver {
	r := &resolver{Resolver: clusterspec.NewResolver(source, mode, resource), resource: resource}
	r.Cluster.Kind = nodegroup.KindDisaggregated

	if resource.Spec.DisMS != nil {
		r.resolveRegistered(ctx)
	} else {
		r.resolveCloud(ctx)
	}

	r.ResolveLogin(ctx, resource.Spec.Login)
	r.compareComputeStatefulSets(ctx)

	return r
}

func (r *resolver) newFrontendGroup() nodegroup.Group {
	return r.newFixedGroup(doris.FE, typeFrontend, "spec.feSpec")
}

// newFixedGroup starts a group of which a cluster has only one: the FEs, or the meta service.
func (r *resolver) newFixedGroup(role doris.Role, groupType, field string) nodegroup.Group {
	cluster := r.resource.Name

	return nodegroup.Group{
		Role:     role,
		Name:     statefulSetName(cluster, groupType),
		Field:    field,
		Replicas: defaultReplicas,
		Selector: map[string]string{clusterLabel: cluster, typeLabel: groupType, ownerLabel: cluster},
		Labels:   map[string]string{clusterLabel: cluster, typeLabel: groupType},
	}
}

// newComputeGroup starts a group of compute nodes. The two shapes put the group's ID in different labels.
func (r *resolver) newComputeGroup(name, field, idLabel, id string) nodegroup.Group {
	cluster := r.resource.Name

	return nodegroup.Group{
		Role:     doris.Compute,
		Name:     statefulSetName(cluster, name),
		Field:    field,
		Replicas: defaultComputeReplicas,
		Selector: map[string]string{clusterLabel: cluster, typeLabel: typeCompute, idLabel: id},
		Labels:   map[string]string{clusterLabel: cluster, ownerLabel: cluster, idLabel: id},
	}
}

// applyGroupSpec resolves the fields that all groups have. It gives the group one Service for both clients and peers.
func (r *resolver) applyGroupSpec(ctx context.Context, group *nodegroup.Group, spec disaggregatedv1.GroupSpec) {
	service := ptr.Deref(spec.Service, disaggregatedv1.Service{})

	group.Replicas = ptr.Deref(spec.Replicas, group.Replicas)
	group.Image = spec.Image
	group.Pod = spec.Nodes
	group.Startup = spec.Startup
	group.PeerService = group.Name
	group.Service = nodegroup.Service{Name: group.Name, Service: service.Service, NodePorts: service.PortMaps}
	group.FileMounts = clusterspec.ConfigMapMounts(group.Field+".configMaps", spec.ConfigMaps)

	if !group.IsMetaService() {
		group.Env = append(group.Env, nodegroup.EnvVar("STATEFULSET_NAME", group.Name))
	}

	files := r.Configure(ctx, r.resource.Namespace, group)

	if group.Role == doris.FE {
		r.ResolveTLS(*group, files)
	}

	if !group.IsMetaService() {
		r.MountKerberos(ctx, group, r.resource.Spec.KerberosInfo)
	}

	r.AddPodLabels(group, group.Field+".labels", spec.Labels)

	group.Volumes = r.resolveVolumes(group, spec)
}
