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
	onClaim := Place{Dir: "/d/a", Claim: "data", MountedAt: "/d"}
	onEmptyDir := Place{Dir: "/d/a"}

	for name, test := range map[string]struct {
		before Place
		after  []Place
		left   bool
	}{
		"another disk":         {onClaim, []Place{{Dir: "/e", Claim: "more", MountedAt: "/e"}, onClaim}, false},
		"a claim for emptyDir": {onEmptyDir, []Place{onClaim}, false},
		"a subdirectory":       {onClaim, []Place{{Dir: "/d/a/new", Claim: "data", MountedAt: "/d"}}, true},
		"another mount":        {onClaim, []Place{{Dir: "/d/a", Claim: "data", MountedAt: "/d/a"}}, true},
		"another claim":        {onClaim, []Place{{Dir: "/d/a", Claim: "other", MountedAt: "/d"}}, true},
		"no claim":             {onClaim, []Place{onEmptyDir}, true},
		"another emptyDir":     {onEmptyDir, []Place{{Dir: "/e"}}, true},
	} {
		left := slices.Contains(LeftBehind([]Place{test.before}, test.after), test.before)
		NewWithT(t).Expect(left).To(Equal(test.left), name)
	}
}

func TestACustomConfFileDecidesWhereTheDataIs(t *testing.T) {
	g := NewWithT(t)

	group := Group{Role: doris.BE}
	file := conf.File{"storage_root_path": "/a", "group_commit_wal_path": "/wal"}

	g.Expect(group.Configure(doris.Classic, file, conf.File{"storage_root_path": "/b"})).To(Succeed())
	g.Expect(group.Settings.DataDirs).To(HaveExactElements("/b", "/wal"))
}

// The budget goes by the volumes of the spec and the rollout by the mounts of the pods, so the two have to agree.
func TestAPodHasItsDataOnClaimsExactlyWhereItsGroupDoes(t *testing.T) {
	dirs := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"/d", "/d/a", "/d/a/b", "/data", "/e"}), rapid.ID)

	rapid.Check(t, func(t *rapid.T) {
		group := Group{Role: doris.BE, Settings: Settings{DataDirs: dirs.Draw(t, "data")}}

		for _, dir := range dirs.Draw(t, "mounts") {
			volume := rapid.SampledFrom([]Volume{{}, {Claim: &Claim{}}, {SharedClaim: "shared"}}).Draw(t, dir)
			volume.Name = dir
			volume.Dir = dir
			group.Volumes = append(group.Volumes, volume)
		}

		pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{}}}}
		Cluster{}.mountAll(group, &pod.Spec)

		places := Live{}.Places(group)
		reordered := slices.Clone(places)
		slices.Reverse(reordered)

		g := NewWithT(t)
		g.Expect(group.UnclaimedDirs(pod)).To(ConsistOf(Live{}.UnclaimedDirsOfNewPods(group)))
		g.Expect(LeftBehind(places, reordered)).To(BeEmpty())
	})
}
