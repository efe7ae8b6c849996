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

var ticketIDs = rapid.SampledFrom([]string{"first", "second"})

func drawResources(t *rapid.T) (*storage.StorageShare, *storage.StorageConsumer) {
	share := &storage.StorageShare{
		ObjectMeta: metav1.ObjectMeta{Name: "share"},
		Spec: storage.StorageShareSpec{
			Tenant:        "own",
			Pool:          "pool",
			FileSystem:    rapid.SampledFrom([]string{"", "files"}).Draw(t, "file system"),
			State:         rapid.SampledFrom([]storage.ShareState{storage.Granted, storage.Revoked, storage.Purged}).Draw(t, "share"),
			KeyGeneration: rapid.Int32Range(0, 3).Draw(t, "generation"),
		},
	}

	consumer := &storage.StorageConsumer{Spec: storage.StorageConsumerSpec{
		Tenant:   rapid.SampledFrom([]string{"own", "another"}).Draw(t, "tenant"),
		State:    rapid.SampledFrom([]storage.ConsumerState{storage.Active, storage.Invited, storage.Offboarded}).Draw(t, "consumer"),
		TicketID: ticketIDs.Draw(t, "ticket"),
		Networks: rapid.SampledFrom([][]string{nil, {"192.0.2.0/24"}}).Draw(t, "networks"),
	}}

	return share, consumer
}

// drawSight has keys of any ticket and generation, with outdated caps. A connection's key may be gone.
func drawSight(t *rapid.T) sight {
	users := rapid.Custom(func(t *rapid.T) string {
		provisioner, node := UserNames("share", ticketIDs.Draw(t, "ticket"), rapid.Int32Range(0, 3).Draw(t, "generation"))
		return rapid.SampledFrom([]string{provisioner, node}).Draw(t, "user")
	})

	exists := rapid.Bool().Draw(t, "exists")
	seen := sight{Inspection: ceph.Inspection{Exists: exists, Complete: exists, Users: map[string]ceph.User{}}}
	for _, user := range rapid.SliceOfN(users, 0, 6).Draw(t, "keys") {
		seen.Users[user] = ceph.User{Key: "key of " + user}
	}

	for nonce, user := range rapid.SliceOfN(users, 0, 6).Draw(t, "connections") {
		seen.connections = append(seen.connections, ceph.Connection{
			Address: fmt.Sprint("192.0.2.7:0/", nonce),
			User:    user,
		})
	}

	return seen
}

// play makes a change as Ceph would, and fails if it could lose data or access, or give access away.
func play(t *rapid.T, w wish, seen *sight, next change) {
	ending, _ := w.trespassers(seen.connections)

	switch next.verb {
	case disconnect:
		for _, connection := range next.connections {
			if w.allows(connection.User) || connection.Address == "192.0.2.7:0/0" {
				t.Fatalf("%v must not be blocklisted", connection)
			}

			seen.connections[slices.Index(seen.connections, connection)].Blocked = true
		}
	case revoke:
		if w.allows(next.user) || len(ending) > 0 {
			t.Fatalf("%s is revoked while it is allowed, or before %v have ended", next.user, ending)
		}

		delete(seen.Users, next.user)
	case prepare:
		seen.Exists = true
		seen.Complete = true
		seen.Limit = w.limit
	case grant, setCaps:
		existing, exists := seen.Users[next.user]
		if !w.allows(next.user) || !seen.Complete || exists != (next.verb == setCaps) {
			t.Fatalf("%s must not get %s now", next.user, next.verb)
		}

		seen.Users[next.user] = ceph.User{Key: existing.Key, Caps: next.caps}
	case purge:
		if !w.purged || len(seen.Users) > 0 || len(ending) > 0 {
			t.Fatalf("it is purged unasked, or while it is in use")
		}

		seen.Exists = false
		seen.Complete = false
	}
}

func TestTheChangesAreSafeAndConvergeWhereverTheyAreInterrupted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		share, consumer := drawResources(t)
		w := wishOf(share, consumer)
		seen := drawSight(t)

		entitled := share.Spec.State == storage.Granted && consumer.Spec.State == storage.Active && consumer.Spec.Tenant == "own"
		hadData := seen.Exists

		for passes := 0; len(w.changes(seen)) > 0; passes++ {
			if passes == 20 {
				t.Fatalf("these are still to do: %v", w.changes(seen))
			}

			changes := w.changes(seen)
			for _, next := range changes[:rapid.IntRange(1, len(changes)).Draw(t, "changes before a crash")] {
				play(t, w, &seen, next)
			}

			served := slices.ContainsFunc(seen.connections, func(c ceph.Connection) bool { return !c.Blocked })
			access := State{share: share, wish: w, sight: seen}.accessible()
			if !entitled && access.Status == metav1.ConditionFalse && (served || len(seen.Users) > 0) {
				t.Fatalf("it reports no access with %v and %v", seen.Users, seen.connections)
			}
		}

		keys := slices.Sorted(maps.Keys(seen.Users))
		if entitled != (len(keys) >= 2) || !entitled && len(keys) > 0 || len(keys) > 4 {
			t.Fatalf("it ends with the keys %v", keys)
		}

		if hadData && seen.Exists == (share.Spec.State == storage.Purged) {
			t.Fatalf("in the state %s, whether its data exists is %t", share.Spec.State, seen.Exists)
		}
	})
}
