package quorum

import (
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonUpgrading = "Upgrading"
	saveTimeout     = 15 * time.Minute
	skipRemedy      = "or go without it, by the annotation druid.gardener.cloud/skip-spec-update-snapshot"
)

// floors are the patch releases that every member needs before any moves on from that minor version.
var floors = map[int]int{5: 32, 6: 11}

// Release is the etcd that the spec asks for.
type Release struct {
	Image string
	// Version is zero if the image's name does not tell.
	Version member.Version
	// ID names the snapshot that comes before an upgrade. It is empty if the user wants none.
	ID string
	// Held is true while new pods still get the image from before.
	Held bool
}

// CheckUpgrade says why a cluster whose oldest member runs one version cannot go to another. So while an
// upgrade has left any member behind, the way back is open.
func CheckUpgrade(oldest, to member.Version) error {
	floor := floors[oldest.Minor]
	switch {
	case oldest.Minor == 0 || to.Minor == 0 || to.Minor == oldest.Minor:
		return nil
	case to.Minor < oldest.Minor:
		return fmt.Errorf(
			"every member has run etcd 3.%d, so 3.%d cannot open their data; "+
				"stay on 3.%[1]d, or restore the snapshot from before the upgrade into a new Etcd",
			oldest.Minor, to.Minor)
	case to.Minor > oldest.Minor+1:
		return fmt.Errorf(
			"etcd %s cannot skip a minor version on its way to 3.%d; go to 3.%d first",
			oldest, to.Minor, oldest.Minor+1)
	case oldest.Patch < floor:
		return fmt.Errorf(
			"etcd 3.%d needs every member on 3.%d.%d or later, and one runs %s; go to the newest 3.%[2]d first",
			to.Minor, oldest.Minor, floor, oldest)
	}

	return nil
}

// Oldest is the lowest version among the members. It is zero without a quorum, and while the cluster's own
// version suggests that an older member is merely down.
func (c Cluster) Oldest() (oldest member.Version) {
	var agreed int
	for _, slot := range c.Slots {
		if !c.serves(slot) {
			continue
		}

		version := member.ParseVersion(slot.Report.Version)
		if oldest.Minor == 0 || version.Compare(oldest) < 0 {
			oldest = version
		}

		agreed = max(agreed, member.ParseVersion(slot.Report.ClusterVersion).Minor)
	}

	if agreed < oldest.Minor {
		return member.Version{}
	}

	return oldest
}

// target falls back on what the first pod with an unfamiliar image has turned out to run.
func (c Cluster) target() member.Version {
	for _, slot := range c.Slots {
		if c.Release.Version.Minor == 0 && slot.Pod.Image == c.Release.Image && slot.Report != nil && slot.Report.Version != "" {
			return member.ParseVersion(slot.Report.Version)
		}
	}

	return c.Release.Version
}

// upgrading is true while a member's restart may take it to a later minor version.
func (c Cluster) upgrading() bool {
	to := c.target().Minor
	return slices.ContainsFunc(c.Slots, func(s Slot) bool {
		return c.serves(s) && s.Pod.Image != c.Release.Image && (to == 0 || to > member.ParseVersion(s.Report.Version).Minor)
	})
}

// AwaitsSnapshot is true from the edit that brings an upgrade until its snapshot has been taken.
func (c Cluster) AwaitsSnapshot() bool {
	return c.Release.ID != "" && c.Intent.Snapshotted != c.Release.ID && c.upgrading()
}

// prepareUpgrade repeats, on what the members really run, the check that the edit has passed.
func (v *view) prepareUpgrade() Decision {
	if !slices.ContainsFunc(v.Slots, func(s Slot) bool { return v.serves(s) && s.Pod.Image != v.Release.Image }) {
		return Decision{}
	}

	oldest := v.Oldest()
	if oldest.Minor == 0 {
		return wait(outcome.Waiting(reasonUpgrading, "waiting for the members to agree on their present version"))
	}

	if err := CheckUpgrade(oldest, v.target()); err != nil {
		return wait(outcome.Blocked("UpgradeRefused", "spec.etcd.image: %v", err))
	}

	if !v.AwaitsSnapshot() {
		return Decision{}
	}

	if backup, _ := v.BackupReport(); backup != nil && v.Store != nil {
		return v.awaitStoredSnapshot(backup.Snapshot)
	}

	return v.saveSnapshot()
}

func (v *view) awaitStoredSnapshot(answer member.Answer) Decision {
	switch {
	case answer.ID != v.Release.ID:
	case answer.Revision > 0:
		return v.recordSnapshot(answer.File + ", in the store")
	case answer.Problem != "":
		return wait(outcome.Blocked("SnapshotFailing",
			"the upgrade waits for its snapshot: %s. Mend that, %s", answer.Problem, skipRemedy))
	}

	return wait(outcome.Waiting(reasonSnapshotting, "waiting for the snapshot that comes before the upgrade"))
}

// saveSnapshot stands in for a store. A failed one is tried again under the next edit's ID.
func (v *view) saveSnapshot() Decision {
	slot := v.Slots[slices.IndexFunc(v.Slots, v.Healthy)]
	saved := slot.Report.Chores.Saved
	switch {
	case saved.Round != v.Release.ID:
		return order(slot, member.Order{
			Verb:    member.Save,
			Round:   v.Release.ID,
			Timeout: saveTimeout,
		}, reasonSnapshotting, "saving a snapshot in claim %s before the upgrade", slot.Claim.Name)
	case saved.Problem != "":
		return wait(outcome.Blocked("SnapshotFailing",
			"the upgrade waits for its snapshot in claim %s: %s. Any edit of the spec tries again; %s",
			slot.Claim.Name, saved.Problem, skipRemedy))
	}

	return v.recordSnapshot(member.SavedFile + ", in claim " + slot.Claim.Name)
}

func (v *view) recordSnapshot(where string) Decision {
	intent := v.Intent
	intent.Snapshotted = v.Release.ID

	return take(Step{
		Verb:      Record,
		Intent:    intent,
		Announced: true,
	}, reasonUpgrading, "the upgrade begins; the snapshot from before it is %s", where)
}
