package doris

import (
	"maps"
	"reflect"
	"slices"
)

// mostDropped bounds the names that an Intent remembers.
const mostDropped = 64

// Ledger keeps the Intent in step with the spec and with Doris. The StatefulSets are rendered from it, so a
// stale cache can never shrink one.
func Ledger(c Cluster) Decision {
	before := c.Intent

	next := c.Intent.clone()
	switch {
	case c.Guarded && c.Virgin && c.Intent.Sizes == nil && c.Intent.ClusterID == "":
		next.Founding = true
	case next.Founding && c.any(func(m member) bool { return m.group.Role == FE && m.ready() && !c.isRestarting(m) }):
		next.Founding = false
	}

	if next.ClusterID == "" && !next.Founding && len(c.Survey.Strays) == 0 {
		next.ClusterID = c.Survey.ClusterID
	}

	c.Intent = next
	next.Sizes = map[string]int{}
	for i := range c.Groups {
		if size, needed := c.size(&c.Groups[i]); needed {
			next.Sizes[c.Groups[i].Name] = size
		}
	}

	if c.trusted() {
		next = c.forgetSent(c.forgetLeavers(next))
	}

	if len(next.Sizes) == 0 {
		next.Sizes = nil
	}

	if reflect.DeepEqual(next, before) {
		return Decision{}
	}

	return record(next, "Recording", "recording the cluster's identity and sizes")
}

func (c Cluster) size(group *Group) (size int, needed bool) {
	held := max(c.Intent.Sizes[group.Name], group.Size)
	if recorded, has := c.Intent.Sizes[group.Name]; has || group.Removed && c.Intent.Sizes != nil {
		held = recorded
	}

	switch {
	case group.Autoscaled, group.Role.list() == "", c.Intent.Founding && group.Role != FE:
		return group.Replicas, !group.Removed
	case c.Intent.Founding:
		// While fe-0 may found a cluster, there is no other FE that could be in one already.
		return 1, true
	case !c.trusted():
		return max(group.Replicas, held), !group.Removed || held > 0
	}

	size = group.Replicas
	for _, m := range c.members() {
		// A backend that an earlier operator has scaled away gets its pod back, to hand its tablets over.
		holdsData := m.node != nil && group.Role == BE && m.node.Tablets > 0 && !group.Removed
		if m.group.Name == group.Name && (holdsData || m.ordinal < held && (m.node != nil || c.mayBeStranger(m))) {
			size = max(size, m.ordinal+1)
		}
	}

	return size, !group.Removed || size > 0
}

// mayBeStranger is true of a backend's pod that Doris may list under a name that the operator cannot place.
func (c Cluster) mayBeStranger(m member) bool {
	if m.group.Role != BE || m.node != nil || m.pod == nil || !m.pod.Ready || c.isLeaving(m) {
		return false
	}

	return slices.ContainsFunc(c.Survey.Nodes, func(node Node) bool {
		return node.Tablets > 0 && !c.any(func(other member) bool { return other.node != nil && other.node.Host == node.Host })
	})
}

func (c Cluster) isLeaving(m member) bool {
	_, leaving := c.Intent.Leaving[m.name()]
	return leaving
}

func (c Cluster) isRestarting(m member) bool {
	return c.Intent.Restart != nil && m.pod != nil && m.pod.UID == c.Intent.Restart.UID
}

func (c Cluster) forgetLeavers(next Intent) Intent {
	maps.DeleteFunc(next.Leaving, func(name, uid string) bool {
		return !c.any(func(m member) bool {
			samePod := m.pod != nil && m.pod.UID == uid

			if m.name() != name {
				return false
			}

			if m.node == nil {
				return samePod
			}

			// A disaggregated cluster may have accepted a statement that it does not show yet.
			mayBeUnderWay := c.Mode == Cloud && samePod

			return !m.wanted() || c.isDecommissioning(*m.node) || c.isDropSent(m) || mayBeUnderWay
		})
	})

	if len(next.Leaving) == 0 {
		next.Leaving = nil
	}

	dropping := next.Dropping
	next.Dropping = nil

	// Once the guard hears that an FE is dropped, it lets it join anew. So its pod has to be gone by then.
	lingers := c.any(func(m member) bool { return m.group.Role == FE && !m.wanted() && m.pod != nil })
	for _, name := range dropping {
		listed := slices.ContainsFunc(c.Survey.Nodes, func(node Node) bool { return node.List == Frontends && node.Name == name })
		isGoing := c.any(func(m member) bool {
			return m.node != nil && m.node.Name == name && (!m.wanted() || c.isDropSent(m))
		})
		if !listed && !lingers {
			next.Dropped = append(next.Dropped, name)
		} else if !listed || isGoing {
			next.Dropping = append(next.Dropping, name)
		}
	}

	next.Dropped = next.Dropped[max(len(next.Dropped)-mostDropped, 0):]

	return next
}

func (c Cluster) forgetSent(next Intent) Intent {
	isListed := func(id string) bool {
		return slices.ContainsFunc(c.Survey.Nodes, func(node Node) bool { return node.ID == id })
	}

	next.DecommissionSent = filter(next.DecommissionSent, isListed)
	next.DropSent = filter(next.DropSent, isListed)

	return next
}

// trusted is true if the Survey is of this cluster, and of no other.
func (c Cluster) trusted() bool {
	return c.Survey.Known() && c.Survey.ClusterID == c.Intent.ClusterID && len(c.Survey.Strays) == 0
}

// Founding gives fe-0 its order, which holds for that very pod, and takes it back.
func Founding(c Cluster) Decision {
	for _, m := range c.where(func(m member) bool { return m.group.Role == FE && m.ordinal == 0 && m.pod != nil && !m.pod.Terminating }) {
		if c.Intent.Founding && !m.pod.MayFound && !c.isRestarting(m) {
			return take(Step{
				Verb: AllowFounding,
				Pods: []string{m.pod.UID},
			}, "Founding", "letting %s found a new cluster", m.name())
		}

		if !c.Intent.Founding && m.pod.MayFound && m.pod.Ready {
			return take(Step{
				Verb: ForbidFounding,
				Pods: []string{m.pod.UID},
			}, "Founding", "the cluster has been founded, and %s may found no other", m.name())
		}
	}

	return Decision{}
}
