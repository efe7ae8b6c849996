package webhook

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

var tenGibibytes = limit{
	clientName:     "shop",
	bytes:          10 * gibibyte,
	driversByClass: map[string]string{"disks": csi.RBDDriver, "files": csi.CephFSDriver},
	clusterIDs:     sets.New("own"),
}

func storageOf(size string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(size)}
}

// newPVC returns a claim in the namespace "team", whose UID is its name.
func newPVC(name, class, size string) corev1.PersistentVolumeClaim {
	return corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: name, UID: types.UID(name)},
		Spec: corev1.PersistentVolumeClaimSpec{
			StorageClassName: &class,
			Resources:        corev1.VolumeResourceRequirements{Requests: storageOf(size)},
		},
	}
}

// newBoundPVC is newPVC for a claim of the class "disks" that names the volume pv-a.
func newBoundPVC(name, size string) corev1.PersistentVolumeClaim {
	claim := newPVC(name, "disks", size)
	claim.Spec.VolumeName = "pv-a"

	return claim
}

// volumeSpec describes a volume that is called pv-CLAIM.
type volumeSpec struct {
	claim     string
	claimUID  types.UID
	size      string
	clusterID string
}

// oneVolume returns a list with that volume.
func oneVolume(spec volumeSpec) []corev1.PersistentVolume {
	source := &corev1.CSIPersistentVolumeSource{
		Driver:           csi.RBDDriver,
		VolumeAttributes: map[string]string{"clusterID": spec.clusterID},
	}

	return []corev1.PersistentVolume{{
		ObjectMeta: metav1.ObjectMeta{Name: "pv-" + spec.claim},
		Spec: corev1.PersistentVolumeSpec{
			Capacity:               storageOf(spec.size),
			ClaimRef:               &corev1.ObjectReference{Namespace: "team", Name: spec.claim, UID: spec.claimUID},
			PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: source},
		},
	}}
}

func TestWhatCountsAgainstAQuota(t *testing.T) {
	bound := inventory{
		claims:  []corev1.PersistentVolumeClaim{newBoundPVC("a", "6Gi")},
		volumes: oneVolume(volumeSpec{claim: "a", claimUID: "a", size: "6Gi", clusterID: "own"}),
	}
	released := inventory{volumes: oneVolume(volumeSpec{claim: "a", claimUID: "gone", size: "60Gi", clusterID: "own"})}
	restored := inventory{volumes: oneVolume(volumeSpec{claim: "a", size: "60Gi", clusterID: "own"})}

	cases := map[string]struct {
		existing    inventory
		reserved    []request
		claim       corev1.PersistentVolumeClaim
		wantRefusal string
	}{
		"all of it": {
			claim: newPVC("b", "disks", "10Gi"),
		},
		"more than all": {
			claim:       newPVC("b", "disks", "100Gi"),
			wantRefusal: "100Gi more would exceed the quota of StorageClient shop",
		},
		"more than an int64": {
			claim:       newPVC("b", "disks", "1e30"),
			wantRefusal: "would exceed",
		},
		"a claim and its volume": {
			existing: bound,
			claim:    newPVC("b", "files", "4Gi"),
		},
		"both classes together": {
			existing:    bound,
			claim:       newPVC("b", "files", "5Gi"),
			wantRefusal: "6Gi of 10Gi are taken. Delete",
		},
		"the driver's rounding": {
			existing:    bound,
			claim:       newPVC("b", "disks", "4097Mi"),
			wantRefusal: "5Gi more",
		},
		"an expansion that fits": {
			existing: bound,
			claim:    newBoundPVC("a", "10Gi"),
		},
		"an expansion beyond": {
			existing:    bound,
			claim:       newBoundPVC("a", "11Gi"),
			wantRefusal: "5Gi more",
		},
		"a released volume": {
			existing:    released,
			claim:       newPVC("a", "disks", "1Gi"),
			wantRefusal: "60Gi of 10Gi",
		},
		"a claim for that volume": {
			existing: released,
			claim:    newBoundPVC("b", "60Gi"),
		},
		"a restored volume's claim": {
			existing: restored,
			claim:    newPVC("a", "disks", "60Gi"),
		},
		"other storage": {
			existing: inventory{
				claims:  []corev1.PersistentVolumeClaim{newPVC("a", "local", "60Gi")},
				volumes: oneVolume(volumeSpec{claim: "c", claimUID: "c", size: "60Gi", clusterID: "foreign"}),
			},
			claim: newPVC("b", "disks", "10Gi"),
		},
		"an exempt namespace": {
			existing: inventory{claims: bound.claims, volumes: bound.volumes, exemptNamespaces: sets.New("team")},
			claim:    newPVC("b", "disks", "10Gi"),
		},
		"a reservation": {
			reserved:    []request{{Claim: "team/a", Bytes: 6 * gibibyte}},
			claim:       newPVC("b", "disks", "5Gi"),
			wantRefusal: "last 90 seconds",
		},
		"a new claim by the name of one that named a volume": {
			existing:    released,
			reserved:    []request{{Claim: "team/b", UID: "earlier", Volume: "pv-a", Bytes: 60 * gibibyte}},
			claim:       newPVC("b", "disks", "60Gi"),
			wantRefusal: "60Gi more",
		},
		"a reservation that has become a volume": {
			existing: bound,
			reserved: []request{{Claim: "team/a", UID: "a", Bytes: 6 * gibibyte}},
			claim:    newPVC("b", "disks", "4Gi"),
		},
	}

	for name, test := range cases {
		want := BeEmpty()
		if test.wantRefusal != "" {
			want = ContainSubstring(test.wantRefusal)
		}

		refusal := tenGibibytes.refusal(test.existing, test.reserved, tenGibibytes.requestOf(&test.claim))

		NewWithT(t).Expect(refusal).To(want, name)
	}
}

// admittedClaim is a claim that the webhook has admitted, and that the API server may store within a minute.
type admittedClaim struct {
	claim corev1.PersistentVolumeClaim
	at    time.Time
}

// clusterModel admits claims, and stores them late or never, while time passes and claims are deleted.
type clusterModel struct {
	now      time.Time
	reserved reservations
	admitted []admittedClaim
	stored   map[string]corev1.PersistentVolumeClaim
}

var claimNames = rapid.SampledFrom([]string{"a", "b", "c", "d"})

func (m *clusterModel) submit(t *rapid.T) {
	name := claimNames.Draw(t, "name")
	gibibytes := rapid.IntRange(1, 8).Draw(t, "size")
	claim := newPVC(name, "disks", fmt.Sprint(gibibytes, "Gi"))

	existing := inventory{claims: slices.Collect(maps.Values(m.stored))}
	valid := m.reserved.validAt(m.now)
	requested := tenGibibytes.requestOf(&claim)

	if tenGibibytes.refusal(existing, valid.requestsOf("shop"), requested) != "" {
		return
	}

	m.reserved = valid.with(reservation{request: requested, Client: "shop", Until: m.now.Add(reservationLifetime)})
	m.admitted = append(m.admitted, admittedClaim{claim: claim, at: m.now})
}

func (m *clusterModel) store(t *rapid.T) {
	if len(m.admitted) == 0 {
		t.Skip()
	}

	next := rapid.SampledFrom(m.admitted).Draw(t, "request")
	if m.now.Sub(next.at) <= time.Minute {
		m.stored[next.claim.Name] = next.claim
	}
}

func (m *clusterModel) deleteClaim(t *rapid.T) {
	delete(m.stored, claimNames.Draw(t, "name"))
}

func (m *clusterModel) wait(t *rapid.T) {
	seconds := rapid.IntRange(1, 100).Draw(t, "seconds")
	m.now = m.now.Add(time.Duration(seconds) * time.Second)
}

func (m *clusterModel) requireWithinQuota(t *rapid.T) {
	var total int64
	for _, claim := range m.stored {
		total += claim.Spec.Resources.Requests.Storage().Value()
	}

	if total > tenGibibytes.bytes {
		t.Fatalf("the claims have %d bytes", total)
	}
}

func TestStoredClaimsNeverExceedTheQuota(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		model := &clusterModel{stored: map[string]corev1.PersistentVolumeClaim{}}

		t.Repeat(map[string]func(*rapid.T){
			"submit": model.submit,
			"store":  model.store,
			"delete": model.deleteClaim,
			"wait":   model.wait,
			// rapid runs the action with the empty name after each of the others.
			"": model.requireWithinQuota,
		})
	})
}
