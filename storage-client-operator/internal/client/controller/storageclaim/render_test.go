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

// grantedState is that of a claim whose provider has offered a class with the given parameters.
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

	return State{claim: claim, namespace: "storage", grant: grant, drivers: &storage.DriverSet{}, servesSnapshots: true}
}

// A change to a class's parameters in these files replaces the class. Volumes keep the parameters,
// the Secret names and the cluster ID that they were made with.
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

func TestABlockClassIsToldTheProtocolOfTheMonitorsPorts(t *testing.T) {
	for name, test := range map[string]struct{ monitor, offered, want string }{
		"the newer protocol":        {monitor: "192.0.2.1:3300", want: "ms_mode=prefer-crc"},
		"the older protocol":        {monitor: "192.0.2.1:6789"},
		"the provider's own choice": {monitor: "192.0.2.1:3300", offered: "ms_mode=secure", want: "ms_mode=secure"},
	} {
		parameters := map[string]string{}
		if test.offered != "" {
			parameters["mapOptions"] = test.offered
		}

		defaultMapOptions(parameters, []string{test.monitor})
		NewWithT(t).Expect(parameters["mapOptions"]).To(Equal(test.want), name)
	}
}
