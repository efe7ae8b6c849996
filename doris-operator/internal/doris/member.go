package doris

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// member is one ordinal of a group. It joins what Kubernetes and Doris know about that ordinal.
type member struct {
	group   *Group
	ordinal int
	// pod is nil if Kubernetes has no pod with this ordinal.
	pod *Pod
	// node is nil if Doris lists no node for this ordinal, or if the Survey has failed.
	node *Node
}

// name returns the name that the member's pod has, or would have.
func (m member) name() string {
	return m.group.Name + "-" + strconv.Itoa(m.ordinal)
}

// wanted reports whether the spec asks for this ordinal. A member that is not wanted is called surplus.
func (m member) wanted() bool {
	return m.ordinal < m.group.Replicas
}

// hasActivePod reports whether the member has a pod that is not being deleted.
func (m member) hasActivePod() bool {
	return m.pod != nil && !m.pod.Terminating
}

// ready reports whether Kubernetes considers the member healthy.
func (m member) ready() bool {
	return m.hasActivePod() && m.pod.Ready
}

// alive reports whether Doris considers the member healthy.
func (m member) alive() bool {
	return m.node != nil && m.node.Alive
}

// needsRestart reports whether a rollout has to replace the member's pod.
func (m member) needsRestart() bool {
	return m.wanted() && m.hasActivePod() && m.pod.Outdated
}

func (m member) isFE() bool {
	return m.group.Role == FE
}

func (m member) isFollower() bool {
	return m.node != nil && m.node.Follower
}

func (m member) isMaster() bool {
	return m.node != nil && m.node.Master
}

func (m member) holdsTablets() bool {
	return m.node != nil && m.node.Tablets > 0
}

// isAt reports whether Doris lists the member's node at the host.
func (m member) isAt(host string) bool {
	return m.node != nil && m.node.Host == host
}

// members returns the members of all groups, ordered by group and then by ordinal.
func (c Cluster) members() []member {
	var all []member
	for i := range c.Groups {
		all = append(all, c.membersOf(&c.Groups[i])...)
	}

	return all
}

// membersOf returns a member for each ordinal of the group that is wanted, has a pod or has a node, in order.
func (c Cluster) membersOf(group *Group) []member {
	nodes := c.nodesOf(group)

	ordinals := slices.Collect(maps.Keys(nodes))
	ordinals = slices.AppendSeq(ordinals, maps.Keys(group.Pods))

	for ordinal := range group.Replicas {
		ordinals = append(ordinals, ordinal)
	}

	slices.Sort(ordinals)
	ordinals = slices.Compact(ordinals)

	members := make([]member, len(ordinals))
	for i, ordinal := range ordinals {
		members[i] = member{group: group, ordinal: ordinal, node: nodes[ordinal]}

		if pod, exists := group.Pods[ordinal]; exists {
			members[i].pod = &pod
		}
	}

	return members
}

// nodesOf returns the nodes that Doris lists for a group, by ordinal.
func (c Cluster) nodesOf(group *Group) map[int]*Node {
	nodes := map[int]*Node{}

	for i := range c.Survey.Nodes {
		node := &c.Survey.Nodes[i]

		ordinal, found := c.ordinalOf(*node, group)
		if !found {
			continue
		}

		// After a change of port, Doris lists a pod twice. The node that holds the data is the one that matters.
		other := nodes[ordinal]
		if other == nil || node.Tablets > other.Tablets {
			nodes[ordinal] = node
		}
	}

	return nodes
}

// ordinalOf returns the ordinal of a node in the group, and false if the node does not belong to the group.
// Doris lists a node either by its pod's DNS name or by its pod's IP address.
func (c Cluster) ordinalOf(node Node, group *Group) (int, bool) {
	if node.List != group.Role.nodeList() {
		return 0, false
	}

	// A pod's DNS name begins with POD.SERVICE.NAMESPACE. A pod of another namespace can have the same name.
	labels := strings.SplitN(node.Host, ".", 4)
	inOtherNamespace := len(labels) >= 3 && labels[2] != c.Namespace

	ordinal, nameMatches := Ordinal(labels[0], group.Name)
	if nameMatches && !inOtherNamespace {
		return ordinal, true
	}

	for ordinal, pod := range group.Pods {
		if pod.IP == node.Host {
			return ordinal, true
		}
	}

	return 0, false
}

// Ordinal returns the ordinal in a pod's name. It returns false if the group's StatefulSet would not give a pod
// that name.
func Ordinal(pod, group string) (int, bool) {
	suffix, found := strings.CutPrefix(pod, group+"-")
	if !found {
		return 0, false
	}

	ordinal, err := strconv.Atoi(suffix)
	if err != nil || ordinal < 0 {
		return 0, false
	}

	// Atoi also accepts spellings such as 01 and +1.
	return ordinal, suffix == strconv.Itoa(ordinal)
}

// membersWhere returns the members that match, in the order of members.
func (c Cluster) membersWhere(matches func(member) bool) []member {
	return filter(c.members(), matches)
}

// anyMember reports whether any member matches.
func (c Cluster) anyMember(matches func(member) bool) bool {
	return slices.ContainsFunc(c.members(), matches)
}

// filter returns the items that match, and nil if none does.
func filter[T any](items []T, matches func(T) bool) []T {
	var kept []T

	for _, item := range items {
		if matches(item) {
			kept = append(kept, item)
		}
	}

	return kept
}

// names lists the members' names for a message.
func names(members []member) string {
	list := make([]string, len(members))
	for i, m := range members {
		list[i] = m.name()
	}

	return strings.Join(list, ", ")
}

// podUIDs returns the UIDs of the members' pods. Every member must have a pod.
func podUIDs(members []member) []string {
	var uids []string
	for _, m := range members {
		uids = append(uids, m.pod.UID)
	}

	return uids
}
