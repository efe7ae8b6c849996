package share

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

const ownTenant = "own"

var (
	ticketIDs      = rapid.SampledFrom([]string{"first", "second"})
	keyGenerations = rapid.Int32Range(0, 3)
)

func drawShare(t *rapid.T) *storage.StorageShare {
	states := []storage.ShareState{storage.Granted, storage.Revoked, storage.Purged}

	return &storage.StorageShare{
		ObjectMeta: metav1.ObjectMeta{Name: "share"},
		Spec: storage.StorageShareSpec{
			Tenant:        ownTenant,
			Pool:          "pool",
			FileSystem:    rapid.SampledFrom([]string{"", "files"}).Draw(t, "file system"),
			State:         rapid.SampledFrom(states).Draw(t, "share"),
			KeyGeneration: keyGenerations.Draw(t, "generation"),
		},
	}
}

func drawConsumer(t *rapid.T) *storage.StorageConsumer {
	states := []storage.ConsumerState{storage.Active, storage.Invited, storage.Offboarded}

	return &storage.StorageConsumer{Spec: storage.StorageConsumerSpec{
		Tenant:   rapid.SampledFrom([]string{ownTenant, "another"}).Draw(t, "tenant"),
		State:    rapid.SampledFrom(states).Draw(t, "consumer"),
		TicketID: ticketIDs.Draw(t, "ticket"),
		Networks: rapid.SampledFrom([][]string{nil, {"192.0.2.0/24"}}).Draw(t, "networks"),
	}}
}

// drawObservation has users of any ticket and generation, with outdated caps. A connection's user may be gone, and
// the first connection has the nonce 0.
func drawObservation(t *rapid.T) observation {
	userNames := rapid.Custom(func(t *rapid.T) string {
		provisioner, node := UserNames("share", ticketIDs.Draw(t, "ticket"), keyGenerations.Draw(t, "generation"))

		return rapid.SampledFrom([]string{provisioner, node}).Draw(t, "user")
	})

	exists := rapid.Bool().Draw(t, "exists")
	observed := observation{
		Inspection: ceph.Inspection{Exists: exists, Complete: exists, Users: map[string]ceph.User{}},
	}

	for _, user := range rapid.SliceOfN(userNames, 0, 6).Draw(t, "keys") {
		observed.Users[user] = ceph.User{Key: "key of " + user}
	}

	for nonce, user := range rapid.SliceOfN(userNames, 0, 6).Draw(t, "connections") {
		connection := ceph.Connection{Address: fmt.Sprint("192.0.2.7:0/", nonce), User: user}
		observed.connections = append(observed.connections, connection)
	}

	return observed
}

// simulate makes a change as Ceph would. It fails the test if the change could lose data, end access that is
// allowed, or give access that is not.
func simulate(t *rapid.T, desired desiredState, observed *observation, next change) {
	stillOpen, _ := desired.unauthorized(observed.connections)

	switch next.kind {
	case disconnect:
		for _, connection := range next.connections {
			if desired.allows(connection.User) || connection.Address == "192.0.2.7:0/0" {
				t.Fatalf("%v must not be blocklisted", connection)
			}

			index := slices.Index(observed.connections, connection)
			observed.connections[index].Blocked = true
		}

	case revoke:
		if desired.allows(next.user) || len(stillOpen) > 0 {
			t.Fatalf("%s is revoked while it is allowed, or before %v have ended", next.user, stillOpen)
		}

		delete(observed.Users, next.user)

	case prepare:
		observed.Exists = true
		observed.Complete = true
		observed.Limit = desired.limit

	case grant, setCaps:
		if !desired.allows(next.user) || !observed.Complete {
			t.Fatalf("%s must not get %s now", next.user, next.kind)
		}

		existing, exists := observed.Users[next.user]
		if mustExist := next.kind == setCaps; exists != mustExist {
			t.Fatalf("%s gets %s, and whether it exists is %t", next.user, next.kind, exists)
		}

		observed.Users[next.user] = ceph.User{Key: existing.Key, Caps: next.caps}

	case purge:
		isInUse := len(observed.Users) > 0 || len(stillOpen) > 0
		if !desired.purged || isInUse {
			t.Fatalf("the share is purged without being asked, or while it is in use")
		}

		observed.Exists = false
		observed.Complete = false
	}
}

// requireTruthfulStatus fails the test if the status says that access has ended while it has not.
func requireTruthfulStatus(t *rapid.T, state State) {
	observed := state.observed

	isServed := slices.ContainsFunc(observed.connections, func(c ceph.Connection) bool { return !c.Blocked })
	hasAccess := isServed || len(observed.Users) > 0

	if hasAccess && state.accessibleCondition().Status == metav1.ConditionFalse {
		t.Fatalf("the share reports no access with %v and %v", observed.Users, observed.connections)
	}
}

func TestTheChangesAreSafeAndConvergeWhereverTheyAreInterrupted(t *testing.T) {
	const maxPasses = 20

	rapid.Check(t, func(t *rapid.T) {
		share := drawShare(t)
		consumer := drawConsumer(t)
		desired := desiredStateOf(share, consumer)
		observed := drawObservation(t)

		isActiveOwner := consumer.Spec.State == storage.Active && consumer.Spec.Tenant == ownTenant
		isEntitled := isActiveOwner && share.Spec.State == storage.Granted
		hadData := observed.Exists

		for passes := 0; ; passes++ {
			changes := desired.changesFrom(observed)
			if len(changes) == 0 {
				break
			}
			if passes == maxPasses {
				t.Fatalf("these are still to do: %v", changes)
			}

			beforeCrash := rapid.IntRange(1, len(changes)).Draw(t, "changes before a crash")
			for _, next := range changes[:beforeCrash] {
				simulate(t, desired, &observed, next)
			}

			if !isEntitled {
				requireTruthfulStatus(t, State{share: share, desired: desired, observed: observed})
			}
		}

		users := slices.Sorted(maps.Keys(observed.Users))
		hasOneOrTwoGenerations := len(users) >= 2 && len(users) <= 4

		if isEntitled && !hasOneOrTwoGenerations {
			t.Fatalf("a granted share ends with the users %v", users)
		}
		if !isEntitled && len(users) > 0 {
			t.Fatalf("a share without access ends with the users %v", users)
		}

		mustKeepData := share.Spec.State != storage.Purged
		if hadData && observed.Exists != mustKeepData {
			t.Fatalf("in the state %s, whether its data exists is %t", share.Spec.State, observed.Exists)
		}
	})
}
