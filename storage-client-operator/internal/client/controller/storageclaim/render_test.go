package storageclaim

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/golden"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

// grantedState returns the state of a claim whose provider has granted a class with the given parameters.
func grantedState(claimType string, parameters map[string]string) State {
	parameters["csi.storage.k8s.io/provisioner-secret-name"] = "ceph-client-provisioner"
	parameters["csi.storage.k8s.io/node-stage-secret-name"] = "ceph-client-node"

	grant := &remote.Grant{
		Secrets: map[string]map[string]string{
			"ceph-client-provisioner": {"userID": "provisioner", "userKey": "one"},
			"ceph-client-node":        {"userID": "node", "userKey": "two"},
		},
		Class: &remote.Class{Parameters: parameters, Labels: map[string]string{"tier": "gold"}},
		SnapshotClass: &remote.Class{
			Parameters: map[string]string{"csi.storage.k8s.io/snapshotter-secret-name": "ceph-client-provisioner"},
		},
	}

	claim := &ocs.StorageClaim{
		ObjectMeta: metav1.ObjectMeta{Name: "shop-" + claimType},
		Spec:       ocs.StorageClaimSpec{Type: claimType},
	}

	return State{
		claim:           claim,
		namespace:       "storage",
		grant:           grant,
		driverSet:       &storage.DriverSet{},
		servesSnapshots: true,
	}
}

// A change to a class's parameters in these files replaces the class. Volumes keep the parameters, the Secret names
// and the cluster ID that they were created with.
func TestGoldenClasses(t *testing.T) {
	states := map[string]State{
		"block": grantedState(ocs.Block, map[string]string{"pool": "rbd", "radosnamespace": "place"}),
		"files": grantedState(ocs.SharedFile, map[string]string{"fsName": "cephfs", "subvolumegroupname": "place"}),
	}

	for name, state := range states {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			secrets, err := renderSecrets(state)
			g.Expect(err).NotTo(HaveOccurred())

			classes, err := renderClasses(state)
			g.Expect(err).NotTo(HaveOccurred())

			text, err := yaml.Marshal(append(secrets, classes...))
			g.Expect(err).NotTo(HaveOccurred())

			golden.Check(t, "testdata/golden/"+name+".yaml", string(text))
		})
	}
}

func TestABlockClassesMapOptionsFollowTheMonitorsPorts(t *testing.T) {
	cases := map[string]struct {
		monitor      string
		fromProvider string
		want         string
	}{
		"msgr2":                     {monitor: "192.0.2.1:3300", want: "ms_mode=prefer-crc"},
		"msgr1":                     {monitor: "192.0.2.1:6789"},
		"the provider's own choice": {monitor: "192.0.2.1:3300", fromProvider: "ms_mode=secure", want: "ms_mode=secure"},
	}

	for name, test := range cases {
		parameters := map[string]string{}
		if test.fromProvider != "" {
			parameters["mapOptions"] = test.fromProvider
		}

		setDefaultMapOptions(parameters, []string{test.monitor})

		NewWithT(t).Expect(parameters["mapOptions"]).To(Equal(test.want), name)
	}
}
