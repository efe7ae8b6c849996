package hosted

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

func TestALossStallsUnlessTheClusterCanComeBackWhole(t *testing.T) {
	for name, test := range map[string]struct {
		existing existing
		hasStore bool
		isNew    bool
		uid      string
		reason   string
	}{
		"a new cluster": {isNew: true},
		"nothing is lost": {
			existing: existing{namespace: true, keys: true, etcd: true},
			uid:      "first",
		},
		"a namespace that is half restored": {
			existing: existing{namespace: true, keys: true},
			reason:   "ClusterLost",
		},
		"no namespace and no backup": {
			existing: existing{keys: true},
			reason:   "ClusterLost",
		},
		"a namespace that is going": {
			existing: existing{namespace: true, namespaceIsTerminating: true, keys: true},
			reason:   "ClusterLost",
		},
		"the same, with a backup": {
			existing: existing{namespace: true, namespaceIsTerminating: true, keys: true},
			hasStore: true,
			reason:   "NamespaceDeleting",
		},
		"a backup and the keys": {
			existing: existing{keys: true},
			hasStore: true,
		},
		"a backup without the keys": {hasStore: true, reason: "KeysLost"},
		"the data without the keys": {
			existing: existing{namespace: true, etcd: true},
			reason:   "KeysLost",
		},
		"an etcd that has started empty": {
			existing: existing{namespace: true, keys: true},
			hasStore: true,
			uid:      "second",
			reason:   "DataLost",
		},
	} {
		t.Run(name, func(t *testing.T) {
			state := State{existing: test.existing, survey: &addons.Survey{UID: test.uid}}
			state.Stages.ControlPlane.Settings = &config.Settings{}

			if !test.isNew {
				state.Stages.Ran = "v1.34.3"
				state.Stages.Identity = rollout.Identity{UID: "first"}
			}

			if test.hasStore {
				state.settings.Etcd = foreignkind.Fields{"backup": foreignkind.Fields{"store": foreignkind.Fields{}}}
			}

			NewWithT(t).Expect(state.Loss().Reason).To(Equal(test.reason))
		})
	}
}
