package doris

import (
	"slices"
)

const (
	reasonDecommissioning = "Decommissioning"
	// highWatermark is the percentage of a disk above which Doris moves no replica to it.
	highWatermark = 85
)

func (c Cluster) shrinkBackends(group *Group, surplus []member) Decision {
	if group.Autoscaled {
		// The autoscaler removes the pods, and a node that still runs would only add itself again.
		surplus = filter(surplus, func(m member) bool { return m.pod == nil })
	}

	if len(surplus) == 0 {
		return Decision{}
	}

	if slices.ContainsFunc(surplus, c.awaitsDecommission) {
		if refusal := c.mayDrain(group, surplus); !refusal.Done() {
			return refusal
		}
	}

	if recording, needed := c.leave(surplus...); needed {
		return recording
	}

	return c.removeBackends(group, surplus)
}

// removeBackends takes the next step for nodes that are recorded as leaving.
func (c Cluster) removeBackends(group *Group, leaving []member) Decision {
	if fresh := filter(leaving, c.awaitsDecommission); len(fresh) > 0 {
		return c.decommission(group, fresh)
	}

	for _, m := range slices.Backward(leaving) {
		if c.mayDrop(m) {
			return c.drop(m)
		}
	}

	if refusal := c.mayDrain(group, leaving); refusal.Blocked() {
		return refusal
	}

	return c.awaitRemoval(group, leaving).within(patienceWithTablets)
}

// decommission names all nodes at once, so that no tablet is moved to one that is about to go.
func (c Cluster) decommission(group *Group, members []member) Decision {
	var nodes []Node
	for _, m := range members {
		nodes = append(nodes, *m.node)
	}

	step := Step{Verb: Decommission, Statement: "ALTER SYSTEM DECOMMISSION BACKEND " + addresses(nodes...)}
	if c.Mode == Cloud {
		sent := c.Intent.clone()
		for _, node := range nodes {
			sent.DecommissionSent = append(sent.DecommissionSent, node.ID)
		}

		step.Then = &sent
	}

	return take(step, reasonDecommissioning, "%s: decommissioning %s", group.Field, names(members))
}

// mayDrop leaves a decommissioned backend of a classic cluster to Doris, which alone knows when its
// group-commit log is empty. A disaggregated cluster drops none by itself.
func (c Cluster) mayDrop(m member) bool {
	if c.isDropSent(m) {
		return false
	}

	if !c.needsDrain(m) {
		return true
	}

	return c.Mode == Cloud && m.node.Decommissioning && m.node.Tablets == 0
}

func (c Cluster) awaitRemoval(group *Group, leaving []member) Decision {
	draining := filter(leaving, func(m member) bool { return !c.isDropSent(m) })
	if len(draining) == 0 {
		return waiting(reasonScalingIn, "%s: waiting for Doris to stop listing %s", group.Field, names(leaving))
	}

	if c.Survey.KeepsDecommissioned {
		return blocked("DropDisabled",
			"%s: Doris does not drop %s, since drop_backend_after_decommission is false. "+
				"Set it to true on the master FE",
			group.Field, names(draining))
	}

	var tablets int64
	for _, m := range draining {
		tablets += m.node.Tablets
	}

	switch {
	case tablets > 0 && c.Survey.Balancing[colocateBalanceKey] == "true":
		return waiting(reasonDecommissioning,
			"%s: %d tablets have yet to move from %s. Colocated ones stay while %s is true",
			group.Field, tablets, names(draining), colocateBalanceKey)
	case tablets > 0 && c.Mode == Classic && slices.ContainsFunc(c.Survey.Nodes, isComputation):
		// Doris counts CNs when it checks that enough backends stay, although no tablet can move to one.
		return waiting(reasonDecommissioning,
			"%s: %d tablets have yet to move from %s. If a table has more replicas than there are BEs that stay, "+
				"that never ends: raise %[1]s.replicas again, or lower replication_num",
			group.Field, tablets, names(draining))
	case tablets > 0:
		return waiting(reasonDecommissioning, "%s: %d tablets have yet to move from %s",
			group.Field, tablets, names(draining))
	case c.Mode == Cloud:
		return waiting(reasonDecommissioning,
			"%s: waiting for %s to finish their loads. If that lasts, restart the master FE, which then checks again",
			group.Field, names(draining))
	}

	return waiting(reasonDecommissioning,
		"%s: Doris drops %s once their group-commit logs are empty, if drop_backend_after_decommission is true",
		group.Field, names(draining))
}

func isComputation(node Node) bool {
	return node.Computation
}

func (c Cluster) needsDrain(m member) bool {
	switch {
	case m.group.Role == Broker || c.Mode == Registered:
		return false
	case m.group.Role == Compute:
		// It has a group-commit log. Doris waits for that only while the tablets can move within the group.
		stays := func(peer member) bool { return peer.group.Name == m.group.Name && peer.wanted() && !c.isLeaving(peer) }
		return c.any(stays)
	case m.group.Role == BE || m.node.Tablets > 0:
		return true
	}

	// A CN has a group-commit log while it runs, and takes tablets if its conf lacks be_node_role.
	return m.alive() && (m.pod != nil || !m.node.Computation)
}

func (c Cluster) awaitsDecommission(m member) bool {
	return c.needsDrain(m) && !c.isDecommissioning(*m.node) && !c.isDropSent(m)
}

// isDecommissioning also goes by the record, since recent disaggregated releases show it only at the end.
func (c Cluster) isDecommissioning(node Node) bool {
	return node.Decommissioning || slices.Contains(c.Intent.DecommissionSent, node.ID)
}

func (c Cluster) isDropSent(m member) bool {
	return m.node != nil && slices.Contains(c.Intent.DropSent, m.node.ID)
}

// mayDrain finds what would stall a decommission for ever, and Doris does not check. The number of replicas is
// left to Doris: SHOW BACKENDS counts those in the recycle bin too, which need not move.
func (c Cluster) mayDrain(group *Group, surplus []member) Decision {
	if c.Mode != Classic {
		return Decision{}
	}

	var tabletsToMove, staying int64
	bytesToMove := map[string]int64{}
	room := map[string]int64{}

	for _, node := range c.Survey.Nodes {
		if node.List != Backends || node.Computation {
			continue
		}

		isSurplus := c.any(func(m member) bool { return m.node != nil && m.node.Host == node.Host && !m.wanted() })
		if isSurplus || node.Decommissioning {
			tabletsToMove += node.Tablets
			bytesToMove[node.Location] += node.Used
			continue
		}

		if !node.Alive {
			return waiting(reasonDecommissioning, "%s: %s can hand over once backend %s, which stays, is alive",
				group.Field, names(surplus), node.Host).within(c.patienceWith(BE))
		}

		staying++
		room[node.Location] += max(node.Free-node.Total/100*(100-highWatermark), 0)
	}

	if staying == 0 && tabletsToMove > 0 {
		return blocked("TooFewBackends",
			"%s: no backend would be left for the tablets. Every pod stays. Put %[1]s back", group.Field)
	}

	for _, m := range surplus {
		if location := m.node.Location; bytesToMove[location] > room[location] {
			return blocked("TooLittleSpace",
				"%s: %s hold more data than the others can take below %d%% of their disks. Every pod stays. "+
					"Put %[1]s back, or grow the volumes",
				group.Field, names(surplus), highWatermark)
		}
	}

	return Decision{}
}
