package etcd

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

// heldAnnotation is on a StatefulSet for as long as it lags behind its copy of the accepted spec, with the image to hold.
const heldAnnotation = "etcd.quartet.dev/held-image"

// checkVersion refuses the edit itself: once it is in the StatefulSet, any eviction would act on it.
func checkVersion(s State, next acceptedSpec) field.ErrorList {
	if s.Accepted == nil || s.Accepted.Images.Etcd == next.Images.Etcd {
		return nil
	}

	at := etcdPath.Child("image")
	running := member.ParseVersion(s.Etcd.Status.Version)
	wanted := images.Version(next.Images.Etcd)
	if err := quorum.CheckUpgrade(running, wanted); err != nil {
		return field.ErrorList{problem(at, "%v", err)}
	}

	if s.Intent.Move != nil && running.Minor != 0 && wanted.Minor > running.Minor {
		return field.ErrorList{problem(at,
			"keep to 3.%d until the members of spec.etcd.bootstrapWithExistingCluster have been removed",
			running.Minor)}
	}

	return nil
}

// imageToHold is the one to leave in the StatefulSet until an upgrade's snapshot has been taken, if any. An
// eviction or a waking would otherwise upgrade a member without it.
func (s State) imageToHold() string {
	set := s.Workload.StatefulSet
	release := s.Cluster.Release
	if s.Mode != component.Reconciling || set == nil || release.ID == "" || s.Intent.Snapshotted == release.ID {
		return ""
	}

	present := etcdImageOf(set.Spec.Template.ObjectMeta, &set.Spec.Template.Spec)
	running := member.ParseVersion(s.Etcd.Status.Version)
	if present != release.Image && (running.Minor != 0 && release.Version.Minor > running.Minor || s.Cluster.AwaitsSnapshot()) {
		return present
	}

	return ""
}

// heldImage is empty unless the StatefulSet has to keep another image than the accepted one.
func (s State) heldImage() string {
	if !s.Cluster.Release.Held {
		return ""
	}

	return s.Design.Images.Etcd
}

func (s State) release() quorum.Release {
	if s.Accepted == nil {
		return quorum.Release{}
	}

	image := s.Accepted.Images.Etcd
	release := quorum.Release{Image: image, Version: images.Version(image), Held: image != s.Design.Images.Etcd}
	if !metav1.HasAnnotation(s.Etcd.ObjectMeta, v1alpha1.SkipSnapshotAnnotation) {
		release.ID = fmt.Sprintf("upgrade-%.8s-%d", s.Etcd.UID, s.Etcd.Generation)
	}

	return release
}

func (s State) planSnapshot() []string {
	running := member.ParseVersion(s.Etcd.Status.Version)
	release := s.release()
	if running.Minor == 0 || release.Version.Minor <= running.Minor {
		return nil
	}

	upgrade := fmt.Sprintf(
		"upgrades etcd from 3.%d to 3.%d, which cannot be undone once the last member has restarted",
		running.Minor, release.Version.Minor)
	if release.ID == "" {
		return []string{upgrade}
	}

	return []string{"takes a snapshot, and " + upgrade}
}
