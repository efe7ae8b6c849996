package disaggregated

import (
	"context"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// Upstream's labels.
const (
	clusterLabel   = "app.doris.disaggregated.cluster"
	typeLabel      = "app.doris.disaggregated.type"
	ownerLabel     = "app.doris.disaggregated.ownerreference/name"
	uniqueIDLabel  = "app.doris.disaggregated.cg-uniqueid"
	clusterIDLabel = "app.doris.disaggregated.cc-clusterid"
)

// computeGroup is an entry of computeGroups or computeClusters, or one that is being removed.
type computeGroup struct {
	set, service string
	// name is a uniqueId, or a compute cluster's name.
	name, clusterID string
	removed         bool
}

// describer resolves one DorisDisaggregatedCluster.
type describer struct {
	*clusterspec.Resolver
	resource *Resource
	extra    *Extra
}

func describe(ctx context.Context, r *clusterspec.Resolver, resource *Resource) Extra {
	d := describer{r, resource, &Extra{}}
	if resource.Spec.DisMS != nil {
		d.describeRegistered(ctx)
	} else {
		d.describeCloud(ctx)
	}

	r.Login(ctx, resource.Spec.Login)
	d.findRemoved(ctx)

	return *d.extra
}

func setName(cluster, group string) string {
	return cluster + "-" + strings.ReplaceAll(group, "_", "-")
}

// single is the FEs or the meta service, of which a cluster has one group.
func (d describer) single(role doris.Role, word, field string) nodegroup.Group {
	cluster := d.resource.Name
	return nodegroup.Group{
		Role:     role,
		Name:     setName(cluster, word),
		Field:    field,
		Replicas: 2,
		Selector: map[string]string{clusterLabel: cluster, typeLabel: word, ownerLabel: cluster},
		Labels:   map[string]string{clusterLabel: cluster, typeLabel: word},
	}
}

func (d describer) compute(name, field, idLabel, id string) nodegroup.Group {
	cluster := d.resource.Name
	return nodegroup.Group{
		Role:     doris.Compute,
		Name:     setName(cluster, name),
		Field:    field,
		Replicas: 1,
		Selector: map[string]string{clusterLabel: cluster, typeLabel: "compute", idLabel: id},
		Labels:   map[string]string{clusterLabel: cluster, ownerLabel: cluster, idLabel: id},
	}
}

// complete gives a group what its spec says, and one Service for clients and peers alike.
func (d describer) complete(ctx context.Context, g nodegroup.Group, spec disaggregatedv1.GroupSpec) nodegroup.Group {
	service := ptr.Deref(spec.Service, disaggregatedv1.Service{})
	g.Replicas = ptr.Deref(spec.Replicas, g.Replicas)
	g.Image = spec.Image
	g.Pod = spec.Nodes
	g.Startup = spec.Startup
	g.PeerService = g.Name
	g.Service = nodegroup.Service{Name: g.Name, Service: service.Service, NodePorts: service.PortMaps}
	g.Files = clusterspec.ConfigMaps(g.Field+".configMaps", spec.ConfigMaps)
	if g.Role != doris.MetaService {
		g.Env = append(g.Env, nodegroup.Var("STATEFULSET_NAME", g.Name))
	}

	mounted := d.Configure(ctx, d.resource.Namespace, &g)
	if g.Role == doris.FE {
		d.TLS(g, mounted)
	}

	if g.Role != doris.MetaService {
		d.Kerberos(ctx, &g, d.resource.Spec.KerberosInfo)
	}

	d.PodLabels(&g, g.Field+".labels", spec.Labels)
	g.Volumes = d.volumes(&g, spec)

	return g
}

// findRemoved learns from their StatefulSets which groups the spec has dropped.
func (d describer) findRemoved(ctx context.Context) {
	var sets appsv1.StatefulSetList
	d.Fail(d.List(ctx, &sets, client.InNamespace(d.resource.Namespace),
		client.MatchingLabels{
			nodegroup.ClusterLabel: d.resource.Name,
			nodegroup.KindLabel:    short,
			nodegroup.RoleLabel:    string(doris.Compute),
		}))

	slices.SortFunc(sets.Items, func(a, b appsv1.StatefulSet) int { return strings.Compare(a.Name, b.Name) })

	for _, set := range sets.Items {
		id := set.Labels[clusterIDLabel]
		for _, group := range d.extra.compute {
			if !group.removed && id != "" && (group.set == set.Name) != (group.clusterID == id) {
				d.Block(clusterspec.ReasonImmutable, "spec.computeClusters",
					"StatefulSet %s runs cluster %s, and neither name nor clusterId can change alone. "+
						"Revert the edit, or change both for a new cluster", set.Name, id)
			}
		}

		if !slices.ContainsFunc(d.extra.compute, func(group computeGroup) bool { return group.set == set.Name }) {
			d.extra.compute = append(d.extra.compute, computeGroup{
				set:       set.Name,
				name:      set.Labels[uniqueIDLabel] + variable(&set, "CLUSTER_NAME"),
				clusterID: id,
				removed:   true,
			})
		}
	}
}

func variable(set *appsv1.StatefulSet, name string) string {
	for _, variable := range nodegroup.DorisContainer(set.Spec.Template.Spec).Env {
		if variable.Name == name {
			return variable.Value
		}
	}

	return ""
}
