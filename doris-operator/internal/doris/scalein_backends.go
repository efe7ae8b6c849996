package doris

import (
	"maps"
	"slices"

	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonDecommissioning = "Decommissioning"

	// highWatermarkPercent is how full a disk may be before Doris stops moving replicas to it.
	highWatermarkPercent = 85
)

// scaleInBackends removes the surplus nodes of a group of backends or brokers. Each surplus member has a node.
//
// The order is: check that a decommission could finish, record the members as leaving, decommission, drop.
func (c Cluster) scaleInBackends(group *Group, surplus []member) Decision {
	if group.Autoscaled {
		// The autoscaler deletes the pods. A node that still runs would only add itself again, so it is left alone.
		surplus = filter(surplus, func(m member) bool { return m.pod == nil })
	}

	if len(surplus) == 0 {
		return Decision{}
	}

	if slices.ContainsFunc(surplus, c.isDecommissionDue) {
		check := c.checkDecommissionCanFinish(group, surplus)
		if !check.Done() {
			return Decision{Outcome: check}
		}
	}

	// The members are recorded first, so that their removal can be undone even after the operator has crashed.
	intent := c.Intent.withLeaving(surplus)
	if !maps.Equal(intent.Leaving, c.Intent.Leaving) {
		return record(intent, reasonScalingIn, "beginning to remove %s", names(surplus))
	}

	return c.removeBackends(group, surplus)
}

// withLeaving returns a copy of the Intent that records the members as leaving. A member without a pod keeps the UID
// that is already recorded for it, if there is one.
func (i Intent) withLeaving(members []member) Intent {
	next := i.clone()
	if next.Leaving == nil {
		next.Leaving = map[string]string{}
	}

	for _, m := range members {
		_, recorded := next.Leaving[m.name()]

		switch {
		case m.pod != nil && m.pod.UID != "":
			next.Leaving[m.name()] = m.pod.UID
		case !recorded:
			next.Leaving[m.name()] = ""
		}
	}

	return next
}

// removeBackends takes the next step for members that are recorded as leaving.
func (c Cluster) removeBackends(group *Group, leaving []member) Decision {
	due := filter(leaving, c.isDecommissionDue)
	if len(due) > 0 {
		return c.decommission(group, due)
	}

	for _, backend := range slices.Backward(leaving) {
		if c.mayDrop(backend) {
			return c.drop(backend)
		}
	}

	// The other backends may have filled up or gone since the decommission began.
	check := c.checkDecommissionCanFinish(group, leaving)
	if check.Blocked() {
		return Decision{Outcome: check}
	}

	return Decision{Outcome: c.explainRemoval(group, leaving).Within(patienceWithTablets)}
}

// decommission names all the nodes in one statement, so that no tablet is moved to a node that is about to go.
func (c Cluster) decommission(group *Group, backends []member) Decision {
	var nodes []Node
	for _, backend := range backends {
		nodes = append(nodes, *backend.node)
	}

	step := Step{Verb: Decommission, Statement: decommissionStatement(nodes)}

	if c.Mode == Cloud {
		sent := c.Intent.clone()
		for _, node := range nodes {
			sent.DecommissionSent = append(sent.DecommissionSent, node.ID)
		}

		step.IntentAfter = &sent
	}

	return take(step, reasonDecommissioning, "%s: decommissioning %s", group.Field, names(backends))
}

// needsDecommission reports whether the member's node must be decommissioned before it may be dropped.
func (c Cluster) needsDecommission(backend member) bool {
	switch {
	case backend.group.Role == Broker || c.Mode == Registered:
		return false
	case backend.group.Role == Compute:
		// A compute node has a group-commit log. Doris waits for that log to empty only if the tablets can move to
		// another node of the same group.
		return c.hasMemberThatStays(backend.group)
	case backend.group.Role == BE || backend.holdsTablets():
		return true
	}

	// This is a CN without tablets. It has a group-commit log while its pod runs, and it can still be given tablets
	// if its conf lacks be_node_role.
	if !backend.alive() {
		return false
	}

	return backend.pod != nil || !backend.node.Computation
}

func (c Cluster) hasMemberThatStays(group *Group) bool {
	return slices.ContainsFunc(c.membersOf(group), func(m member) bool { return m.wanted() && !c.isLeaving(m) })
}

// isDecommissionDue reports whether the member's node needs a decommission that has not been started yet.
func (c Cluster) isDecommissionDue(backend member) bool {
	started := c.isDecommissioning(*backend.node) || c.isDropSent(backend)

	return c.needsDecommission(backend) && !started
}

// mayDrop reports whether the operator may drop the member's node now.
func (c Cluster) mayDrop(backend member) bool {
	if c.isDropSent(backend) {
		return false
	}

	if !c.needsDecommission(backend) {
		return true
	}

	// A classic cluster drops a decommissioned backend by itself. That is left to Doris, because only Doris knows
	// when the backend's group-commit log is empty.
	if c.Mode != Cloud {
		return false
	}

	// A disaggregated cluster drops no node by itself.
	return backend.node.Decommissioning && backend.node.Tablets == 0
}

// checkDecommissionCanFinish is done if the backends that stay are alive and have room for the tablets. Doris does
// not check that, and would start a decommission that never ends.
//
// Whether enough backends stay for each table's replicas is left to Doris. SHOW BACKENDS also counts the replicas
// in the recycle bin, which do not have to move.
func (c Cluster) checkDecommissionCanFinish(group *Group, surplus []member) outcome.Outcome {
	if c.Mode != Classic {
		return outcome.Done()
	}

	leaving, staying := c.storageNodes()

	// A replica moves only between backends that have the same location tag.
	freeBytes := map[string]int64{}

	for _, node := range staying {
		if !node.Alive {
			result := outcome.Waiting(reasonDecommissioning,
				"%s: the tablets of %s can move once backend %s, which stays, is alive",
				group.Field, names(surplus), node.Host)

			return result.Within(c.patienceWith(BE))
		}

		freeBytes[node.Location] += freeBelowWatermark(node)
	}

	var tabletsToMove int64
	bytesToMove := map[string]int64{}

	for _, node := range leaving {
		tabletsToMove += node.Tablets
		bytesToMove[node.Location] += node.Used
	}

	if len(staying) == 0 && tabletsToMove > 0 {
		return outcome.Blocked("TooFewBackends",
			"%s: no backend would be left for the tablets, so no pod is removed. Revert the change to %[1]s",
			group.Field)
	}

	for _, backend := range surplus {
		location := backend.node.Location
		if bytesToMove[location] > freeBytes[location] {
			return outcome.Blocked("TooLittleSpace",
				"%s: %s hold more data than the others can take below %d%% of their disks, so no pod is removed. "+
					"Revert the change to %[1]s, or grow the volumes",
				group.Field, names(surplus), highWatermarkPercent)
		}
	}

	return outcome.Done()
}

// storageNodes splits the backends that can hold tablets into those that leave and those that stay. It covers the
// whole cluster, including backends that the operator does not run.
func (c Cluster) storageNodes() (leaving, staying []Node) {
	for _, node := range c.Survey.Nodes {
		if node.List != Backends || node.Computation {
			continue
		}

		isSurplus := c.anyMember(func(m member) bool { return m.isAt(node.Host) && !m.wanted() })
		if isSurplus || node.Decommissioning {
			leaving = append(leaving, node)
		} else {
			staying = append(staying, node)
		}
	}

	return leaving, staying
}

// freeBelowWatermark returns how many more bytes Doris would move to a backend.
func freeBelowWatermark(node Node) int64 {
	reserved := node.Total / 100 * (100 - highWatermarkPercent)

	return max(node.Free-reserved, 0)
}

// explainRemoval says what the removal of the members is waiting for.
func (c Cluster) explainRemoval(group *Group, leaving []member) outcome.Outcome {
	decommissioning := filter(leaving, func(m member) bool { return !c.isDropSent(m) })
	if len(decommissioning) == 0 {
		return outcome.Waiting(reasonScalingIn,
			"%s: waiting for Doris to stop listing %s", group.Field, names(leaving))
	}

	if c.Survey.KeepsDecommissioned {
		return outcome.Blocked("DropDisabled",
			"%s: Doris does not drop %s, since drop_backend_after_decommission is false. "+
				"Set it to true on the master FE",
			group.Field, names(decommissioning))
	}

	var tablets int64
	for _, backend := range decommissioning {
		tablets += backend.node.Tablets
	}

	if tablets > 0 {
		return outcome.Waiting(reasonDecommissioning, "%s: %d tablets have yet to move from %s%s",
			group.Field, tablets, names(decommissioning), c.hintForStuckTablets(group))
	}

	if c.Mode == Cloud {
		return outcome.Waiting(reasonDecommissioning,
			"%s: waiting for %s to finish their loads. If that lasts, restart the master FE, which then checks again",
			group.Field, names(decommissioning))
	}

	return outcome.Waiting(reasonDecommissioning,
		"%s: Doris drops %s once their group-commit logs are empty, if drop_backend_after_decommission is true",
		group.Field, names(decommissioning))
}

// hintForStuckTablets returns a sentence to append to a message if there is a known reason why tablets may never
// move. Otherwise it returns "".
func (c Cluster) hintForStuckTablets(group *Group) string {
	if c.Survey.Balancing[colocateBalanceKey] == "true" {
		return ". Colocated ones stay while " + colocateBalanceKey + " is true"
	}

	// Doris counts CNs when it checks that enough backends stay, although no tablet can move to a CN.
	hasCNs := slices.ContainsFunc(c.Survey.Nodes, func(node Node) bool { return node.Computation })
	if c.Mode == Classic && hasCNs {
		return ". If a table has more replicas than there are BEs that stay, that never ends: " +
			"raise " + group.Field + ".replicas again, or lower replication_num"
	}

	return ""
}
