package doris

import (
	"reflect"
	"slices"
)

const (
	reasonRecording = "Recording"

	// maxDroppedNames limits how many names of dropped FEs an Intent keeps.
	maxDroppedNames = 64
)

// UpdateIntent brings the Intent up to date with the spec and with Doris. The StatefulSets take their sizes from the
// Intent and not from the spec, so a stale cache can never shrink one.
func UpdateIntent(cluster Cluster) Decision {
	recorded := cluster.Intent

	next := recorded.clone()
	next.Founding = cluster.isFoundingAllowed()

	allFEsAgree := len(cluster.Survey.InOtherCluster) == 0
	if next.ClusterID == "" && !next.Founding && allFEsAgree {
		next.ClusterID = cluster.Survey.ClusterID
	}

	// The other fields are derived from the new values of Founding and ClusterID.
	cluster.Intent = next
	next.Sizes = cluster.sizes()

	if cluster.isSurveyTrusted() {
		next.Leaving = cluster.stillLeaving()
		next.Dropping, next.Dropped = cluster.droppingAndDropped()
		next.DecommissionSent = filter(next.DecommissionSent, cluster.Survey.listsID)
		next.DropSent = filter(next.DropSent, cluster.Survey.listsID)
	}

	if reflect.DeepEqual(next, recorded) {
		return Decision{}
	}

	return record(next, reasonRecording, "recording the cluster's ID and the sizes of its StatefulSets")
}

// sizes returns the next value of Intent.Sizes.
func (c Cluster) sizes() map[string]int {
	sizes := map[string]int{}

	for i := range c.Groups {
		group := &c.Groups[i]

		size, needed := c.sizeOf(group)
		if needed {
			sizes[group.Name] = size
		}
	}

	// An empty map is read back from JSON as nil, and the two must compare as equal.
	if len(sizes) == 0 {
		return nil
	}

	return sizes
}

// sizeOf returns how many replicas the group's StatefulSet should have, and whether the StatefulSet is still needed.
func (c Cluster) sizeOf(group *Group) (size int, needed bool) {
	// The size of these groups does not depend on which nodes Doris lists.
	if group.Autoscaled || !group.Role.isListed() {
		return group.Replicas, !group.Removed
	}

	if c.Intent.Founding {
		// While fe-0 may found a cluster, there must be no other FE, which could already be in one.
		if group.Role == FE {
			return 1, true
		}

		return group.Replicas, !group.Removed
	}

	current := c.currentSize(group)

	// While it is unknown which nodes Doris lists, a group may grow but not shrink.
	if !c.isSurveyTrusted() {
		return max(group.Replicas, current), !group.Removed || current > 0
	}

	size = group.Replicas

	for _, m := range c.membersOf(group) {
		if c.needsPod(m, current) {
			size = max(size, m.ordinal+1)
		}
	}

	return size, !group.Removed || size > 0
}

// currentSize returns the recorded size of a group. If there is no record yet, as for a StatefulSet that was
// adopted, it returns the StatefulSet's own size.
func (c Cluster) currentSize(group *Group) int {
	if recorded, found := c.Intent.Sizes[group.Name]; found {
		return recorded
	}

	// A removed group is deleted from Intent.Sizes when its last node has gone, so it must not get its size back.
	if group.Removed && c.Intent.Sizes != nil {
		return 0
	}

	return group.Size
}

// needsPod reports whether Doris needs the member to have a pod, whether the spec wants it or not.
func (c Cluster) needsPod(m member, currentSize int) bool {
	// An earlier operator may have deleted a BE's pod without a decommission. The BE gets its pod back, so that its
	// tablets can be moved.
	if m.group.Role == BE && !m.group.Removed && m.holdsTablets() {
		return true
	}

	if m.ordinal >= currentSize {
		return false
	}

	return m.node != nil || c.mayBeListedUnderOtherName(m)
}

// mayBeListedUnderOtherName reports whether the member is a running BE that Doris may list under a host name that
// the operator does not recognise. Such a pod may hold tablets, although it seems to have no node.
func (c Cluster) mayBeListedUnderOtherName(m member) bool {
	if m.group.Role != BE || m.node != nil || c.isLeaving(m) {
		return false
	}

	if m.pod == nil || !m.pod.Ready {
		return false
	}

	return slices.ContainsFunc(c.Survey.Nodes, func(node Node) bool {
		return node.Tablets > 0 && !c.hasMemberAt(node.Host)
	})
}

func (c Cluster) hasMemberAt(host string) bool {
	return c.anyMember(func(m member) bool { return m.isAt(host) })
}

// stillLeaving returns the next value of Intent.Leaving, without the removals that have ended or were cancelled.
func (c Cluster) stillLeaving() map[string]string {
	leaving := map[string]string{}

	for _, m := range c.members() {
		uid, recorded := c.Intent.Leaving[m.name()]
		if recorded && c.isStillLeaving(m, uid) {
			leaving[m.name()] = uid
		}
	}

	if len(leaving) == 0 {
		return nil
	}

	return leaving
}

func (c Cluster) isStillLeaving(m member, recordedUID string) bool {
	samePod := m.pod != nil && m.pod.UID == recordedUID

	// The node has been dropped. The removal ends when its pod has gone too.
	if m.node == nil {
		return samePod
	}

	if !m.wanted() {
		return true
	}

	// The spec wants the member again, so only a removal that is under way still counts.
	if c.isDecommissioning(*m.node) || c.isDropSent(m) {
		return true
	}

	// A disaggregated cluster may have accepted a statement that it does not show yet.
	return c.Mode == Cloud && samePod
}

// droppingAndDropped returns the next values of Intent.Dropping and Intent.Dropped. An FE that the spec wants again
// before it is dropped ends up in neither.
func (c Cluster) droppingAndDropped() (dropping, dropped []string) {
	dropped = slices.Clone(c.Intent.Dropped)

	// Once the guard reads that an FE is dropped, it lets that FE join as a new one. So the pod must be gone first.
	surplusPodExists := c.anyMember(func(m member) bool { return m.isFE() && !m.wanted() && m.pod != nil })

	for _, name := range c.Intent.Dropping {
		listed := c.Survey.listsFrontend(name)

		switch {
		case listed && c.isStillToBeDropped(name):
			dropping = append(dropping, name)
		case !listed && surplusPodExists:
			dropping = append(dropping, name)
		case !listed:
			dropped = append(dropped, name)
		}
	}

	if excess := len(dropped) - maxDroppedNames; excess > 0 {
		dropped = dropped[excess:]
	}

	return dropping, dropped
}

// isStillToBeDropped reports whether the FE with that name is surplus, or Doris has already accepted its drop.
func (c Cluster) isStillToBeDropped(nodeName string) bool {
	return c.anyMember(func(m member) bool {
		if m.node == nil || m.node.Name != nodeName {
			return false
		}

		return !m.wanted() || c.isDropSent(m)
	})
}
