package etcd

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// quotaOvershoot is the most by which etcd lets a database exceed its quota.
const quotaOvershoot = 64 * mebibyte

// revision is a change to the accepted spec that follows from what the running members report.
type revision struct {
	accepted acceptedSpec
	// explanation becomes an event.
	explanation string
}

// reviseDefaults makes at most one revision in each pass.
func reviseDefaults(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	revised := nextRevision(state)
	if revised == nil {
		return outcome.Done(), nil
	}

	if err := pass.WriteRecords(ctx, acceptedRecord.entry(state.Etcd, revised.accepted)); err != nil {
		return outcome.Outcome{}, err
	}

	pass.Eventf(corev1.EventTypeNormal, "DefaultsRevised", "%s", revised.explanation)

	return outcome.Done(), nil
}

// nextRevision returns nil if nothing has to change.
func nextRevision(state State) *revision {
	rules := []func(State) *revision{
		matchImageToData,
		raiseQuotaForData,
		pinUpdatedSidecar,
		advancePeerMigration,
	}

	for _, rule := range rules {
		if revised := rule(state); revised != nil {
			return revised
		}
	}

	return nil
}

// matchImageToData chooses the version of etcd that the volumes hold, once a member has refused to convert its data
// to the version of the default image.
func matchImageToData(state State) *revision {
	accepted := *state.Accepted

	mayChooseImage := accepted.Defaults.KeepVersion && state.statefulSetIsCurrent()
	if !mayChooseImage || !slices.ContainsFunc(state.Cluster.Slots, refusesToConvertData) {
		return nil
	}

	minors := dataMinors(state.Cluster.Slots)
	if len(minors) == 0 {
		return nil
	}

	wanted := max(slices.Max(minors), oldestSupportedMinor)

	image := state.DefaultImages.EtcdForMinor(wanted)
	if image == "" {
		return nil
	}

	// Some data has to be converted after all if it is from 3.4, or from a member that missed the end of an upgrade.
	needsNoConversion := slices.Min(minors) == wanted
	if image == accepted.Images.Etcd && needsNoConversion {
		return nil
	}

	accepted.Images.Etcd = image
	accepted.Defaults.KeepVersion = needsNoConversion

	explanation := fmt.Sprintf("members run %s, the version of their volumes; set spec.etcd.image to upgrade", image)

	return &revision{accepted: accepted, explanation: explanation}
}

func refusesToConvertData(slot quorum.Slot) bool {
	if slot.Report == nil || slot.Pod.Outdated {
		return false
	}

	return slot.Report.OtherVersion
}

// dataMinors returns the minor version of the data of each member that reports one.
func dataMinors(slots []quorum.Slot) []int {
	var minors []int

	for _, slot := range slots {
		if slot.Report == nil {
			continue
		}

		version := slot.Report.ClusterVersion
		if version == "" {
			version = slot.Report.DataVersion
		}

		if minor := member.ParseVersion(version).Minor; minor > 0 {
			minors = append(minors, minor)
		}
	}

	return minors
}

// raiseQuotaForData helps a cluster that has started on a database larger than its default quota. Such a database
// may have grown under the default of release 0.1.0.
func raiseQuotaForData(state State) *revision {
	accepted := *state.Accepted
	pinnedQuota := accepted.Defaults.Quota

	usesPinnedQuota := accepted.Spec.Etcd.Quota == nil && pinnedQuota != 0
	if !usesPinnedQuota || state.largestDatabase() <= pinnedQuota+quotaOvershoot {
		return nil
	}

	raised := min(legacyQuota, state.Desired.Spec.StorageCapacity.Value()/2)
	if raised <= pinnedQuota {
		return nil
	}

	accepted.Defaults.Quota = raised

	explanation := fmt.Sprintf(
		"the default quota rises to %d MiB, since the database that was found is larger", raised/mebibyte)

	return &revision{accepted: accepted, explanation: explanation}
}

// pinUpdatedSidecar puts a legacy cluster's new backup image into its pod template. Otherwise a pod that Kubernetes
// creates again would delete backups by the old retention.
func pinUpdatedSidecar(state State) *revision {
	if !state.canPinSidecarImage() {
		return nil
	}

	image := state.Cluster.BackupImage

	accepted := *state.Accepted
	accepted.Defaults.BackupImage = image
	accepted.Defaults.UpdatedInPlace = state.Workload.updateRevision()

	return &revision{accepted: accepted, explanation: "pods that are created from now on back up with " + image}
}

func advancePeerMigration(state State) *revision {
	accepted := *state.Accepted

	stage := state.nextMigrationStage()
	if stage == accepted.Defaults.PeerMigration {
		return nil
	}

	accepted.Defaults.PeerMigration = stage

	return &revision{
		accepted:    accepted,
		explanation: "the members take the next step towards the certificates of spec.etcd.peerUrlTls",
	}
}
