package etcd

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// reviseDefaults changes the accepted record for what only the running members show.
func reviseDefaults(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	revised, why := s.revised()
	if why == "" {
		return outcome.Done(), nil
	}

	if err := pass.WriteRecords(ctx, map[string]string{acceptedRecord: encodeRecord(s.Etcd, revised)}); err != nil {
		return outcome.Outcome{}, err
	}

	pass.Eventf(corev1.EventTypeNormal, "DefaultsRevised", "%s", why)

	return outcome.Done(), nil
}

// revised gives no reason if nothing has to change.
func (s State) revised() (next acceptedSpec, why string) {
	next = *s.Accepted

	if image, keep := s.imageForData(); image != "" && (image != next.Images.Etcd || !keep) {
		next.Images.Etcd = image
		next.Defaults.KeepVersion = keep

		return next, fmt.Sprintf("members run %s, the version of their volumes; set spec.etcd.image to upgrade", image)
	}

	if quota := s.quotaForData(); quota > next.Defaults.Quota {
		next.Defaults.Quota = quota
		return next, fmt.Sprintf(
			"the default quota rises to %d MiB, since the database that was found is larger", quota>>20)
	}

	if s.sidecarIsProven() {
		next.Defaults.BackupImage = s.Cluster.BackupImage
		next.Defaults.UpdatedInPlace = s.Workload.revision()

		return next, "pods that are created from now on back up with " + s.Cluster.BackupImage
	}

	if stage := s.nextHandover(); stage != next.Defaults.Handover {
		next.Defaults.Handover = stage
		return next, "the members take the next step towards the certificates of spec.etcd.peerUrlTls"
	}

	return next, ""
}

// imageForData is empty unless a member refuses to convert its data to the default image's version. keep is false
// if that image has to convert some all the same: data of 3.4, or of a member that has missed an upgrade's end.
func (s State) imageForData() (image string, keep bool) {
	const oldestSupported = 5

	var minors []int
	refused := false

	for _, slot := range s.Cluster.Slots {
		if slot.Report == nil {
			continue
		}

		refused = refused || slot.Report.OtherVersion && !slot.Pod.Outdated

		minor := member.ParseVersion(cmp.Or(slot.Report.ClusterVersion, slot.Report.DataVersion)).Minor
		if minor > 0 {
			minors = append(minors, minor)
		}
	}

	if !refused || !s.Accepted.Defaults.KeepVersion || !s.statefulSetIsCurrent() || len(minors) == 0 {
		return "", false
	}

	wanted := max(slices.Max(minors), oldestSupported)

	return s.Defaults.EtcdForMinor(wanted), slices.Min(minors) == wanted
}

// quotaForData is zero unless the cluster has started on a database that is beyond its default quota, as one
// that grew under the default of version 0.1.0 may be.
func (s State) quotaForData() int64 {
	// etcd lets a database pass its quota by no more than this.
	const overshoot = 64 << 20

	pinned := s.Accepted.Defaults.Quota
	if s.Accepted.Spec.Etcd.Quota != nil || pinned == 0 || s.largestDatabase() <= pinned+overshoot {
		return 0
	}

	return min(releasedQuota, s.Design.Spec.StorageCapacity.Value()/2)
}
