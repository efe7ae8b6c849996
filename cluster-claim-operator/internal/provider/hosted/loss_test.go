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
		remains remains
		store   bool
		isNew   bool
		uid     string
		reason  string
	}{
		"a new cluster":                     {isNew: true},
		"nothing is lost":                   {remains: remains{home: true, keys: true, etcd: true}, uid: "first"},
		"a namespace that is half restored": {remains: remains{home: true, keys: true}, reason: "ClusterLost"},
		"no namespace and no backup":        {remains: remains{keys: true}, reason: "ClusterLost"},
		"a namespace that is going": {
			remains: remains{home: true, homeGoing: true, keys: true},
			reason:  "ClusterLost",
		},
		"the same, with a backup": {
			remains: remains{home: true, homeGoing: true, keys: true},
			store:   true,
			reason:  "NamespaceDeleting",
		},
		"a backup and the keys":     {remains: remains{keys: true}, store: true},
		"a backup without the keys": {store: true, reason: "KeysLost"},
		"the data without the keys": {remains: remains{home: true, etcd: true}, reason: "KeysLost"},
		"an etcd that has started empty": {
			remains: remains{home: true, keys: true},
			store:   true,
			uid:     "second",
			reason:  "DataLost",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := State{remains: test.remains, survey: &addons.Survey{UID: test.uid}}
			s.Stages.ControlPlane.Settings = &config.Settings{}

			if !test.isNew {
				s.Stages.Ran = "v1.34.3"
				s.Stages.Identity = rollout.Identity{UID: "first"}
			}

			if test.store {
				s.settings.Etcd = foreignkind.Fields{"backup": foreignkind.Fields{"store": foreignkind.Fields{}}}
			}

			NewWithT(t).Expect(s.Loss().Reason).To(Equal(test.reason))
		})
	}
}
