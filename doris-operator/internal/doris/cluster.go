package doris

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// IntentAnnotation holds a cluster's Intent.
const IntentAnnotation = "doris.quartet.dev/cluster"

// Cluster is all that is known about one cluster at one moment.
type Cluster struct {
	Namespace string
	Mode      Mode
	// Groups include those that the spec has dropped, for as long as they exist.
	Groups []Group
	Survey Survey
	Intent Intent
	// Guarded is true if an empty fe-0 founds a cluster only on order, and Virgin if no FE has ever had a volume.
	Guarded, Virgin bool
	// Account is the pods' own, and nil if they use root.
	Account *Account
	// AdminPassword, if set, is for the built-in admin while that has none.
	AdminPassword string
	// Consent is what the user has to say before a restart erases data, and Consented that they have.
	Consent   string
	Consented bool
	// BrokenTablets are those that no restart waits for.
	BrokenTablets []int64
}

// Intent is what cannot be observed. It is recorded before it is acted on, and every later release must read it.
type Intent struct {
	// Founding lets fe-0 found the cluster. It ends once an FE has been seen to serve.
	Founding  bool   `json:"founding,omitempty"`
	ClusterID string `json:"clusterID,omitempty"`
	// Sizes are the StatefulSets' by name. One rises before nodes are added, and falls once Doris has let go.
	Sizes map[string]int `json:"sizes,omitempty"`
	// Leaving are the pods, by name and UID, whose nodes the operator has begun to remove.
	Leaving map[string]string `json:"leaving,omitempty"`
	// Dropping and Dropped are the names of FEs, before and after Doris has let go of them.
	Dropping []string `json:"dropping,omitempty"`
	Dropped  []string `json:"dropped,omitempty"`
	// DecommissionSent and DropSent are the IDs of a disaggregated cluster's nodes for which Doris has accepted
	// that statement. It shows neither at once, and repeating a decommission can keep it from ever ending.
	// These two are recorded after the act.
	DecommissionSent []string `json:"decommissionSent,omitempty"`
	DropSent         []string `json:"dropSent,omitempty"`
	// Balancing is how the settings stood before a rollout paused them.
	Balancing map[string]string `json:"balancing,omitempty"`
	Restart   *Restart          `json:"restart,omitempty"`
}

// Restart is the last one of a rollout. Doris may call its node alive for a while after it has gone.
type Restart struct {
	Pod     string `json:"pod"`
	UID     string `json:"uid"`
	Started string `json:"started,omitempty"`
}

func (i Intent) clone() Intent {
	i.Sizes = maps.Clone(i.Sizes)
	i.Leaving = maps.Clone(i.Leaving)
	i.Dropping = slices.Clone(i.Dropping)
	i.Dropped = slices.Clone(i.Dropped)
	i.DecommissionSent = slices.Clone(i.DecommissionSent)
	i.DropSent = slices.Clone(i.DropSent)

	return i
}

// Group is one StatefulSet.
type Group struct {
	Role        Role
	Name, Field string
	// Replicas is how many nodes are wanted, and Size how many pods the StatefulSet has.
	Replicas, Size int
	// Exists is true of the StatefulSet, and Current once it would create pods as they are wanted now.
	Exists, Current bool
	// Removed is true if the spec has dropped the group, and Held while it waits for an image that comes later.
	Removed, Held, Autoscaled bool
	Pods                      map[int]Pod
}

// Pod is the state of a pod, according to Kubernetes.
type Pod struct {
	UID, IP            string
	Ready, Terminating bool
	Outdated           bool
	// Ephemeral is true if data that only its node has would go with it.
	Ephemeral bool
	// LacksClaim is true if its StatefulSet has got a claim template since it was made.
	LacksClaim bool
	// Trouble is why it does not run, Fatal that waiting is unlikely to help, and Overdue that it has been
	// unready for longer than it may take to start.
	Trouble        string
	Fatal, Overdue bool
	// StartTime is how long it may take to start, and StopTime how long it has been given to stop.
	StartTime, StopTime time.Duration
	// MayFound and Recovers are true while an FE's pod has the annotation for that.
	MayFound, Recovers bool
}

// member is one ordinal of a group: its pod and its node, either of which may be nil.
type member struct {
	group   *Group
	ordinal int
	pod     *Pod
	node    *Node
}

func (m member) name() string { return m.group.Name + "-" + strconv.Itoa(m.ordinal) }
func (m member) wanted() bool { return m.ordinal < m.group.Replicas }
func (m member) ready() bool  { return m.pod != nil && m.pod.Ready && !m.pod.Terminating }
func (m member) alive() bool  { return m.node != nil && m.node.Alive }

// members are by group, and then by ordinal.
func (c Cluster) members() (all []member) {
	for i := range c.Groups {
		group := &c.Groups[i]
		byOrdinal := map[int]member{}
		for ordinal := range group.Replicas {
			byOrdinal[ordinal] = member{group: group, ordinal: ordinal}
		}

		for ordinal, pod := range group.Pods {
			byOrdinal[ordinal] = member{group: group, ordinal: ordinal, pod: &pod}
		}

		for j := range c.Survey.Nodes {
			node := &c.Survey.Nodes[j]

			// After a change of port a pod has two rows, and the one with the data is what counts.
			ordinal, found := c.ordinalOf(*node, group)
			if found && (byOrdinal[ordinal].node == nil || node.Tablets > byOrdinal[ordinal].node.Tablets) {
				byOrdinal[ordinal] = member{group: group, ordinal: ordinal, pod: byOrdinal[ordinal].pod, node: node}
			}
		}

		for _, ordinal := range slices.Sorted(maps.Keys(byOrdinal)) {
			all = append(all, byOrdinal[ordinal])
		}
	}

	return all
}

// ordinalOf reads POD.SERVICE.NAMESPACE..., or finds the pod that has the address.
func (c Cluster) ordinalOf(node Node, group *Group) (int, bool) {
	if node.List != group.Role.list() {
		return 0, false
	}

	if labels := strings.SplitN(node.Host, ".", 4); len(labels) < 3 || labels[2] == c.Namespace {
		if ordinal, found := Ordinal(labels[0], group.Name); found {
			return ordinal, true
		}
	}

	for ordinal, pod := range group.Pods {
		if pod.IP == node.Host {
			return ordinal, true
		}
	}

	return 0, false
}

// Ordinal returns the number of a group's pod.
func Ordinal(pod, group string) (int, bool) {
	suffix, found := strings.CutPrefix(pod, group+"-")
	ordinal, err := strconv.Atoi(suffix)

	return ordinal, found && err == nil && ordinal >= 0 && suffix == strconv.Itoa(ordinal)
}

func (c Cluster) where(matches func(member) bool) []member {
	return filter(c.members(), matches)
}

func (c Cluster) any(matches func(member) bool) bool {
	return slices.ContainsFunc(c.members(), matches)
}

// filter returns nil if nothing matches.
func filter[T any](items []T, matches func(T) bool) (kept []T) {
	for _, item := range items {
		if matches(item) {
			kept = append(kept, item)
		}
	}

	return kept
}

func names(members []member) string {
	list := make([]string, len(members))
	for i, m := range members {
		list[i] = m.name()
	}

	return strings.Join(list, ", ")
}
