package webhook

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

const gibibyte = 1 << 30

var tenGibibytes = limit{
	client:     "shop",
	bytes:      10 * gibibyte,
	drivers:    map[string]string{"disks": csi.RBDDriver, "files": csi.CephFSDriver},
	clusterIDs: sets.New("own"),
}

func sized(size string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(size)}
}

func claimOf(name, class, size, volume string) corev1.PersistentVolumeClaim {
	return corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: name, UID: types.UID(name)},
		Spec: corev1.PersistentVolumeClaimSpec{
			StorageClassName: &class,
			VolumeName:       volume,
			Resources:        corev1.VolumeResourceRequirements{Requests: sized(size)},
		},
	}
}

// volumeOf is called pv-CLAIM.
func volumeOf(claim, uid, size, clusterID string) corev1.PersistentVolume {
	source := &corev1.CSIPersistentVolumeSource{
		Driver:           csi.RBDDriver,
		VolumeAttributes: map[string]string{"clusterID": clusterID},
	}

	return corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: "pv-" + claim},
		Spec: corev1.PersistentVolumeSpec{
			Capacity:               sized(size),
			ClaimRef:               &corev1.ObjectReference{Namespace: "team", Name: claim, UID: types.UID(uid)},
			PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: source},
		},
	}
}

func TestWhatCountsAgainstAQuota(t *testing.T) {
	type (
		claims  = []corev1.PersistentVolumeClaim
		volumes = []corev1.PersistentVolume
	)

	bound := inventory{
		claims:  claims{claimOf("a", "disks", "6Gi", "pv-a")},
		volumes: volumes{volumeOf("a", "a", "6Gi", "own")},
	}

	released := inventory{volumes: volumes{volumeOf("a", "gone", "60Gi", "own")}}

	cases := map[string]struct {
		has      inventory
		reserved []request
		wanted   corev1.PersistentVolumeClaim
		refusal  string
	}{
		"all of it": {wanted: claimOf("b", "disks", "10Gi", "")},
		"more than all": {
			wanted:  claimOf("b", "disks", "100Gi", ""),
			refusal: "100Gi more would exceed the quota of StorageClient shop",
		},
		"more than an int64":     {wanted: claimOf("b", "disks", "1e30", ""), refusal: "would exceed"},
		"a claim and its volume": {has: bound, wanted: claimOf("b", "files", "4Gi", "")},
		"both classes together": {
			has:     bound,
			wanted:  claimOf("b", "files", "5Gi", ""),
			refusal: "6Gi of 10Gi are taken. Delete",
		},
		"the driver's rounding":   {has: bound, wanted: claimOf("b", "disks", "4097Mi", ""), refusal: "5Gi more"},
		"an expansion that fits":  {has: bound, wanted: claimOf("a", "disks", "10Gi", "pv-a")},
		"an expansion beyond":     {has: bound, wanted: claimOf("a", "disks", "11Gi", "pv-a"), refusal: "5Gi more"},
		"a released volume":       {has: released, wanted: claimOf("a", "disks", "1Gi", ""), refusal: "60Gi of 10Gi"},
		"a claim for that volume": {has: released, wanted: claimOf("b", "disks", "60Gi", "pv-a")},
		"a restored volume's claim": {
			has:    inventory{volumes: volumes{volumeOf("a", "", "60Gi", "own")}},
			wanted: claimOf("a", "disks", "60Gi", ""),
		},
		"other storage": {
			has: inventory{
				claims:  claims{claimOf("a", "local", "60Gi", "")},
				volumes: volumes{volumeOf("c", "c", "60Gi", "foreign")},
			},
			wanted: claimOf("b", "disks", "10Gi", ""),
		},
		"an exempt namespace": {
			has:    inventory{claims: bound.claims, volumes: bound.volumes, exempt: sets.New("team")},
			wanted: claimOf("b", "disks", "10Gi", ""),
		},
		"a reservation": {
			reserved: []request{{Claim: "team/a", Bytes: 6 * gibibyte}},
			wanted:   claimOf("b", "disks", "5Gi", ""),
			refusal:  "last 90 seconds",
		},
		"a new claim by the name of one that named a volume": {
			has:      released,
			reserved: []request{{Claim: "team/b", UID: "earlier", Volume: "pv-a", Bytes: 60 * gibibyte}},
			wanted:   claimOf("b", "disks", "60Gi", ""),
			refusal:  "60Gi more",
		},
		"a reservation that has become a volume": {
			has:      bound,
			reserved: []request{{Claim: "team/a", UID: "a", Bytes: 6 * gibibyte}},
			wanted:   claimOf("b", "disks", "4Gi", ""),
		},
	}

	for name, each := range cases {
		want := BeEmpty()
		if each.refusal != "" {
			want = ContainSubstring(each.refusal)
		}

		wanted, _ := tenGibibytes.requestOf(&each.wanted)
		NewWithT(t).Expect(tenGibibytes.refusal(each.has, each.reserved, wanted)).To(want, name)
	}
}

func TestAClassCountsIfItLeadsToTheClientsStorage(t *testing.T) {
	owner := &ocs.StorageClient{ObjectMeta: metav1.ObjectMeta{Name: "shop"}}
	owner.Status.Quota = new(resource.MustParse("1Gi"))

	claim := func(name, client string) ocs.StorageClaim {
		return ocs.StorageClaim{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       ocs.StorageClaimSpec{Type: ocs.Block, StorageClient: client},
		}
	}

	class := func(name, provisioner, claim string) storagev1.StorageClass {
		parameters := map[string]string{"clusterID": csi.Hash(claim)}
		return storagev1.StorageClass{
			ObjectMeta:  metav1.ObjectMeta{Name: name},
			Provisioner: provisioner,
			Parameters:  parameters,
		}
	}

	found := limitOf(owner,
		[]ocs.StorageClaim{claim("coming", "shop"), claim("taken", "shop"), claim("theirs", "other")},
		[]storagev1.StorageClass{
			class("copy", csi.RBDDriver, "coming"),
			class("taken", "other.test", "taken"),
			class("theirs", csi.RBDDriver, "theirs"),
		})

	NewWithT(t).Expect(found.drivers).To(Equal(map[string]string{"coming": csi.RBDDriver, "copy": csi.RBDDriver}))
}

// Requests are admitted, and then stored late or never, while time passes and claims are deleted.
func TestStoredClaimsNeverExceedTheQuota(t *testing.T) {
	type admitted struct {
		claim corev1.PersistentVolumeClaim
		at    time.Time
	}

	rapid.Check(t, func(t *rapid.T) {
		var now time.Time
		var entries ledger
		var underWay []admitted
		stored := map[string]corev1.PersistentVolumeClaim{}
		names := rapid.SampledFrom([]string{"a", "b", "c", "d"})

		t.Repeat(map[string]func(*rapid.T){
			"ask": func(t *rapid.T) {
				var has inventory
				for _, claim := range stored {
					has.claims = append(has.claims, claim)
				}

				claim := claimOf(names.Draw(t, "name"), "disks", fmt.Sprint(rapid.IntRange(1, 8).Draw(t, "size"), "Gi"), "")
				wanted, _ := tenGibibytes.requestOf(&claim)
				if tenGibibytes.refusal(has, entries.validAt(now).of("shop"), wanted) == "" {
					entries = entries.validAt(now).with(reservation{wanted, "shop", now.Add(reservedFor)})
					underWay = append(underWay, admitted{claim, now})
				}
			},
			"store": func(t *rapid.T) {
				if len(underWay) == 0 {
					t.Skip()
				}

				if next := rapid.SampledFrom(underWay).Draw(t, "request"); now.Sub(next.at) <= time.Minute {
					stored[next.claim.Name] = next.claim
				}
			},
			"delete": func(t *rapid.T) { delete(stored, names.Draw(t, "name")) },
			"wait": func(t *rapid.T) {
				now = now.Add(time.Duration(rapid.IntRange(1, 100).Draw(t, "seconds")) * time.Second)
			},
			"": func(t *rapid.T) {
				var total int64
				for _, claim := range stored {
					total += claim.Spec.Resources.Requests.Storage().Value()
				}

				if total > tenGibibytes.bytes {
					t.Fatalf("the claims have %d bytes", total)
				}
			},
		})
	})
}
