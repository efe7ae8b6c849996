package share

import (
	"testing"

	. "github.com/onsi/gomega"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

func TestUsersAreCreatedOrCorrectedAsNeeded(t *testing.T) {
	desired := desiredState{
		location: ceph.Location{Name: "share", Pool: "data", FileSystem: "files"},
		granted:  true,
		current:  userPair{provisioner: "new-provisioner", node: "new-node"},
		previous: userPair{provisioner: "old-provisioner", node: "old-node"},
	}

	provisionerCaps := ceph.CapsFor(desired.location, "metadata", ceph.Role{Provisioner: true})
	nodeCaps := ceph.CapsFor(desired.location, "metadata", ceph.Role{})
	outdatedCaps := ceph.Caps{"mon": "allow r"}

	cases := map[string]struct {
		users map[string]ceph.User
		want  []change
	}{
		"only the current users are created": {
			want: []change{
				{kind: grant, user: "new-provisioner", caps: provisionerCaps},
				{kind: grant, user: "new-node", caps: nodeCaps},
			},
		},
		"correct caps are left alone": {
			users: map[string]ceph.User{
				"new-provisioner": {Caps: provisionerCaps},
				"new-node":        {Caps: nodeCaps},
			},
		},
		"both generations are corrected": {
			users: map[string]ceph.User{
				"new-provisioner": {Caps: provisionerCaps},
				"new-node":        {Caps: outdatedCaps},
				"old-provisioner": {Caps: outdatedCaps},
			},
			want: []change{
				{kind: setCaps, user: "new-node", caps: nodeCaps},
				{kind: setCaps, user: "old-provisioner", caps: provisionerCaps},
			},
		},
	}

	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			inspection := ceph.Inspection{Exists: true, Complete: true, MetadataPool: "metadata", Users: test.users}

			changes := desired.changesFrom(observation{Inspection: inspection})

			NewWithT(t).Expect(changes).To(Equal(test.want))
		})
	}
}

func TestAnUpdateMakesNoRequestWhenNothingHasToChange(t *testing.T) {
	g := NewWithT(t)
	withoutUsers := State{
		share:    &storage.StorageShare{Spec: storage.StorageShareSpec{State: storage.Revoked}},
		observed: observation{Inspection: ceph.Inspection{Users: map[string]ceph.User{}}},
	}

	// There is neither a cluster nor a pass, so any request would panic.
	result, err := (&operator{}).updateCeph(t.Context(), nil, withoutUsers)

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(result.Done()).To(BeTrue())
}

func TestCephIsInspectedAgainEvenWhenNothingSeemsToBeLeft(t *testing.T) {
	withoutUsers := State{observed: observation{Inspection: ceph.Inspection{Users: map[string]ceph.User{}}}}

	decision := (&operator{}).guardedChanges().Decide(withoutUsers)

	NewWithT(t).Expect(decision.Step).NotTo(BeNil())
}

func TestAFreshInspectionThatFailsIsReportedAtOnce(t *testing.T) {
	g := NewWithT(t)
	guarded := (&operator{}).guardedChanges()
	fresh := State{
		share:    &storage.StorageShare{Spec: storage.StorageShareSpec{State: storage.Revoked}},
		observed: observation{inspectionError: "no answer"},
	}

	decision := guarded.Decide(fresh)
	g.Expect(decision.Step).NotTo(BeNil())

	result, err := guarded.Act(t.Context(), nil, fresh, decision)

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(result.Reason).To(Equal("CephFailed"))
}

func TestANewConnectionDoesNotDelayARevocation(t *testing.T) {
	earlier := []change{{kind: revoke, user: "node"}}
	fresh := []change{{kind: disconnect, connections: openConnection("node")}, {kind: revoke, user: "node"}}

	guarded := (&operator{}).guardedChanges()

	NewWithT(t).Expect(guarded.Same(earlier, fresh)).To(BeTrue())
}
