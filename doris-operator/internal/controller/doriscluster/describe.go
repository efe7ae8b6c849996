package doriscluster

import (
	"cmp"
	"context"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/utils/ptr"

	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// Upstream's labels, and the pod annotation that shows a conf's hash.
const (
	ownerLabel         = "app.doris.ownerreference/name"
	componentLabel     = "app.kubernetes.io/component"
	clusterLabel       = "app.doris.cluster"
	confHashAnnotation = "doris.quartet.dev/conf"

	defaultElectionNumber = 3
)

func setName(cluster string, role doris.Role) string { return cluster + "-" + string(role) }

func serviceName(cluster string, role doris.Role) string {
	return setName(cluster, role) + "-service"
}

func selector(cluster string, role doris.Role) map[string]string {
	return map[string]string{ownerLabel: setName(cluster, role), componentLabel: string(role)}
}

// describer resolves one DorisCluster.
type describer struct {
	*clusterspec.Resolver
	resource *dorisv1.DorisCluster
}

func describe(ctx context.Context, r *clusterspec.Resolver, resource *dorisv1.DorisCluster) Extra {
	d := describer{r, resource}
	spec := resource.Spec
	r.Begin(short, doris.Classic)
	r.Login(ctx, spec.Login)

	if spec.FeSpec != nil {
		r.Add(ctx, d.frontends(ctx, spec.FeSpec))
	}

	if spec.BeSpec != nil {
		r.Add(ctx, d.backends(ctx, spec.BeSpec))
	}

	if spec.CnSpec != nil {
		r.Add(ctx, d.computeNodes(ctx, spec.CnSpec))
	}

	if spec.BrokerSpec != nil {
		r.Add(ctx, d.brokers(ctx, spec.BrokerSpec))
	}

	if len(r.Cluster.Groups) == 0 {
		r.Refuse("spec.feSpec", "is missing. Add it, or a group with the feAddress of external FEs")
	}

	return Extra{}
}

func (d describer) frontends(ctx context.Context, spec *dorisv1.FeSpec) nodegroup.Group {
	followers := ptr.Deref(spec.ElectionNumber, defaultElectionNumber)
	if spec.Replicas == nil && followers > nodegroup.MostPods {
		d.Refuse("spec.feSpec.electionNumber",
			"is the number of FEs while replicas is unset, and so may be at most %d", nodegroup.MostPods)
	}

	g := d.group(ctx, doris.FE, spec.GroupSpec)
	g.Storage = spec.Storage
	g.GuardResources = spec.GuardResources
	g.Replicas = ptr.Deref(spec.Replicas, followers)
	g.StartEnv = append(g.StartEnv, nodegroup.Var("ELECT_NUMBER", followers))
	d.restartOn(&g, dorisv1.RestartFEAnnotation)

	return g
}

func (d describer) backends(ctx context.Context, spec *dorisv1.BeSpec) nodegroup.Group {
	g := d.group(ctx, doris.BE, spec.GroupSpec)
	g.Storage = spec.Storage
	g.Backend = spec.Backend
	g.WorkloadGroups = spec.EnableWorkloadGroup
	d.restartOn(&g, dorisv1.RestartBEAnnotation)

	if spec.EnableFeAffinity {
		g.Near = selector(d.resource.Name, doris.FE)
	}

	return g
}

func (d describer) computeNodes(ctx context.Context, spec *dorisv1.CnSpec) nodegroup.Group {
	g := d.group(ctx, doris.CN, spec.GroupSpec)
	g.Storage = spec.Storage
	g.Backend = spec.Backend
	g.Env = append(g.Env, nodegroup.Var("COMPONENT_TYPE", "COMPUTE"))
	autoscale(&g, spec.AutoScalingPolicy)

	if g.HoldsReplicas() {
		d.Warn(g.Field+".configMapInfo",
			"without be_node_role = computation in be.conf these nodes take tablets, "+
				"which an autoscaler would remove undrained")
	}

	return g
}

func (d describer) brokers(ctx context.Context, spec *dorisv1.BrokerSpec) nodegroup.Group {
	g := d.group(ctx, doris.Broker, spec.GroupSpec)
	if spec.KickOffAffinityBe {
		g.Near = selector(d.resource.Name, doris.BE)
	}

	return g
}

func (d describer) group(ctx context.Context, role doris.Role, spec dorisv1.GroupSpec) nodegroup.Group {
	cluster := d.resource.Name
	g := nodegroup.Group{
		Role:        role,
		Name:        setName(cluster, role),
		Field:       "spec." + string(role) + "Spec",
		Replicas:    ptr.Deref(spec.Replicas, 1),
		Image:       spec.Image,
		Selector:    selector(cluster, role),
		Labels:      map[string]string{ownerLabel: cluster, componentLabel: string(role)},
		PodLabels:   map[string]string{clusterLabel: cluster},
		Pod:         spec.Nodes,
		Startup:     spec.Startup,
		PeerService: setName(cluster, role) + "-internal",
		RestartOn:   map[string]string{},
	}

	if role != doris.Broker || spec.Service != nil {
		given := ptr.Deref(spec.Service, dorisv1.Service{})
		g.Service = nodegroup.Service{
			Name:           serviceName(cluster, role),
			Service:        given.Service,
			LoadBalancerIP: given.LoadBalancerIP,
			NodePorts:      given.ServicePorts,
		}
	}

	info := ptr.Deref(spec.ConfigMapInfo, dorisv1.ConfigMapInfo{})
	for i, mount := range info.ConfigMaps {
		g.Files = append(g.Files, nodegroup.Files{
			Field:     clusterspec.Item(g.Field+".configMapInfo.configMaps", i),
			ConfigMap: mount.ConfigMapName,
			Dir:       mount.MountPath,
		})
	}

	if info.ConfigMapName != "" {
		g.Files = append(g.Files, nodegroup.Files{
			Field:     g.Field + ".configMapInfo.configMapName",
			ConfigMap: info.ConfigMapName,
		})
	}

	// The first group is the FEs, or else one that calls them as the operator has to.
	if mounted := d.Configure(ctx, d.resource.Namespace, &g); len(d.Cluster.Groups) == 0 {
		d.TLS(g, mounted)
	}

	if d.resource.Spec.EnableRestartWhenConfigChange && g.Settings.Conf != nil {
		g.RestartOn[confHashAnnotation] = g.Settings.Conf.Hash()
	}

	d.PodLabels(&g, g.Field+".podLabels", spec.PodLabels)
	d.Kerberos(ctx, &g, d.resource.Spec.KerberosInfo)
	d.join(&g, spec.FeAddress)
	g.Volumes = d.volumes(&g, spec.PersistentVolumes)

	return g
}

func (d describer) restartOn(g *nodegroup.Group, annotation string) {
	if value := d.resource.Annotations[annotation]; value != "" {
		g.RestartOn[annotation] = value
	}
}

func autoscale(g *nodegroup.Group, policy *dorisv1.AutoScalingPolicy) {
	if policy == nil {
		return
	}

	hpa := cmp.Or(policy.HPAPolicy, &dorisv1.HPAPolicy{})
	fewest := ptr.Deref(policy.MinReplicas, 1)
	g.Autoscaled = true
	g.Replicas = min(max(g.Replicas, fewest), policy.MaxReplicas)
	g.Autoscaler = &autoscalingv2.HorizontalPodAutoscalerSpec{
		MinReplicas: &fewest,
		MaxReplicas: policy.MaxReplicas,
		Metrics:     hpa.Metrics,
		Behavior:    hpa.Behavior,
	}
}
