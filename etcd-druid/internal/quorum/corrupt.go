package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Under a CORRUPT alarm, each agent reports a hash of its member's data. Nothing can be written then, so sound members
// have the same hash. The operator goes by these hashes, because etcd 3.5 never says which member is corrupt.

const reasonCorrupt = "DataCorrupt"

// handleCorrupt clears a CORRUPT alarm once the corrupt member is gone. It is Membership that removes the member.
func (v *view) handleCorrupt() Decision {
	if v.allVotersHaveSameData() {
		// An alarm that names a listed member stays. An alarm that names no member has the ID zero, and is cleared.
		for _, alarm := range v.alarms(member.Corrupt) {
			if !v.hasMember(alarm.Member) {
				return v.disarm(alarm, reasonCorrupt, "all the members that are left have the same data")
			}
		}
	}

	for _, slot := range filter(v.Slots, v.isListedAsVoter) {
		if v.differsFromMajority(slot) {
			return waiting(reasonCorrupt, "etcd refuses writes until the corrupt member %s has been removed", slot.Name)
		}

		if v.hashOf(slot) == "" {
			return waiting(reasonCorrupt,
				"etcd has raised CORRUPT, and refuses writes; waiting for %s to hash its data", slot.Name)
		}
	}

	return blocked(reasonCorrupt,
		"etcd has raised CORRUPT, and refuses writes, but no majority of members has the same data. "+
			"Restore the backup with an EtcdOpsTask; or find out which data is right, remove the other members, "+
			"and run `etcdctl alarm disarm`")
}

// allVotersHaveSameData is false for a sole voter, whose data cannot be compared with anything.
func (v *view) allVotersHaveSameData() bool {
	hash := v.hashOf(v.reporter)

	return v.voters() > 1 && v.countWithHash(hash) == v.voters()
}

// differsFromMajority reports whether the slot's member is the corrupt one: a majority of other voters agree with each
// other, and either the member has another hash, or an alarm names it. An alarm alone is not believed.
func (v *view) differsFromMajority(slot Slot) bool {
	alarms := v.alarms(member.Corrupt)
	if len(alarms) == 0 {
		return false
	}

	ownAlarm := member.Alarm{Kind: member.Corrupt, Member: v.entries[slot.Ordinal].ID}
	isNamed := slices.Contains(alarms, ownAlarm)
	ownHash := v.hashOf(slot)

	for _, other := range v.Slots {
		hash := v.hashOf(other)

		// The member under suspicion does not count towards the majority against it.
		othersWithHash := v.countWithHash(hash)
		if hash == ownHash {
			othersWithHash--
		}

		if othersWithHash < Quorum(v.voters()) {
			continue
		}

		hasOtherHash := ownHash != "" && ownHash != hash
		if isNamed || hasOtherHash {
			return true
		}
	}

	return false
}

// hashOf returns the hash of a healthy member's data, or "" if there is none.
func (v *view) hashOf(slot Slot) string {
	if !v.Healthy(slot) || slot.database() == nil {
		return ""
	}

	return slot.database().Hash
}

// countWithHash counts the members whose data has that hash.
func (v *view) countWithHash(hash string) int {
	if hash == "" {
		return 0
	}

	return count(v.Slots, func(slot Slot) bool { return v.hashOf(slot) == hash })
}

func (v *view) hasMember(id member.ID) bool {
	return slices.ContainsFunc(v.members(), func(peer member.Peer) bool { return peer.ID == id })
}
