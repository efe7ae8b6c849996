package driverset

import (
	"reflect"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

func TestTheConfigKeepsEveryEntryThatIsNeededAndNoOther(t *testing.T) {
	const namespace = "storage"

	oldLocation := ocs.Location{RadosNamespace: "before"}
	newLocation := ocs.Location{RadosNamespace: "after"}

	rapid.Check(t, func(t *rapid.T) {
		var claims []ocs.StorageClaim

		current := csi.Config{}
		clusterIDsInUse := sets.New[string]()
		wantLocations := map[string]*ocs.Location{}

		for _, name := range []string{"a", "b", "c"} {
			clusterID := csi.ClusterID(name)
			claim := ocs.StorageClaim{
				ObjectMeta: metav1.ObjectMeta{Name: name},
				Spec:       ocs.StorageClaimSpec{Type: ocs.Block},
			}

			hasEntry := rapid.Bool().Draw(t, "entry")
			hasClaim := rapid.Bool().Draw(t, "claim")
			hasStatus := rapid.Bool().Draw(t, "status")
			hasVolume := rapid.Bool().Draw(t, "volume")

			if hasEntry {
				current.Add(&claim, oldLocation, namespace)
			}
			if hasStatus {
				claim.Status.Location = &newLocation
			}
			if hasClaim {
				claims = append(claims, claim)
			}
			if hasVolume {
				clusterIDsInUse.Insert(clusterID)
			}

			isNeeded := hasClaim || hasVolume

			switch {
			case hasClaim && hasStatus:
				wantLocations[clusterID] = &newLocation
			case hasEntry && isNeeded:
				wantLocations[clusterID] = &oldLocation
			default:
				wantLocations[clusterID] = nil
			}
		}

		update := func(text string) string {
			return desiredConfig(csi.ParseConfig(text), claims, namespace, clusterIDsInUse).String()
		}

		written := update(current.String())

		for clusterID, want := range wantLocations {
			if got := csi.ParseConfig(written).LocationOf(clusterID); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s leads to %v, and not to %v", clusterID, got, want)
			}
		}

		if again := update(written); again != written {
			t.Fatalf("the config changes again, from %s to %s", written, again)
		}
	})
}
