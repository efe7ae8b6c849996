package etcd

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// heldImageAnnotation is on a StatefulSet that keeps an older image of etcd than its copy of the accepted spec has.
// Its value is that older image.
const heldImageAnnotation = "etcd.quartet.dev/held-image"

// checkVersionChange refuses an unsafe upgrade or downgrade at the edit. Once the image was in the StatefulSet, any
// eviction would start it.
func checkVersionChange(state State, next acceptedSpec) field.ErrorList {
	if state.Accepted == nil || state.Accepted.Images.Etcd == next.Images.Etcd {
		return nil
	}

	at := etcdPath.Child("image")
	wanted := images.Version(next.Images.Etcd)

	if err := quorum.CheckUpgrade(state.runningVersion(), wanted); err != nil {
		return field.ErrorList{invalid.Field(at, "%v", err)}
	}

	if state.Intent.Move != nil && state.isMinorUpgradeTo(wanted) {
		return field.ErrorList{invalid.Field(at,
			"keep to 3.%d until the members of spec.etcd.bootstrapWithExistingCluster have been removed",
			state.runningVersion().Minor)}
	}

	return nil
}

// runningVersion comes from the status, so it is known while the members are down. It is zero until they have served.
func (s State) runningVersion() member.Version {
	return member.ParseVersion(s.Etcd.Status.Version)
}

func (s State) isMinorUpgradeTo(wanted member.Version) bool {
	running := s.runningVersion()

	return running.Minor != 0 && wanted.Minor > running.Minor
}

// etcdRelease describes the accepted image of etcd. Its ID names the snapshot that must be taken before an upgrade
// to it, and is empty if the user has waived that snapshot.
func (s State) etcdRelease() quorum.Release {
	if s.Accepted == nil {
		return quorum.Release{}
	}

	image := s.Accepted.Images.Etcd

	release := quorum.Release{
		Image:   image,
		Version: images.Version(image),
		Held:    image != s.Desired.Images.Etcd,
	}

	if !metav1.HasAnnotation(s.Etcd.ObjectMeta, v1alpha1.SkipSnapshotAnnotation) {
		release.ID = fmt.Sprintf("upgrade-%.8s-%d", s.Etcd.UID, s.Etcd.Generation)
	}

	return release
}

// holdUpgradeUntilSnapshot leaves the old image in the StatefulSet until the snapshot before an upgrade has been
// taken. Otherwise an eviction, or the end of a hibernation, would upgrade a member without it.
func (s *State) holdUpgradeUntilSnapshot() {
	set := s.Workload.StatefulSet
	if s.isPreview() || set == nil {
		return
	}

	release := s.Cluster.Release
	if release.ID == "" || s.Intent.Snapshotted == release.ID {
		return
	}

	oldImage := renderedEtcdImage(set.Spec.Template.ObjectMeta, &set.Spec.Template.Spec)
	if oldImage == "" || oldImage == release.Image {
		return
	}

	if s.isMinorUpgradeTo(release.Version) || s.Cluster.AwaitsSnapshot() {
		s.Desired.Images.Etcd = oldImage
		s.Cluster.Release = s.etcdRelease()
	}
}

// heldImage returns the old image that the StatefulSet has to keep, or "" if no upgrade is held.
func (s State) heldImage() string {
	if !s.Cluster.Release.Held {
		return ""
	}

	return s.Desired.Images.Etcd
}
