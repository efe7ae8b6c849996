package supervisor

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// verdict is the finding that the files were corrupt. It lapses if somebody changes them.
type verdict struct {
	damage string
	stamp  string
}

// classify says what a volume holds and, unless that is nothing or sound data, why.
func classify(contents volume.Contents, namespace string, running bool, last verdict) (member.Volume, string) {
	switch {
	case contents.Namespace != "" && contents.Namespace != namespace:
		return member.VolumeUnknown, fmt.Sprintf(
			"the volume belongs to namespace %q; attach the right one or, if it was moved on purpose, delete its file safe_guard. "+
				"A cluster of several members then needs an EtcdOpsTask with config.recoverQuorum",
			contents.Namespace)
	case !contents.HasLog && contents.Ticket != "":
		return member.VolumeEmpty, ""
	case !contents.HasLog && !contents.HasDatabase && !running:
		return member.VolumeEmpty, ""
	case !contents.HasLog && !contents.HasDatabase:
		return member.VolumeDamaged, "the write-ahead log and the database are gone"
	case !contents.HasLog:
		return member.VolumeDamaged, "the write-ahead log is gone"
	case !contents.HasDatabase:
		return member.VolumeDamaged, "the database is gone"
	case last.damage != "" && last.stamp == contents.Fingerprint:
		return member.VolumeDamaged, last.damage
	}

	return member.VolumeData, ""
}

// recoveryID is strict because it becomes part of a directory's name.
var recoveryID = regexp.MustCompile(`^[0-9a-z]{1,64}$`)

// validOrder returns the order in text if it is meant for the volume as it is now, and otherwise none.
func validOrder(text []byte, holds member.Volume, token string) member.Order {
	var order member.Order
	if json.Unmarshal(text, &order) != nil || token == "" || order.Token != token {
		return member.Order{}
	}

	var applies bool
	switch order.Verb {
	case member.Found, member.Join:
		applies = holds == member.VolumeEmpty && order.InitialCluster != ""
	case member.Discard:
		applies = holds == member.VolumeData || holds == member.VolumeDamaged
	case member.Defragment, member.Save:
		applies = holds == member.VolumeData && order.Round != ""
	case member.Visit, member.Enlist:
		applies = holds == member.VolumeEmpty && order.Endpoints != ""
	case member.Promote, member.TakeLead:
		applies = holds == member.VolumeData && order.Endpoints != ""
	case member.Halt, member.Thaw:
		applies = true
	case member.Freeze:
		applies = recoveryID.MatchString(order.Recovery)
	case member.Restore:
		applies = recoveryID.MatchString(order.Recovery) && order.ClusterID != 0 && order.Revision > 0
	}

	if !applies {
		return member.Order{}
	}

	return order
}

type step int

const (
	carryOn step = iota
	startEtcd
	stopEtcd
	discardData
	freeze
	thaw
	rebuild
)

// decideFrozen takes precedence over decide while the volume is frozen, or is to be.
func decideFrozen(frozen string, order member.Order) (next step, applies bool) {
	switch {
	case order.Verb == member.Freeze && order.Recovery != frozen:
		return freeze, true
	case frozen == "":
		return carryOn, false
	case order.Verb == member.Thaw:
		return thaw, true
	case order.Verb == member.Discard:
		return discardData, true
	case order.Verb == member.Restore && order.Recovery == frozen:
		return rebuild, true
	}

	return carryOn, true
}

// decide picks the next step, given a valid order or none. startedOn is the order under which the
// running etcd was started.
func decide(holds member.Volume, order member.Order, running bool, startedOn member.Order) step {
	bootstrap := order.Verb == member.Found || order.Verb == member.Join
	switch {
	case order.Verb == member.Discard:
		return discardData
	case running && (order.Verb == member.Halt || bootstrap && order != startedOn):
		return stopEtcd
	case running || order.Verb == member.Halt:
		return carryOn
	case holds == member.VolumeData || bootstrap:
		return startEtcd
	}

	return carryOn
}

// joinsPlain is true of an order that lists the member without TLS.
func joinsPlain(order member.Order, name string) bool {
	return slices.ContainsFunc(strings.Split(order.InitialCluster, ","), func(entry string) bool { return strings.HasPrefix(entry, name+"=http://") })
}

// staysPlain is true of a member that its peers call without TLS. A lone one has none to wait for.
func staysPlain(listed map[member.ID][]string, id member.ID) bool {
	return len(listed) > 1 && member.ArePlain(listed[id])
}
