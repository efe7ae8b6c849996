package metaservice

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
)

// Upstream's labels.
const (
	ownerLabel     = "app.disaggregated.ownerreference/name"
	clusterLabel   = "doris.disaggregated.metaservice"
	componentLabel = "app.kubernetes.io/component"
)

func setName(resource string, role doris.Role) string { return resource + "-" + string(role) }

func observe(ctx context.Context, view *component.View, resource *Resource) (common.Description[Extra], error) {
	fdb := emptyFDB()

	served, err := view.Serves(fdb)
	if served {
		err = client.IgnoreNotFound(view.Get(ctx, client.ObjectKey{
			Namespace: resource.Namespace,
			Name:      fdbName(resource.Name),
		}, fdb))
	}

	if err != nil {
		return common.Description[Extra]{}, err
	}

	resolver := clusterspec.Func[*Resource, Extra](func(ctx context.Context, r *clusterspec.Resolver, resource *Resource) Extra {
		return describe(ctx, r, resource, fdb)
	})

	description, err := resolver.Describe(ctx, view, resource)
	if err != nil {
		return description, err
	}

	description.HasData = fdb.GetName() != ""
	if served {
		description.Extra.pods, err = observeFDBPods(ctx, view, client.ObjectKey{
			Namespace: resource.Namespace,
			Name:      fdbName(resource.Name),
		}, fdb)
	}

	return description, err
}

func describe(ctx context.Context, r *clusterspec.Resolver, resource *Resource, fdb *unstructured.Unstructured) Extra {
	r.Begin(short, doris.MetaOnly)
	r.Cluster.NetworkPolicy = resource.Spec.NetworkPolicy
	r.Cluster.ClientNamespaces = clientNamespaces(resource)

	extra := Extra{fdb: completeFDB(r, resource.Spec.FDB)}
	extra.connection, _, _ = unstructured.NestedString(fdb.Object, "status", "connectionString")
	extra.available, _, _ = unstructured.NestedBool(fdb.Object, "status", "health", "available")
	extra.imageType, _, _ = unstructured.NestedString(fdb.Object, "spec", "imageType")
	if extra.connection == "" {
		r.Warn("spec.fdb",
			"FDB_ENDPOINT is shown empty; the pods are created once FoundationDB's operator has given one")
	}

	add := func(role doris.Role, field, argument string, spec metaservicev1.GroupSpec, replicas int32) {
		g := group(resource.Name, role, field, spec)

		// Running clients follow a change of coordinators by themselves.
		g.Replicas = ptr.Deref(spec.Replicas, replicas)
		g.Args = []string{argument}
		g.StartEnv = append(g.StartEnv, nodegroup.Var("FDB_ENDPOINT", extra.connection))
		r.Configure(ctx, resource.Namespace, &g)
		r.PodLabels(&g, field+".labels", spec.Labels)

		if volume, field := spec.PersistentVolume, field+".persistentVolume"; volume != nil {
			g.Volumes = []nodegroup.Volume{{
				Field: field,
				Name:  "log",
				Dir:   r.LogDir(field, &g),
				Claim: r.Claim(field, volume.Annotations, volume.PersistentVolumeClaimSpec),
			}}
		}

		r.Add(ctx, g)
	}

	add(doris.MetaService, "spec.ms", "meta-service", ptr.Deref(resource.Spec.MS, metaservicev1.GroupSpec{}), 2)

	if recycler := resource.Spec.Recycler; recycler != nil {
		add(doris.Recycler, "spec.recycler", "recycler", *recycler, 1)
	}

	return extra
}

func group(resource string, role doris.Role, field string, spec metaservicev1.GroupSpec) nodegroup.Group {
	name := setName(resource, role)
	service := ptr.Deref(spec.Service, metaservicev1.Service{})

	return nodegroup.Group{
		Role:        role,
		Name:        name,
		Field:       field,
		Image:       spec.Image,
		Pod:         spec.Nodes,
		Files:       clusterspec.ConfigMaps(field+".configMaps", spec.ConfigMaps),
		Selector:    map[string]string{ownerLabel: name, clusterLabel: resource, componentLabel: string(role)},
		Labels:      map[string]string{ownerLabel: resource, componentLabel: string(role)},
		PeerService: name + "-service",
		Service: nodegroup.Service{
			Name:           name + "-service",
			Service:        service.Service,
			LoadBalancerIP: service.LoadBalancerIP,
			NodePorts:      service.PortMaps,
		},
	}
}
