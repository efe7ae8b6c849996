package doris

import (
	"maps"
	"slices"
)

// IntentAnnotation is the annotation of the resource that stores its Intent.
const IntentAnnotation = "doris.quartet.dev/cluster"

// Intent is the operator's record of what cannot be observed. Unless a field says otherwise, it is recorded before
// it is acted on. It is a stored format, which every later release must be able to read.
type Intent struct {
	// Founding allows fe-0 to found a new cluster. It ends once an FE is ready.
	Founding bool `json:"founding,omitempty"`
	// ClusterID is the ID that the FEs reported first. The operator changes no cluster that has another ID.
	ClusterID string `json:"clusterID,omitempty"`
	// Sizes holds the replicas of each StatefulSet, by name. A size rises before nodes are added, and falls only
	// after Doris has stopped listing the nodes that go.
	Sizes map[string]int `json:"sizes,omitempty"`
	// Leaving maps the name of each pod whose node the operator has begun to remove to the pod's UID.
	Leaving map[string]string `json:"leaving,omitempty"`

	// Dropping holds the names of the FEs that the operator has begun to drop.
	Dropping []string `json:"dropping,omitempty"`
	// Dropped holds the names of the FEs that Doris has dropped. The guard reads them.
	Dropped []string `json:"dropped,omitempty"`

	// DecommissionSent holds the IDs of the nodes whose decommission a disaggregated cluster has accepted. Doris
	// does not show that at once, and repeating a decommission can keep it from ever ending. The IDs are recorded
	// after the statement is sent.
	DecommissionSent []string `json:"decommissionSent,omitempty"`
	// DropSent is like DecommissionSent, for the statement that drops a node.
	DropSent []string `json:"dropSent,omitempty"`

	// Balancing holds the balancing settings as they were before a rollout paused balancing.
	Balancing map[string]string `json:"balancing,omitempty"`
	// Restart is the latest restart of the current rollout.
	Restart *Restart `json:"restart,omitempty"`
}

// Restart identifies a process that the operator restarts. Doris may show a node as alive for a while after its
// process has ended, so the operator needs a way to tell the old process from the new one.
type Restart struct {
	// Pod is the name of the pod.
	Pod string `json:"pod"`
	// UID is the UID of the pod before the restart.
	UID string `json:"uid"`
	// Started is the start time that Doris showed for the node before the restart.
	Started string `json:"started,omitempty"`
}

// clone returns a copy that a decision can change. Balancing and Restart are shared, because decisions only ever
// replace them whole.
func (i Intent) clone() Intent {
	i.Sizes = maps.Clone(i.Sizes)
	i.Leaving = maps.Clone(i.Leaving)
	i.Dropping = slices.Clone(i.Dropping)
	i.Dropped = slices.Clone(i.Dropped)
	i.DecommissionSent = slices.Clone(i.DecommissionSent)
	i.DropSent = slices.Clone(i.DropSent)

	return i
}

// isLeaving reports whether the operator has begun to remove the member's node.
func (c Cluster) isLeaving(m member) bool {
	_, leaving := c.Intent.Leaving[m.name()]
	return leaving
}

// isRestarting reports whether the member still has the pod that the latest restart is to delete.
func (c Cluster) isRestarting(m member) bool {
	if c.Intent.Restart == nil || m.pod == nil {
		return false
	}

	return m.pod.UID == c.Intent.Restart.UID
}

// isLastRestarted reports whether the latest restart was the member's, whichever pod the member has now.
func (c Cluster) isLastRestarted(m member) bool {
	return c.Intent.Restart != nil && c.Intent.Restart.Pod == m.name()
}

// isDecommissioning reports whether a node is being decommissioned. It also reads the Intent, because recent
// disaggregated releases show a decommission only when it has ended.
func (c Cluster) isDecommissioning(node Node) bool {
	return node.Decommissioning || slices.Contains(c.Intent.DecommissionSent, node.ID)
}

// isDropSent reports whether Doris has accepted the statement that drops the member's node, and still lists it.
func (c Cluster) isDropSent(m member) bool {
	return m.node != nil && slices.Contains(c.Intent.DropSent, m.node.ID)
}
