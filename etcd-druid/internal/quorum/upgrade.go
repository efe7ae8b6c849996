package quorum

import (
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	reasonUpgrading       = "Upgrading"
	reasonSnapshotFailing = "SnapshotFailing"

	// saveTimeout limits the time for saving a snapshot on a member's volume.
	saveTimeout = 15 * time.Minute

	skipSnapshotRemedy = "or skip the snapshot with the annotation druid.gardener.cloud/skip-spec-update-snapshot"
)

// minPatchToLeave holds, by minor version, the patch release that every member needs before any member is upgraded to
// the next minor version.
var minPatchToLeave = map[int]int{5: 32, 6: 11}

// Release is the etcd that the spec asks for.
type Release struct {
	Image string
	// Version is the zero value if the image's name does not show the version.
	Version member.Version
	// ID names the snapshot that is taken before an upgrade. It is empty if the user wants no snapshot.
	ID string
	// Held is true while the StatefulSet still has the previous image, because the snapshot has not been taken.
	Held bool
}

// CheckUpgrade returns an error if a cluster cannot go to the target version. It goes by the version of the oldest
// member, so an upgrade can be reverted for as long as any member still runs the old version.
func CheckUpgrade(oldest, target member.Version) error {
	if !oldest.Known() || !target.Known() {
		return nil
	}

	minPatch := minPatchToLeave[oldest.Minor]

	switch {
	case target.Minor == oldest.Minor:
		return nil

	case target.Minor < oldest.Minor:
		return fmt.Errorf(
			"every member has run etcd 3.%d, so 3.%d cannot open their data; "+
				"stay on 3.%d, or restore the snapshot from before the upgrade into a new Etcd",
			oldest.Minor, target.Minor, oldest.Minor)

	case target.Minor > oldest.Minor+1:
		return fmt.Errorf(
			"etcd %s cannot skip a minor version on its way to 3.%d; go to 3.%d first",
			oldest, target.Minor, oldest.Minor+1)

	case oldest.Patch < minPatch:
		return fmt.Errorf(
			"etcd 3.%d needs every member on 3.%d.%d or later, and one runs %s; go to the newest 3.%d first",
			target.Minor, oldest.Minor, minPatch, oldest, oldest.Minor)

	default:
		return nil
	}
}

// Oldest returns the lowest etcd version among the members. It returns the zero value if that is not known.
func (c Cluster) Oldest() member.Version {
	var oldest member.Version

	clusterMinor := 0

	for _, slot := range filter(c.Slots, c.serves) {
		version := member.ParseVersion(slot.Report.Version)
		if !oldest.Known() || version.Compare(oldest) < 0 {
			oldest = version
		}

		clusterVersion := member.ParseVersion(slot.Report.ClusterVersion)
		clusterMinor = max(clusterMinor, clusterVersion.Minor)
	}

	// The cluster's version follows its oldest member. If it is lower, an older member may be down at the moment.
	if clusterMinor < oldest.Minor {
		return member.Version{}
	}

	return oldest
}

// targetVersion returns the version of the spec's image. If the image's name does not show it, the first pod that runs
// the image does. Until then, the result is the zero value.
func (c Cluster) targetVersion() member.Version {
	if c.Release.Version.Known() {
		return c.Release.Version
	}

	for _, slot := range c.Slots {
		reportsVersion := slot.Report != nil && slot.Report.Version != ""
		if reportsVersion && slot.Pod.Image == c.Release.Image {
			return member.ParseVersion(slot.Report.Version)
		}
	}

	return c.Release.Version
}

// servesWithOtherImage reports whether the slot's member serves, and would get another etcd image if it restarted.
func (c Cluster) servesWithOtherImage(slot Slot) bool {
	return c.serves(slot) && slot.Pod.Image != c.Release.Image
}

// isUpgrading reports whether restarting a member may take it to a later minor version.
func (c Cluster) isUpgrading() bool {
	target := c.targetVersion()

	for _, slot := range filter(c.Slots, c.servesWithOtherImage) {
		running := member.ParseVersion(slot.Report.Version)
		if !target.Known() || target.Minor > running.Minor {
			return true
		}
	}

	return false
}

// AwaitsSnapshot reports whether an upgrade is due, and its snapshot has not been taken yet.
func (c Cluster) AwaitsSnapshot() bool {
	if c.Release.ID == "" || c.Intent.Snapshotted == c.Release.ID {
		return false
	}

	return c.isUpgrading()
}

// prepareHeldUpgrade takes the snapshot for an upgrade whose image is held back, so that no pod is outdated yet.
func (c Cluster) prepareHeldUpgrade() Decision {
	if !c.Release.Held {
		return Decision{}
	}

	v := c.view()
	if v == nil || !v.isFullyHealthy() {
		return waiting(reasonUpgrading,
			"the upgrade waits until all members are healthy, so that a snapshot can be taken")
	}

	return v.prepareUpgrade()
}

// prepareUpgrade is done once members may restart with the spec's image. It repeats the check that the edit has passed,
// on the versions that the members really run, and then gets the snapshot taken. The cluster must be fully healthy.
func (v *view) prepareUpgrade() Decision {
	if !slices.ContainsFunc(v.Slots, v.servesWithOtherImage) {
		return Decision{}
	}

	oldest := v.Oldest()
	if !oldest.Known() {
		return waiting(reasonUpgrading, "waiting for the members to agree on their present version")
	}

	if err := CheckUpgrade(oldest, v.targetVersion()); err != nil {
		return blocked("UpgradeRefused", "spec.etcd.image: %v", err)
	}

	if !v.AwaitsSnapshot() {
		return Decision{}
	}

	leaderReport, _ := v.BackupReport()
	if leaderReport != nil && v.Store != nil {
		return v.awaitSnapshotInStore(leaderReport.Snapshot)
	}

	return v.saveSnapshotOnVolume()
}

// awaitSnapshotInStore waits for the leader's answer to the request that Backups makes.
func (v *view) awaitSnapshotInStore(answer member.Answer) Decision {
	isForThisUpgrade := answer.ID == v.Release.ID

	switch {
	case isForThisUpgrade && answer.Revision > 0:
		return v.recordSnapshot(answer.File + ", in the store")
	case isForThisUpgrade && answer.Problem != "":
		return blocked(reasonSnapshotFailing,
			"the upgrade waits for its snapshot: %s. Fix that, %s", answer.Problem, skipSnapshotRemedy)
	default:
		return waiting(reasonSnapshotting, "waiting for the snapshot that comes before the upgrade")
	}
}

// saveSnapshotOnVolume has the first healthy member save the snapshot, for a cluster that cannot put it in a store. A
// failed attempt is repeated only after the next edit of the spec, which changes the Release's ID.
func (v *view) saveSnapshotOnVolume() Decision {
	slot := filter(v.Slots, v.Healthy)[0]
	saved := slot.Report.Chores.Saved

	if saved.Round != v.Release.ID {
		save := member.Order{Verb: member.Save, Round: v.Release.ID, Timeout: saveTimeout}

		return giveOrder(slot, save, reasonSnapshotting,
			"saving a snapshot in claim %s before the upgrade", slot.Claim.Name)
	}

	if saved.Problem != "" {
		return blocked(reasonSnapshotFailing,
			"the upgrade waits for its snapshot in claim %s: %s. Any edit of the spec tries again; %s",
			slot.Claim.Name, saved.Problem, skipSnapshotRemedy)
	}

	return v.recordSnapshot(member.SavedFile + ", in claim " + slot.Claim.Name)
}

// recordSnapshot records that the snapshot has been taken, which lets the upgrade begin.
func (v *view) recordSnapshot(location string) Decision {
	intent := v.Intent
	intent.Snapshotted = v.Release.ID

	step := Step{Verb: Record, Intent: intent, NormalEvent: true}

	return takeStep(step, reasonUpgrading, "the upgrade begins; the snapshot from before it is %s", location)
}
