package supervisor

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// The functions in this file are pure: they read no file, clock or process.

// knownDamage records that a check found the files corrupt. It applies only while the files keep the same
// fingerprint, so a person who repairs them need not restart the agent.
type knownDamage struct {
	description string
	fingerprint string
}

func (d knownDamage) appliesTo(contents volume.Contents) bool {
	return d.description != "" && d.fingerprint == contents.Fingerprint
}

// classify says what a volume holds. For a damaged or unknown volume, it also gives the reason.
func classify(
	contents volume.Contents, namespace string, etcdRunning bool, damage knownDamage,
) (member.Volume, string) {
	if contents.Namespace != "" && contents.Namespace != namespace {
		return member.VolumeUnknown, fmt.Sprintf(
			"the volume belongs to namespace %q; attach the right one or, if it was moved on purpose, "+
				"delete its file safe_guard. "+
				"A cluster of several members then needs an EtcdOpsTask with config.recoverQuorum",
			contents.Namespace)
	}

	hasNoFiles := !contents.HasLog && !contents.HasDatabase

	switch {
	case !contents.HasLog && contents.Ticket != "":
		// The ticket proves that the volume has had no log since it was empty. A database is from a first start.
		return member.VolumeEmpty, ""
	case hasNoFiles && !etcdRunning:
		return member.VolumeEmpty, ""
	case hasNoFiles:
		// The files were deleted while etcd ran. The volume is not empty yet, because etcd still has them open.
		return member.VolumeDamaged, "the write-ahead log and the database are gone"
	case !contents.HasLog:
		return member.VolumeDamaged, "the write-ahead log is gone"
	case !contents.HasDatabase:
		return member.VolumeDamaged, "the database is gone"
	case damage.appliesTo(contents):
		return member.VolumeDamaged, damage.description
	default:
		return member.VolumeData, ""
	}
}

// recoveryID is strict because the ID becomes part of a directory's name.
var recoveryID = regexp.MustCompile(`^[0-9a-z]{1,64}$`)

// validOrder returns the order in text if it is meant for the volume as it is now. Otherwise it returns the zero
// order.
func validOrder(text []byte, holds member.Volume, token string) member.Order {
	var order member.Order
	if err := json.Unmarshal(text, &order); err != nil {
		return member.Order{}
	}

	// An unknown volume has no token, and accepts no order.
	if token == "" || order.Token != token {
		return member.Order{}
	}

	if !orderApplies(order, holds) {
		return member.Order{}
	}

	return order
}

// orderApplies reports whether the order has the fields that its verb needs, and suits what the volume holds.
func orderApplies(order member.Order, holds member.Volume) bool {
	switch order.Verb {
	case member.Found, member.Join:
		return holds == member.VolumeEmpty && order.InitialCluster != ""
	case member.Discard:
		return holds == member.VolumeData || holds == member.VolumeDamaged
	case member.Defragment, member.Save:
		return holds == member.VolumeData && order.Round != ""
	case member.Visit, member.Enlist:
		return holds == member.VolumeEmpty && order.Endpoints != ""
	case member.Promote, member.TakeLead:
		return holds == member.VolumeData && order.Endpoints != ""
	case member.Halt, member.Thaw:
		return true
	case member.Freeze:
		return recoveryID.MatchString(order.Recovery)
	case member.Restore:
		describesNewCluster := order.ClusterID != 0 && order.Revision > 0
		return describesNewCluster && recoveryID.MatchString(order.Recovery)
	default:
		return false
	}
}

// step is what the loop does in one pass.
type step int

const (
	stepNone step = iota
	stepStart
	stepStop
	stepDiscard
	stepFreeze
	stepExamineFrozen
	stepThaw
	stepRestore
)

// situation is everything that the choice of a step depends on.
type situation struct {
	holds member.Volume
	// frozenFor is the ID of the recovery for which the volume is frozen, or empty.
	frozenFor string
	// order is a valid order, or zero.
	order       member.Order
	etcdRunning bool
	// startOrder is the order under which the running etcd was started.
	startOrder member.Order
}

// decide picks the next step. The agent starts etcd on existing data without an order. Everything else needs one.
func decide(current situation) step {
	order := current.order
	bootstraps := order.Verb == member.Found || order.Verb == member.Join

	switch {
	case order.Verb == member.Freeze && order.Recovery != current.frozenFor:
		return stepFreeze
	case current.frozenFor != "":
		return decideFrozen(current)
	case order.Verb == member.Discard:
		return stepDiscard
	case order.Verb == member.Halt && current.etcdRunning:
		return stepStop
	case order.Verb == member.Halt:
		return stepNone
	case current.etcdRunning:
		// etcd reads the initial cluster only when it starts, so a changed order needs a restart.
		if bootstraps && order != current.startOrder {
			return stepStop
		}

		return stepNone
	case current.holds == member.VolumeData || bootstraps:
		return stepStart
	default:
		return stepNone
	}
}

// decideFrozen picks the next step for a frozen volume, on which etcd never starts.
func decideFrozen(current situation) step {
	order := current.order

	switch {
	case order.Verb == member.Thaw:
		return stepThaw
	case order.Verb == member.Discard:
		return stepDiscard
	case order.Verb == member.Restore && order.Recovery == current.frozenFor:
		return stepRestore
	default:
		return stepExamineFrozen
	}
}

// joinsWithoutTLS reports whether the order's initial cluster lists the named member with a plain HTTP URL.
func joinsWithoutTLS(order member.Order, name string) bool {
	for entry := range strings.SplitSeq(order.InitialCluster, ",") {
		if strings.HasPrefix(entry, name+"=http://") {
			return true
		}
	}

	return false
}

// peersCallWithoutTLS reports whether the member has peers, and is listed with plain HTTP URLs only. A single member
// can turn TLS on at once.
func peersCallWithoutTLS(peerURLs map[member.ID][]string, id member.ID) bool {
	return len(peerURLs) > 1 && member.ArePlain(peerURLs[id])
}

// namespaceInPeerURL matches https://POD.NAME-peer.NAMESPACE.svc, and captures the namespace.
var namespaceInPeerURL = regexp.MustCompile(`^https?://[^.]+\.[^.]+-peer\.([^.]+)\.svc[.:]`)

// movedFrom returns the namespace that a volume was moved from, or "". A volume has moved if its member has peers,
// and all of the member's URLs are in a namespace other than the pod's.
func movedFrom(peerURLs map[member.ID][]string, id member.ID, podNamespace string) string {
	if len(peerURLs) < 2 {
		return ""
	}

	var listedNamespace string
	for _, url := range peerURLs[id] {
		match := namespaceInPeerURL.FindStringSubmatch(url)
		if match == nil || match[1] == podNamespace {
			return ""
		}

		listedNamespace = match[1]
	}

	return listedNamespace
}
