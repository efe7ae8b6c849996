package share

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

func TestKeysAreCreatedOrCorrectedAsCephNeeds(t *testing.T) {
	granted := wish{
		place:    ceph.Location{Name: "share", Pool: "data", FileSystem: "files"},
		granted:  true,
		current:  [2]string{"new-provisioner", "new-node"},
		previous: [2]string{"old-provisioner", "old-node"},
	}

	provisioner := ceph.CapsFor(granted.place, "metadata", ceph.Role{Provisioner: true})
	node := ceph.CapsFor(granted.place, "metadata", ceph.Role{})
	outdated := ceph.User{Caps: ceph.Caps{"mon": "allow r"}}

	cases := map[string]struct {
		users map[string]ceph.User
		want  []change
	}{
		"only the current users are created": {
			want: []change{
				{verb: grant, user: "new-provisioner", caps: provisioner},
				{verb: grant, user: "new-node", caps: node},
			},
		},
		"right caps are left alone": {
			users: map[string]ceph.User{"new-provisioner": {Caps: provisioner}, "new-node": {Caps: node}},
		},
		"both generations are corrected": {
			users: map[string]ceph.User{
				"new-provisioner": {Caps: provisioner},
				"new-node":        outdated,
				"old-provisioner": outdated,
			},
			want: []change{
				{verb: setCaps, user: "new-node", caps: node},
				{verb: setCaps, user: "old-provisioner", caps: provisioner},
			},
		},
	}

	for name, each := range cases {
		t.Run(name, func(t *testing.T) {
			found := ceph.Inspection{Exists: true, Complete: true, MetadataPool: "metadata", Users: each.users}
			NewWithT(t).Expect(granted.changes(sight{Inspection: found})).To(Equal(each.want))
		})
	}
}
