package doriscluster

import (
	"context"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/utils/ptr"

	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	defaultElectionNumber = 3

	// confHashAnnotation is a pod annotation with a hash of the conf file. It restarts the pods when that changes.
	confHashAnnotation = "doris.quartet.dev/conf"
)

// resolver turns one DorisCluster into groups of nodes.
type resolver struct {
	*clusterspec.Resolver

	resource *Resource
}

// Resolve reads and checks everything that a DorisCluster refers to. See clusterspec.Resolver.Result.
func Resolve(
	ctx context.Context, source clusterspec.Source, mode component.Mode, resource *Resource,
) (clusterspec.Result, error) {
	r := resolver{Resolver: clusterspec.NewResolver(source, mode, resource), resource: resource}
	r.Cluster.Kind = nodegroup.KindDorisCluster
	r.Cluster.Mode = doris.Classic

	spec := resource.Spec
	r.ResolveLogin(ctx, spec.Login)

	// The FEs come first, because the other groups need their query port.
	if spec.FeSpec != nil {
		r.addFrontends(ctx, spec.FeSpec)
	}

	if spec.BeSpec != nil {
		r.addBackends(ctx, spec.BeSpec)
	}

	if spec.CnSpec != nil {
		r.addComputeNodes(ctx, spec.CnSpec)
	}

	if spec.BrokerSpec != nil {
		r.addBrokers(ctx, spec.BrokerSpec)
	}

	if len(r.Cluster.Groups) == 0 {
		r.Refuse("spec.feSpec", "is missing. Add it, or a group with the feAddress of external FEs")
	}

	return r.Result()
}

func (r resolver) addFrontends(ctx context.Context, spec *dorisv1.FeSpec) {
	followers := ptr.Deref(spec.ElectionNumber, defaultElectionNumber)
	if spec.Replicas == nil && followers > nodegroup.MaxPods {
		r.Refuse("spec.feSpec.electionNumber",
			"is the number of FEs while replicas is unset, and so may be at most %d", nodegroup.MaxPods)
	}

	group := r.resolveGroup(ctx, doris.FE, spec.GroupSpec)
	group.Replicas = ptr.Deref(spec.Replicas, followers)
	group.Storage = spec.Storage
	group.GuardResources = spec.GuardResources
	group.StartEnv = append(group.StartEnv, nodegroup.EnvVar("ELECT_NUMBER", followers))

	r.copyRestartAnnotation(&group, dorisv1.RestartFEAnnotation)

	r.AddGroup(ctx, group)
}

func (r resolver) addBackends(ctx context.Context, spec *dorisv1.BeSpec) {
	group := r.resolveGroup(ctx, doris.BE, spec.GroupSpec)
	group.Storage = spec.Storage
	group.Backend = spec.Backend
	group.WorkloadGroups = spec.EnableWorkloadGroup

	if spec.EnableFeAffinity {
		group.AffinityTo = podSelector(r.resource.Name, doris.FE)
	}

	r.copyRestartAnnotation(&group, dorisv1.RestartBEAnnotation)

	r.AddGroup(ctx, group)
}

func (r resolver) addComputeNodes(ctx context.Context, spec *dorisv1.CnSpec) {
	group := r.resolveGroup(ctx, doris.CN, spec.GroupSpec)
	group.Storage = spec.Storage
	group.Backend = spec.Backend
	group.Env = append(group.Env, nodegroup.EnvVar("COMPONENT_TYPE", "COMPUTE"))

	if spec.AutoScalingPolicy != nil {
		applyAutoscaling(&group, *spec.AutoScalingPolicy)
	}

	if group.HoldsReplicas() {
		r.Warn(group.Field+".configMapInfo",
			"without be_node_role = computation in be.conf these nodes take tablets, "+
				"and an autoscaler would remove them without moving the tablets first")
	}

	r.AddGroup(ctx, group)
}

func (r resolver) addBrokers(ctx context.Context, spec *dorisv1.BrokerSpec) {
	group := r.resolveGroup(ctx, doris.Broker, spec.GroupSpec)

	if spec.KickOffAffinityBe {
		group.AffinityTo = podSelector(r.resource.Name, doris.BE)
	}

	r.AddGroup(ctx, group)
}

// resolveGroup resolves the fields that all four groups have.
func (r resolver) resolveGroup(ctx context.Context, role doris.Role, spec dorisv1.GroupSpec) nodegroup.Group {
	group := newGroup(r.resource.Name, role, spec)
	files := r.Configure(ctx, r.resource.Namespace, &group)

	// The first group is the FEs. If those are external, it is a group that has to call them just as the operator does.
	if len(r.Cluster.Groups) == 0 {
		r.ResolveTLS(group, files)
	}

	if r.resource.Spec.EnableRestartWhenConfigChange && group.Settings.Conf != nil {
		group.RestartAnnotations[confHashAnnotation] = group.Settings.Conf.Hash()
	}

	r.AddPodLabels(&group, group.Field+".podLabels", spec.PodLabels)
	r.MountKerberos(ctx, &group, r.resource.Spec.KerberosInfo)
	r.joinFEs(&group, spec.FeAddress)

	group.Volumes = r.resolveVolumes(&group, spec.PersistentVolumes)

	return group
}

// newGroup fills in what needs no other object.
func newGroup(cluster string, role doris.Role, spec dorisv1.GroupSpec) nodegroup.Group {
	field := "spec." + string(role) + "Spec"

	group := nodegroup.Group{
		Role:               role,
		Name:               statefulSetName(cluster, role),
		Field:              field,
		Replicas:           ptr.Deref(spec.Replicas, 1),
		Image:              spec.Image,
		Selector:           podSelector(cluster, role),
		Labels:             map[string]string{ownerLabel: cluster, componentLabel: string(role)},
		PodLabels:          map[string]string{clusterLabel: cluster},
		Pod:                spec.Nodes,
		Startup:            spec.Startup,
		PeerService:        peerServiceName(cluster, role),
		RestartAnnotations: map[string]string{},
		FileMounts:         configMapMounts(field+".configMapInfo", spec.ConfigMapInfo),
	}

	// Brokers get a Service for clients only if the spec asks for one.
	if role != doris.Broker || spec.Service != nil {
		service := ptr.Deref(spec.Service, dorisv1.Service{})

		group.Service = nodegroup.Service{
			Name:           clientServiceName(cluster, role),
			Service:        service.Service,
			LoadBalancerIP: service.LoadBalancerIP,
			NodePorts:      service.ServicePorts,
		}
	}

	return group
}

// configMapMounts puts configMapName last, so that its files win over those of the other ConfigMaps.
func configMapMounts(field string, info *dorisv1.ConfigMapInfo) []nodegroup.FileMount {
	if info == nil {
		return nil
	}

	var mounts []nodegroup.FileMount
	for i, configMap := range info.ConfigMaps {
		mounts = append(mounts, nodegroup.FileMount{
			Field:     clusterspec.ItemField(field+".configMaps", i),
			ConfigMap: configMap.ConfigMapName,
			Dir:       configMap.MountPath,
		})
	}

	if info.ConfigMapName != "" {
		mounts = append(mounts, nodegroup.FileMount{Field: field + ".configMapName", ConfigMap: info.ConfigMapName})
	}

	return mounts
}

// copyRestartAnnotation copies an annotation from the resource to the pods, so that changing it restarts them.
func (r resolver) copyRestartAnnotation(group *nodegroup.Group, key string) {
	if value := r.resource.Annotations[key]; value != "" {
		group.RestartAnnotations[key] = value
	}
}

func applyAutoscaling(group *nodegroup.Group, policy dorisv1.AutoScalingPolicy) {
	hpaPolicy := ptr.Deref(policy.HPAPolicy, dorisv1.HPAPolicy{})
	minReplicas := ptr.Deref(policy.MinReplicas, 1)

	// The initial size has to be within the autoscaler's range.
	group.Replicas = max(group.Replicas, minReplicas)
	group.Replicas = min(group.Replicas, policy.MaxReplicas)

	group.Autoscaler = &autoscalingv2.HorizontalPodAutoscalerSpec{
		MinReplicas: &minReplicas,
		MaxReplicas: policy.MaxReplicas,
		Metrics:     hpaPolicy.Metrics,
		Behavior:    hpaPolicy.Behavior,
	}
}
