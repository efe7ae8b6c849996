package nodegroup

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
)

func TestWhatAnEditLeavesBehind(t *testing.T) {
	onClaim := DataLocation{Dir: "/d/a", Claim: "data", MountedAt: "/d"}
	onEmptyDir := DataLocation{Dir: "/d/a"}

	tests := map[string]struct {
		before       DataLocation
		after        []DataLocation
		isLeftBehind bool
	}{
		"another disk": {
			before: onClaim,
			after:  []DataLocation{{Dir: "/e", Claim: "more", MountedAt: "/e"}, onClaim},
		},
		"a claim for emptyDir": {
			before: onEmptyDir,
			after:  []DataLocation{onClaim},
		},
		"a subdirectory": {
			before:       onClaim,
			after:        []DataLocation{{Dir: "/d/a/new", Claim: "data", MountedAt: "/d"}},
			isLeftBehind: true,
		},
		"another mount": {
			before:       onClaim,
			after:        []DataLocation{{Dir: "/d/a", Claim: "data", MountedAt: "/d/a"}},
			isLeftBehind: true,
		},
		"another claim": {
			before:       onClaim,
			after:        []DataLocation{{Dir: "/d/a", Claim: "other", MountedAt: "/d"}},
			isLeftBehind: true,
		},
		"no claim": {
			before:       onClaim,
			after:        []DataLocation{onEmptyDir},
			isLeftBehind: true,
		},
		"another emptyDir": {
			before:       onEmptyDir,
			after:        []DataLocation{{Dir: "/e"}},
			isLeftBehind: true,
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			leftBehind := LeftBehind([]DataLocation{test.before}, test.after)

			NewWithT(t).Expect(slices.Contains(leftBehind, test.before)).To(Equal(test.isLeftBehind))
		})
	}
}

func TestACustomConfFileDecidesWhereTheDataIs(t *testing.T) {
	g := NewWithT(t)

	group := Group{Role: doris.BE}
	file := conf.File{"storage_root_path": "/a", "group_commit_wal_path": "/wal"}
	customFile := conf.File{"storage_root_path": "/b"}

	g.Expect(group.Configure(doris.Classic, file, customFile)).To(Succeed())

	g.Expect(group.Settings.DataDirs).To(HaveExactElements("/b", "/wal"))
}

// The disruption budget looks at the volumes in the spec, and the rollout at the mounts of the pods. They must agree.
func TestAPodHasItsDataOnClaimsExactlyWhereItsGroupDoes(t *testing.T) {
	anyDir := rapid.SampledFrom([]string{"/d", "/d/a", "/d/a/b", "/data", "/e"})
	anyDirs := rapid.SliceOfDistinct(anyDir, rapid.ID)
	anyVolume := rapid.SampledFrom([]Volume{{}, {Claim: &Claim{}}, {SharedClaim: "shared"}})

	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)

		group := Group{Role: doris.BE}
		group.Settings.DataDirs = anyDirs.Draw(t, "data")

		for _, dir := range anyDirs.Draw(t, "mounts") {
			volume := anyVolume.Draw(t, dir)
			volume.Name = dir
			volume.Dir = dir
			group.Volumes = append(group.Volumes, volume)
		}

		pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{}}}}
		Cluster{}.addVolumes(group, &pod.Spec)

		g.Expect(group.EphemeralDirs(pod)).To(ConsistOf(Live{}.EphemeralDirsOfNewPods(group)))

		// The order of the directories does not matter.
		locations := Live{}.DataLocations(group)
		reversed := slices.Clone(locations)
		slices.Reverse(reversed)

		g.Expect(LeftBehind(locations, reversed)).To(BeEmpty())
	})
}
