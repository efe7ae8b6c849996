package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonCorrupt = "DataCorrupt"

func (v *view) alarms(kind member.AlarmKind) []member.Alarm {
	if v.source.Report.Database == nil {
		return nil
	}

	return slices.DeleteFunc(slices.Clone(v.source.Report.Database.Alarms), func(a member.Alarm) bool { return a.Kind != kind })
}

func (v *view) disarm(alarm member.Alarm, reason, because string) Decision {
	step := v.call(Disarm, v.source)
	step.Alarm = alarm

	return take(step, reason, "clearing a %s alarm, because %s", alarm.Kind, because)
}

func (v *view) lists(id member.ID) bool {
	return slices.ContainsFunc(v.members(), func(p member.Peer) bool { return p.ID == id })
}

// hashOf is empty unless the slot's member votes, and has hashed its data under a CORRUPT alarm. Nothing can
// be written then, so sound members agree.
func (v *view) hashOf(slot Slot) string {
	if !v.Healthy(slot) || slot.Report.Database == nil {
		return ""
	}

	return slot.Report.Database.Hash
}

// holders counts the members with that hash.
func (v *view) holders(hash string) int {
	return count(v.Slots, func(s Slot) bool { return hash != "" && v.hashOf(s) == hash })
}

// isOutvoted is true of a member whose data differs from what most have. It goes by hashes because etcd 3.5
// never names the member, and an alarm that does name one is believed only if most stand against it.
func (v *view) isOutvoted(slot Slot) bool {
	if len(v.alarms(member.Corrupt)) == 0 {
		return false
	}

	named := slices.Contains(v.alarms(member.Corrupt), member.Alarm{
		Kind:   member.Corrupt,
		Member: v.entries[slot.Ordinal].ID,
	})

	for _, other := range v.Slots {
		hash := v.hashOf(other)
		against := v.holders(hash)
		if hash == v.hashOf(slot) {
			against--
		}

		differs := v.hashOf(slot) != "" && v.hashOf(slot) != hash
		if (named || differs) && against >= Quorum(v.voters()) {
			return true
		}
	}

	return false
}

// answerCorrupt leaves the replacing to Membership.
func (v *view) answerCorrupt() Decision {
	agree := v.voters() > 1 && v.holders(v.hashOf(v.source)) == v.voters()
	for _, alarm := range v.alarms(member.Corrupt) {
		if agree && !v.lists(alarm.Member) {
			return v.disarm(alarm, reasonCorrupt, "all the members that are left have the same data")
		}
	}

	for _, slot := range v.Slots {
		if entry, listed := v.entries[slot.Ordinal]; !listed || entry.Learner {
			continue
		}

		if v.isOutvoted(slot) {
			return wait(outcome.Waiting(reasonCorrupt,
				"etcd refuses writes until the corrupt member %s has been removed", slot.Name))
		}

		if v.hashOf(slot) == "" {
			return wait(outcome.Waiting(reasonCorrupt,
				"etcd has raised CORRUPT, and refuses writes; waiting for %s to hash its data", slot.Name))
		}
	}

	return wait(outcome.Blocked(reasonCorrupt, "etcd has raised CORRUPT, and refuses writes, but no majority of members has the same data. "+
		"Restore the backup with an EtcdOpsTask; or find out which data is right, remove the other members, and run `etcdctl alarm disarm`"))
}

// DatabaseTrouble is done unless etcd has raised an alarm, or a member's last defragmentation has failed.
func (c Cluster) DatabaseTrouble() outcome.Outcome {
	v := c.view()
	switch {
	case v == nil:
	case len(v.alarms(member.Corrupt)) > 0:
		return outcome.Waiting(reasonCorrupt, "etcd has raised CORRUPT, and refuses writes")
	case len(v.alarms(member.NoSpace)) > 0:
		return outcome.Waiting(reasonNoSpace, "etcd has raised NOSPACE, and refuses writes")
	}

	for _, slot := range c.Slots {
		if slot.Report != nil && slot.Report.Chores.Defragmented.Problem != "" {
			return outcome.Waiting(reasonDefragFailed, "%s", describeFailure(slot))
		}
	}

	return outcome.Done()
}

// SeesDatabase is false without a quorum, and if etcd's authentication keeps the agents from asking.
func (c Cluster) SeesDatabase() bool {
	v := c.view()
	return v != nil && v.source.Report.Database != nil
}
