package metaservice

import (
	"context"

	"k8s.io/utils/ptr"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

// These labels are those of Apache's operator, so that its meta services can be adopted.
const (
	ownerLabel     = "app.disaggregated.ownerreference/name"
	clusterLabel   = "doris.disaggregated.metaservice"
	componentLabel = "app.kubernetes.io/component"
)

const (
	defaultMetaServiceReplicas = 2
	defaultRecyclerReplicas    = 1
)

// resolver turns one DorisDisaggregatedMetaService into groups of nodes.
type resolver struct {
	*clusterspec.Resolver

	resource *Resource
}

func newResolver(view *component.View, resource *Resource) resolver {
	r := resolver{Resolver: clusterspec.NewResolver(view, view.Mode, resource), resource: resource}
	r.Cluster.Kind = nodegroup.KindMetaService
	r.Cluster.Mode = doris.MetaOnly
	r.Cluster.NetworkPolicy = resource.Spec.NetworkPolicy
	r.Cluster.ClientNamespaces = clientNamespaces(resource)

	return r
}

// resolveFoundationDB returns a copy of spec.fdb in which no limit is below its request. An example of Apache's
// operator has such a limit, and Kubernetes would refuse its pods.
func (r resolver) resolveFoundationDB() metaservicev1.FoundationDB {
	if r.resource.Spec.FDB == nil {
		return metaservicev1.FoundationDB{}
	}

	fdb := r.resource.Spec.FDB.DeepCopy()

	for _, name := range pods.AboveLimits(fdb.ResourceRequirements) {
		r.Warn("spec.fdb.limits."+string(name), "is less than the request, and is raised to it")
		fdb.Limits[name] = fdb.Requests[name]
	}

	return *fdb
}

// addGroups adds the meta service and the recycler. They run the same program, and its argument chooses the role.
func (r resolver) addGroups(ctx context.Context, connectionString string) {
	if connectionString == "" {
		r.Warn("spec.fdb",
			"FDB_ENDPOINT is shown empty; the pods are created once FoundationDB's operator has given one")
	}

	spec := r.resource.Spec
	metaServiceSpec := ptr.Deref(spec.MS, metaservicev1.GroupSpec{})

	metaService := newGroup(r.resource.Name, doris.MetaService, "spec.ms", metaServiceSpec)
	metaService.Replicas = ptr.Deref(metaServiceSpec.Replicas, defaultMetaServiceReplicas)
	metaService.Args = []string{"meta-service"}

	r.addGroup(ctx, metaService, metaServiceSpec, connectionString)

	if spec.Recycler == nil {
		return
	}

	recycler := newGroup(r.resource.Name, doris.Recycler, "spec.recycler", *spec.Recycler)
	recycler.Replicas = ptr.Deref(spec.Recycler.Replicas, defaultRecyclerReplicas)
	recycler.Args = []string{"recycler"}

	r.addGroup(ctx, recycler, *spec.Recycler, connectionString)
}

func (r resolver) addGroup(
	ctx context.Context, group nodegroup.Group, spec metaservicev1.GroupSpec, connectionString string,
) {
	// A new connection string needs no restart, because running clients follow a change of coordinators by themselves.
	group.StartEnv = append(group.StartEnv, nodegroup.EnvVar("FDB_ENDPOINT", connectionString))

	r.Configure(ctx, r.resource.Namespace, &group)
	r.AddPodLabels(&group, group.Field+".labels", spec.Labels)

	if volume := spec.PersistentVolume; volume != nil {
		field := group.Field + ".persistentVolume"

		dir := r.LogDir(field, &group)
		claim := r.ClaimTemplate(field, volume.Annotations, volume.PersistentVolumeClaimSpec)

		group.Volumes = []nodegroup.Volume{{Field: field, Name: "log", Dir: dir, Claim: claim}}
	}

	r.AddGroup(ctx, group)
}

func statefulSetName(resourceName string, role doris.Role) string {
	return resourceName + "-" + string(role)
}

// newGroup fills in what needs no other object. The group has one Service for both clients and peers.
func newGroup(resourceName string, role doris.Role, field string, spec metaservicev1.GroupSpec) nodegroup.Group {
	name := statefulSetName(resourceName, role)
	serviceName := name + "-service"
	service := ptr.Deref(spec.Service, metaservicev1.Service{})

	return nodegroup.Group{
		Role:        role,
		Name:        name,
		Field:       field,
		Image:       spec.Image,
		Pod:         spec.Nodes,
		FileMounts:  clusterspec.ConfigMapMounts(field+".configMaps", spec.ConfigMaps),
		Selector:    map[string]string{ownerLabel: name, clusterLabel: resourceName, componentLabel: string(role)},
		Labels:      map[string]string{ownerLabel: resourceName, componentLabel: string(role)},
		PeerService: serviceName,
		Service: nodegroup.Service{
			Name:           serviceName,
			Service:        service.Service,
			LoadBalancerIP: service.LoadBalancerIP,
			NodePorts:      service.PortMaps,
		},
	}
}
