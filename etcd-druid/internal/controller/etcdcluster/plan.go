package etcdcluster

import (
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/quartet-operators/quartet/etcd-druid/internal/shortway"
)

// plan says what the difference in the children would do to the members.
func plan(s State) (effects []string) {
	var running int32
	switch {
	case s.Etcd != nil:
		running = s.Etcd.Spec.Replicas
		if running > 0 && changesMembers(s) {
			effects = append(effects, "restarts the members one at a time")
		}
	case s.StatefulSet != nil:
		running = *s.StatefulSet.Spec.Replicas

		if changesPods(s) {
			effects = append(effects, "replaces the pods, as spec.updateStrategy says")
		}
	}

	if s.replicas() < running {
		effects = append(effects, fmt.Sprintf("stops %d of the %d members", running-s.replicas(), running))
	}

	return effects
}

func changesMembers(s State) bool {
	wanted := etcdSpec(s)
	wanted.Replicas = s.Etcd.Spec.Replicas
	wanted.StorageCapacity = s.Etcd.Spec.StorageCapacity

	return !equality.Semantic.DeepEqual(s.Etcd.Spec, wanted)
}

// changesPods cannot tell a field that has been removed from one that the API server has filled in.
func changesPods(s State) bool {
	live := s.StatefulSet.Spec.Template
	wanted, wantedErr := shortway.Convert[map[string]any](s.Pod)
	found, foundErr := shortway.Convert[map[string]any](live.Spec)
	sameMetadata := maps.Equal(live.Labels, s.Cluster.Spec.Template.Labels) && equality.Semantic.DeepDerivative(s.Cluster.Spec.PodAnnotations, live.Annotations)

	return wantedErr != nil || foundErr != nil || !sameMetadata || !equality.Semantic.DeepDerivative(wanted, found)
}
