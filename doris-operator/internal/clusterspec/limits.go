package clusterspec

import (
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// mostMounts bounds each list of a group's files and volumes, every entry of which may cost a request.
const mostMounts = 256

// AtMost refuses a list of mounts that is too long, and then leaves nothing of it to work through.
func AtMost[T any](r *Resolver, field, what string, mounts []T) []T {
	if len(mounts) <= mostMounts {
		return mounts
	}

	r.Refuse(field, "has %d %s, and may have at most %d", len(mounts), what, mostMounts)

	return nil
}

// checkSize counts the group with those that have been added before it.
func (r *Resolver) checkSize(g nodegroup.Group) {
	total := int64(g.Replicas)
	for _, other := range r.Cluster.Groups {
		total += int64(other.Replicas)
	}

	if total <= nodegroup.MostPods {
		return
	}

	field := g.Field + ".replicas"
	if g.Autoscaler != nil {
		field = g.Field + ".autoScalingPolicy"
	}

	r.Refuse(field, "would give the resource %d pods, and it may have at most %d", total, nodegroup.MostPods)
}
