package clusterspec

import (
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// maxMounts limits each list of a group's files and volumes, because every entry may cost a request.
const maxMounts = 256

// LimitMounts returns a list of mounts unchanged if it is short enough. Otherwise it refuses the field and returns
// nil, so that the caller does no work for the list. The noun is what the message calls the items.
func LimitMounts[T any](resolver *Resolver, field, noun string, mounts []T) []T {
	if len(mounts) <= maxMounts {
		return mounts
	}

	resolver.Refuse(field, "has %d %s, and may have at most %d", len(mounts), noun, maxMounts)

	return nil
}

// checkPodCount refuses a group that, together with the groups before it, has too many pods.
func (r *Resolver) checkPodCount(group nodegroup.Group) {
	total := int64(group.Replicas)
	for _, other := range r.Cluster.Groups {
		total += int64(other.Replicas)
	}

	if total <= nodegroup.MaxPods {
		return
	}

	field := group.Field + ".replicas"
	if group.IsAutoscaled() {
		field = group.Field + ".autoScalingPolicy"
	}

	r.Refuse(field, "would give the resource %d pods, and it may have at most %d", total, nodegroup.MaxPods)
}
