package etcdcluster

import (
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/quartet-operators/quartet/shared/convert"
)

// plan says what the changes to the children would do to the members.
func plan(state State) []string {
	var (
		effects []string
		running int32
	)

	switch {
	case state.Etcd != nil:
		running = state.Etcd.Spec.Replicas

		if running > 0 && restartsMembers(state) {
			effects = append(effects, "restarts the members one at a time")
		}
	case state.StatefulSet != nil:
		running = *state.StatefulSet.Spec.Replicas

		if replacesPods(state) {
			effects = append(effects, "replaces the pods, as spec.updateStrategy says")
		}
	}

	if wanted := state.replicas(); wanted < running {
		effects = append(effects, fmt.Sprintf("stops %d of the %d members", running-wanted, running))
	}

	return effects
}

// restartsMembers reports whether the Etcd's spec would change in anything but its replicas and its volume size.
func restartsMembers(state State) bool {
	current := state.Etcd.Spec

	wanted := etcdSpec(state)
	wanted.Replicas = current.Replicas
	wanted.StorageCapacity = current.StorageCapacity

	return !equality.Semantic.DeepEqual(current, wanted)
}

// replacesPods reports whether the StatefulSet's pod template would change. It does not notice a field that the edit
// removes, because that looks the same as a default that the API server has filled in.
func replacesPods(state State) bool {
	spec := state.Cluster.Spec
	live := state.StatefulSet.Spec.Template

	if !maps.Equal(live.Labels, spec.Template.Labels) {
		return true
	}

	if !equality.Semantic.DeepDerivative(spec.PodAnnotations, live.Annotations) {
		return true
	}

	wantedPod := convert.Must[map[string]any](state.PodSpec)
	livePod := convert.Must[map[string]any](live.Spec)

	return !equality.Semantic.DeepDerivative(wantedPod, livePod)
}
