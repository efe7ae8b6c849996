package driverset

import (
	"context"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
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

// configReader is an API server with the drivers' ConfigMap, one volume, and no claims or snapshots.
type configReader struct {
	configMap *corev1.ConfigMap
	volume    corev1.PersistentVolume
}

func (r configReader) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	r.configMap.DeepCopyInto(into.(*corev1.ConfigMap))

	return nil
}

func (r configReader) List(_ context.Context, into client.ObjectList, _ ...client.ListOption) error {
	if volumes, isVolumeList := into.(*corev1.PersistentVolumeList); isVolumeList {
		volumes.Items = []corev1.PersistentVolume{r.volume}
	}

	return nil
}

func TestAnEntryThatOnlyAVolumeNeedsCausesNoWriteAndNoWait(t *testing.T) {
	deletedClaim := &ocs.StorageClaim{ObjectMeta: metav1.ObjectMeta{Name: "deleted"}}

	config := csi.Config{}
	config.Add(deletedClaim, ocs.Location{SubvolumeGroup: "group"}, "storage")
	configMap := &corev1.ConfigMap{Data: map[string]string{csi.ConfigKey: config.String()}}

	var volume corev1.PersistentVolume
	volume.Spec.CSI = &corev1.CSIPersistentVolumeSource{
		Driver:           csi.CephFSDriver,
		VolumeAttributes: map[string]string{csi.ClusterIDParameter: csi.ClusterID(deletedClaim.Name)},
	}

	// The pass has no Client, so a write would panic.
	pass := &component.Pass{Live: configReader{configMap: configMap, volume: volume}}
	state := State{set: &storage.DriverSet{}, csiConfig: configMap}

	result, err := updateCSIConfig(t.Context(), pass, state)
	if err != nil {
		t.Fatal(err)
	}

	if !result.Done() {
		t.Errorf("the step is not done: %s", result.Message)
	}
}
