package doris

import "slices"

// IsChanging reports whether a scale-in or a rollout is under way.
func (c Cluster) IsChanging() bool {
	for _, group := range c.Groups {
		shrinks := c.Intent.Sizes[group.Name] > group.Replicas
		if shrinks || group.Held {
			return true
		}
	}

	return c.Intent.Restart != nil || c.anyMember(member.needsRestart)
}

// NeedsTabletHealth reports whether the next Survey must include the tablets' health, because a restart may depend on it.
func (c Cluster) NeedsTabletHealth() bool {
	if c.Mode != Classic {
		return false
	}

	return c.anyMember(func(m member) bool { return m.needsRestart() && m.group.Role.nodeList() == Backends })
}

// ComputeGroupID returns the ID of the compute group in which Doris has a group's nodes, or "" if there is none.
func (c Cluster) ComputeGroupID(group string) string {
	for _, node := range c.listedNodes(group) {
		if node.ComputeGroupID != "" {
			return node.ComputeGroupID
		}
	}

	return ""
}

// Decommissioning reports whether any of a group's nodes is being decommissioned.
func (c Cluster) Decommissioning(group string) bool {
	return slices.ContainsFunc(c.listedNodes(group), c.isDecommissioning)
}

// TabletsToMove counts the tablets on all backends that are being decommissioned.
func (c Cluster) TabletsToMove() int64 {
	var tablets int64
	for _, node := range filter(c.Survey.Nodes, c.isDecommissioning) {
		tablets += node.Tablets
	}

	return tablets
}

// listedNodes returns the nodes of the group with that name, in order of their ordinals.
func (c Cluster) listedNodes(group string) []Node {
	var nodes []Node

	for _, m := range c.members() {
		if m.group.Name == group && m.node != nil {
			nodes = append(nodes, *m.node)
		}
	}

	return nodes
}
