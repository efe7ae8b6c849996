package quorum

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonBootstrapping = "Bootstrapping"

// Founded reports whether anything shows that the cluster may ever have served.
func (c Cluster) Founded() bool {
	hasHeldData := func(s Slot) bool { return s.holds(member.VolumeData) || s.holds(member.VolumeDamaged) }
	return c.Existed || c.Intent.Founding != nil || c.Intent.ClusterID != 0 || c.Intent.Size != 0 || slices.ContainsFunc(c.Slots, hasHeldData)
}

// authorise allows a new cluster only once every volume, and the store, has been seen empty. Silence is
// not emptiness.
func (c Cluster) authorise() Decision {
	if unseen := c.allIdle(); !unseen.Done() {
		return wait(unseen)
	}

	_, survey, unknown := c.newestBackup()
	if !unknown.Done() {
		return wait(unknown)
	}
	if survey.Latest > 0 {
		return wait(outcome.Waiting(reasonRecovering, "the store holds backups, so no new cluster is founded"))
	}

	founders := c.Slots[:c.Replicas]
	founding := &Founding{InitialCluster: initialCluster(founders)}
	for _, slot := range founders {
		founding.Tokens = append(founding.Tokens, slot.Report.Token)
	}

	return take(Step{Verb: Record, Intent: Intent{Founding: founding, Size: len(founders)}},
		reasonBootstrapping, "all volumes are empty: founding a new cluster of %d", len(founders))
}

func (c Cluster) allIdle() (unseen outcome.Outcome) {
	for _, slot := range c.Slots[:c.Size()] {
		if !slot.idle() || !sameURLs(slot.Report.PeerURLs, slot.PeerURLs) {
			unseen = outcome.Worst(unseen, c.explain(slot))
		}
	}

	return unseen
}

// foundingIsObsolete is true if an edit has moved the founders' addresses, and provably none of them
// has started or been told to.
func (c Cluster) foundingIsObsolete() bool {
	founding := c.Intent.Founding
	if founding == nil || c.Intent.ClusterID != 0 {
		return false
	}

	founders := c.Slots[:len(founding.Tokens)]
	untouched := func(s Slot) bool {
		return s.idle() && s.Report.Token == founding.Tokens[s.Ordinal] && s.Pod.Order == member.Order{}
	}

	return founding.InitialCluster != initialCluster(founders) && count(founders, untouched) == len(founders)
}

// isUnstartedFounder is true of a volume that was authorised to found the cluster and has never held data.
func (c Cluster) isUnstartedFounder(slot Slot) bool {
	founding := c.Intent.Founding
	if founding == nil || slot.Ordinal >= len(founding.Tokens) || !slot.holds(member.VolumeEmpty) || slot.frozen() {
		return false
	}

	listed := strings.Split(founding.InitialCluster, ",")
	unlisted := func(url string) bool { return !slices.Contains(listed, slot.Name+"="+url) }

	return slot.Report.Token == founding.Tokens[slot.Ordinal] && !slices.ContainsFunc(slot.Report.PeerURLs, unlisted)
}

// startFounders orders all founders at once, since none serves until most have started.
func (c Cluster) startFounders(v *view) Decision {
	orders := map[int]member.Order{}
	for _, slot := range c.Slots {
		if !c.isUnstartedFounder(slot) {
			continue
		}

		if v != nil {
			// The cluster has formed without it, and may have removed it since.
			if entry, listed := v.entries[slot.Ordinal]; !listed || entry.Learner {
				continue
			}
		}

		found := member.Order{
			Verb:           member.Found,
			Token:          slot.Report.Token,
			InitialCluster: c.Intent.Founding.InitialCluster,
			ClusterToken:   c.Intent.Founding.clusterToken(),
		}

		if slot.Pod.Order != found {
			orders[slot.Ordinal] = found
		}
	}

	if len(orders) == 0 {
		return Decision{}
	}

	return take(Step{Verb: GiveOrders, Orders: orders}, reasonBootstrapping, "starting the founding members")
}

// clusterToken is new for every founding, so that no two clusters share IDs, whatever their names.
func (f Founding) clusterToken() string {
	return digest(f.Tokens...)[:32]
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, ",")))
	return hex.EncodeToString(sum[:])
}

func initialCluster(founders []Slot) string {
	var entries []string
	for _, slot := range founders {
		for _, url := range slot.PeerURLs {
			entries = append(entries, slot.Name+"="+url)
		}
	}

	return strings.Join(entries, ",")
}
