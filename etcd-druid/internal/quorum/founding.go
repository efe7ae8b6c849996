package quorum

import (
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// A cluster is founded in two steps. The operator records which volumes may found it, and then gives their agents the
// order to start. No other volume ever gets that order, so a cluster that loses its data is never silently replaced by
// an empty one.

const reasonBootstrapping = "Bootstrapping"

// Founding names the volumes that may found the cluster.
type Founding struct {
	// Tokens are the tokens of those volumes, by ordinal. A volume that is wiped gets a new token, so it may not found
	// the cluster again.
	Tokens []string `json:"tokens"`
	// InitialCluster is the initial-cluster setting that all founders start with.
	InitialCluster string `json:"initialCluster"`
}

// clusterToken returns etcd's initial-cluster-token. It differs for every founding, so that no two clusters have the
// same IDs, even if they have the same names.
func (f Founding) clusterToken() string {
	return digest(clusterTokenLength, f.Tokens...)
}

// Founded reports whether there is any evidence that the cluster may ever have served.
func (c Cluster) Founded() bool {
	recorded := c.Intent.Founding != nil || c.Intent.ClusterID != 0 || c.Intent.Size != 0
	if recorded || c.Existed {
		return true
	}

	return slices.ContainsFunc(c.Slots, func(slot Slot) bool {
		return slot.volumeIs(member.VolumeData) || slot.volumeIs(member.VolumeDamaged)
	})
}

// authoriseFounding records a Founding, once every volume and the store are known to be empty. A volume or store that
// cannot be read may hold data.
func (c Cluster) authoriseFounding() Decision {
	if volumes := c.awaitEmptyVolumes(); !volumes.Done() {
		return noStep(volumes)
	}

	_, survey, reading := c.newestSurvey()
	if !reading.Done() {
		return noStep(reading)
	}

	if survey.Latest > 0 {
		return waiting(reasonRecovering, "the store holds backups, so no new cluster is founded")
	}

	founders := c.wantedSlots()

	founding := &Founding{InitialCluster: initialClusterForFounding(founders)}
	for _, slot := range founders {
		founding.Tokens = append(founding.Tokens, slot.Report.Token)
	}

	step := Step{Verb: Record, Intent: Intent{Founding: founding, Size: len(founders)}}

	return takeStep(step, reasonBootstrapping, "all volumes are empty: founding a new cluster of %d", len(founders))
}

// awaitEmptyVolumes is done once every active slot could start a new member with the peer URLs of the accepted spec.
func (c Cluster) awaitEmptyVolumes() outcome.Outcome {
	result := outcome.Done()

	for _, slot := range c.activeSlots() {
		if !slot.canStartNewMember() || !slot.hasSpecPeerURLs() {
			result = outcome.Worst(result, c.explain(slot))
		}
	}

	return result
}

// foundingIsObsolete reports whether the recorded Founding should be replaced, because an edit has changed the
// founders' addresses. That is safe only if it is certain that no founder has started or has been ordered to.
func (c Cluster) foundingIsObsolete() bool {
	founding := c.Intent.Founding
	if founding == nil || c.Intent.ClusterID != 0 {
		return false
	}

	founders := c.Slots[:len(founding.Tokens)]
	if founding.InitialCluster == initialClusterForFounding(founders) {
		return false
	}

	for _, slot := range founders {
		volumeIsUnchanged := slot.canStartNewMember() && slot.Report.Token == founding.Tokens[slot.Ordinal]
		hasOrder := slot.Pod.Order != member.Order{}

		if !volumeIsUnchanged || hasOrder {
			return false
		}
	}

	return true
}

// isUnstartedFounder reports whether the slot's volume was authorised to found the cluster, and has never held data.
func (c Cluster) isUnstartedFounder(slot Slot) bool {
	founding := c.Intent.Founding
	if founding == nil || slot.Ordinal >= len(founding.Tokens) {
		return false
	}

	if !slot.volumeIs(member.VolumeEmpty) || slot.isFrozen() {
		return false
	}

	if slot.Report.Token != founding.Tokens[slot.Ordinal] {
		return false
	}

	// A pod that has other addresses than the recorded ones could not start as a founder.
	recorded := strings.Split(founding.InitialCluster, ",")

	return all(slot.Report.PeerURLs, func(url string) bool {
		return slices.Contains(recorded, slot.Name+"="+url)
	})
}

// startFounders gives all founders their order in one step, because none of them serves until a majority has started.
func (c Cluster) startFounders() Decision {
	founders := filter(c.Slots, c.isUnstartedFounder)
	if len(founders) == 0 {
		return Decision{}
	}

	if v := c.view(); v != nil {
		// The cluster has formed without these founders, and may have removed some of them since.
		founders = filter(founders, v.isListedAsVoter)
	}

	orders := map[int]member.Order{}

	for _, slot := range founders {
		order := member.Order{
			Verb:           member.Found,
			Token:          slot.Report.Token,
			InitialCluster: c.Intent.Founding.InitialCluster,
			ClusterToken:   c.Intent.Founding.clusterToken(),
		}

		if slot.Pod.Order != order {
			orders[slot.Ordinal] = order
		}
	}

	if len(orders) == 0 {
		return Decision{}
	}

	return takeStep(Step{Verb: GiveOrders, Orders: orders}, reasonBootstrapping, "starting the founding members")
}

// initialClusterForFounding returns etcd's initial-cluster setting for a new cluster of these slots.
func initialClusterForFounding(founders []Slot) string {
	var entries []string

	for _, slot := range founders {
		for _, url := range slot.PeerURLs {
			entries = append(entries, slot.Name+"="+url)
		}
	}

	return strings.Join(entries, ",")
}
