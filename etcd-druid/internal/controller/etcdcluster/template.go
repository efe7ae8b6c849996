package etcdcluster

import (
	"cmp"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/shortway"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func statefulSetName(cluster *v1beta1.EtcdCluster) string { return cluster.Name + "-etcd" }

func renderService(s State) ([]runtime.ApplyConfiguration, error) {
	if s.managed() {
		return nil, nil
	}

	spec, err := shortway.Convert[corev1ac.ServiceSpecApplyConfiguration](corev1.ServiceSpec{
		ClusterIP: corev1.ClusterIPNone,
		Ports:     s.Cluster.Spec.Ports,
		Selector:  serviceSelector(s),
	})
	if err != nil {
		return nil, err
	}

	for i, port := range spec.Ports {
		// Claiming the zero would undo the API server's default with every apply.
		if target := port.TargetPort; target != nil && target.IntVal == 0 && target.StrVal == "" {
			spec.Ports[i].TargetPort = nil
		}
	}

	return []runtime.ApplyConfiguration{corev1ac.Service(s.Cluster.Spec.ServiceName, s.Cluster.Namespace).WithLabels(s.Cluster.Labels).WithSpec(spec)}, nil
}

// serviceSelector leaves out a new label until every pod has it. The others would lose their addresses,
// and the cluster its quorum.
func serviceSelector(s State) map[string]string {
	wanted := s.Cluster.Spec.Template.Labels
	if s.Service == nil || s.StatefulSet == nil || maps.Equal(s.StatefulSet.Spec.Template.Labels, wanted) && rolledOut(s.StatefulSet) {
		return wanted
	}

	shared := maps.Clone(wanted)
	maps.DeleteFunc(shared, func(key, value string) bool {
		old, selected := s.Service.Spec.Selector[key]
		return !selected || old != value
	})

	if len(shared) == 0 {
		return wanted
	}

	return shared
}

func rolledOut(set *appsv1.StatefulSet) bool {
	return set.Status.ObservedGeneration == set.Generation && set.Status.UpdatedReplicas >= set.Status.Replicas
}

// renderStatefulSet adds nothing to the pods, so that those which upstream's operator started run on.
func renderStatefulSet(s State) ([]runtime.ApplyConfiguration, error) {
	if s.managed() {
		return nil, nil
	}

	// The rest of the spec has a StatefulSet's own field names.
	given := s.Cluster.Spec
	given.Template = nil
	given.VolumeClaimTemplates = nil
	given.UpdateStrategy = spelledOut(given.UpdateStrategy)
	spec, err := shortway.Convert[appsv1ac.StatefulSetSpecApplyConfiguration](given)
	if err != nil {
		return nil, err
	}

	for _, given := range s.Claims {
		claim, err := shortway.Convert[corev1ac.PersistentVolumeClaimApplyConfiguration](given)
		if err != nil {
			return nil, err
		}

		claim.Status = nil
		spec.WithVolumeClaimTemplates(claim)
	}

	spec.WithReplicas(s.replicas()).WithTemplate(corev1ac.PodTemplateSpec().
		WithLabels(s.Cluster.Spec.Template.Labels).
		WithAnnotations(s.Cluster.Spec.PodAnnotations).
		WithSpec(shortway.ClaimAccount(s.Pod)))

	return []runtime.ApplyConfiguration{appsv1ac.StatefulSet(statefulSetName(s.Cluster), s.Cluster.Namespace).WithLabels(s.Cluster.Labels).WithSpec(spec)}, nil
}

// spelledOut claims the partition. Left to the API server, it would stay for ever, and forbid OnDelete.
func spelledOut(given *appsv1.StatefulSetUpdateStrategy) *appsv1.StatefulSetUpdateStrategy {
	strategy := ptr.Deref(given, appsv1.StatefulSetUpdateStrategy{})
	strategy.Type = cmp.Or(strategy.Type, appsv1.RollingUpdateStatefulSetStrategyType)
	if strategy.Type == appsv1.RollingUpdateStatefulSetStrategyType {
		rolling := ptr.Deref(strategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{})
		rolling.Partition = cmp.Or(rolling.Partition, new(int32(0)))
		strategy.RollingUpdate = &rolling
	}

	return &strategy
}

func podsReady(s State, live []client.Object) outcome.Outcome {
	if len(live) == 0 {
		return outcome.Done()
	}

	set := live[0].(*appsv1.StatefulSet)
	due := s.replicas()
	strategy := set.Spec.UpdateStrategy
	if strategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
		due = 0
	} else if strategy.RollingUpdate != nil && strategy.RollingUpdate.Partition != nil {
		due -= *strategy.RollingUpdate.Partition
	}

	status := set.Status
	switch {
	case status.ObservedGeneration != set.Generation:
		return outcome.Waiting("PodsNotReady", "StatefulSet %s has not taken up its spec yet", set.Name)
	case status.ReadyReplicas != s.replicas() || status.Replicas != s.replicas():
		return outcome.Waiting("PodsNotReady",
			"StatefulSet %s has %d pods ready, and is to have %d", set.Name, status.ReadyReplicas, s.replicas())
	case status.UpdatedReplicas < due:
		return outcome.Waiting("RollingOut", "StatefulSet %s has updated %d of %d pods", set.Name, status.UpdatedReplicas, due)
	}

	return outcome.Done()
}
