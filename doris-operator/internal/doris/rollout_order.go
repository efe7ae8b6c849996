package doris

import (
	"cmp"
	"slices"
)

// RestartOrder is the order in which a rollout restarts the roles. It is the order that Doris prescribes for
// upgrades, with the meta service first because all other roles depend on it.
var RestartOrder = []Role{MetaService, Recycler, BE, Compute, CN, Broker, FE}

// Within a group, a member of a lower rank is restarted earlier. Only FEs have a rank above the lowest.
const (
	rankNonVoter = iota
	rankFollower
	rankMaster
)

// compareRestartOrder sorts the member that is to be restarted first to the front.
func compareRestartOrder(a, b member) int {
	if a.group.Role != b.group.Role {
		return cmp.Compare(slices.Index(RestartOrder, a.group.Role), slices.Index(RestartOrder, b.group.Role))
	}

	if a.group.Name != b.group.Name {
		return cmp.Compare(a.group.Name, b.group.Name)
	}

	// The StatefulSet controller stops at the first pod that lacks a claim, and recreates no pod after it. So these
	// pods must be replaced from the lowest ordinal up.
	if a.group.hasPodThatLacksClaim() {
		return cmp.Compare(a.ordinal, b.ordinal)
	}

	if a.restartRank() != b.restartRank() {
		return cmp.Compare(a.restartRank(), b.restartRank())
	}

	// The highest ordinal goes first, as in a StatefulSet's own rolling update.
	return cmp.Compare(b.ordinal, a.ordinal)
}

func (m member) restartRank() int {
	switch {
	case m.isMaster():
		return rankMaster
	case m.isFollower():
		return rankFollower
	default:
		return rankNonVoter
	}
}

func (g Group) hasPodThatLacksClaim() bool {
	for _, pod := range g.Pods {
		if pod.LacksClaim {
			return true
		}
	}

	return false
}
