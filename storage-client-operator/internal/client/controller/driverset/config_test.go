package driverset

import (
	"reflect"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

func TestTheConfigKeepsEveryEntryThatIsNeededAndNoOther(t *testing.T) {
	before := ocs.Location{RadosNamespace: "before"}
	after := ocs.Location{RadosNamespace: "after"}

	rapid.Check(t, func(t *rapid.T) {
		present := csi.Config{}
		users := map[string][]string{}
		want := map[string]*ocs.Location{}
		var claims []ocs.StorageClaim

		for _, name := range []string{"a", "b", "c"} {
			id := csi.Hash(name)

			claim := ocs.StorageClaim{
				ObjectMeta: metav1.ObjectMeta{Name: name},
				Spec:       ocs.StorageClaimSpec{Type: ocs.Block},
			}

			hasEntry := rapid.Bool().Draw(t, "entry")
			hasClaim := rapid.Bool().Draw(t, "claim")
			hasVolume := rapid.Bool().Draw(t, "volume")

			want[id] = nil

			if hasEntry {
				present.Add(&claim, before, "storage")
			}

			if hasVolume {
				users[id] = []string{"a volume"}
			}

			if hasEntry && (hasClaim || hasVolume) {
				want[id] = &before
			}

			if hasClaim && rapid.Bool().Draw(t, "status") {
				claim.Status.Location = &after
				want[id] = &after
			}

			if hasClaim {
				claims = append(claims, claim)
			}
		}

		written := nextConfig(csi.ParseConfig(present.String()), claims, "storage", users).String()
		for id, location := range want {
			if got := csi.ParseConfig(written).LocationOf(id); !reflect.DeepEqual(got, location) {
				t.Fatalf("%s leads to %v, and not to %v", id, got, location)
			}
		}

		again := nextConfig(csi.ParseConfig(written), claims, "storage", users).String()
		if again != written {
			t.Fatalf("it changes again, from %s to %s", written, again)
		}
	})
}
