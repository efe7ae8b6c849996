package quorum_test

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// withSidecars is a settled cluster of three whose pods have been told the new retention.
func withSidecars(t *testing.T, sidecars ...quorum.Sidecar) quorum.Cluster {
	c := backedUp(t, 3).observe()
	c.BackupImage = "agent:2"
	c.Retention = member.Retention{Daily: true, Deltas: 24 * time.Hour}

	for i, sidecar := range sidecars {
		c.Slots[i].Pod.Sidecar = sidecar
		c.Slots[i].Pod.Request.Retention = c.Retention
	}

	return c
}

func TestTheLeadersBackupContainerIsUpdatedFirst(t *testing.T) {
	c := withSidecars(t, quorum.SidecarReleased, quorum.SidecarReleased, quorum.SidecarReleased)
	leader := slices.IndexFunc(c.Slots, func(slot quorum.Slot) bool { return slot.Report.Leader })

	NewWithT(t).Expect(quorum.Backups(c).Step).To(And(HaveField("Verb", quorum.UpdateSidecar), HaveField("Ordinal", leader)))
}

func TestABackupContainerKnowsTheRetentionBeforeItIsUpdated(t *testing.T) {
	c := withSidecars(t, quorum.SidecarReleased, quorum.SidecarReleased, quorum.SidecarReleased)
	c.Slots[2].Pod.Request = member.BackupRequest{}

	NewWithT(t).Expect(quorum.Backups(c).Step.Requests).To(HaveKeyWithValue(2, HaveField("Retention", c.Retention)))
}

func TestBackupContainersAreUpdatedOneAtATime(t *testing.T) {
	c := withSidecars(t, quorum.SidecarUpdating, quorum.SidecarReleased, quorum.SidecarReleased)

	NewWithT(t).Expect(quorum.Backups(c).Step).To(BeNil())
}

func TestAPodThatIsDownHoldsUpNoOthersUpdate(t *testing.T) {
	c := withSidecars(t, quorum.SidecarUpdated, quorum.SidecarReleased, quorum.SidecarReleased)
	c.Slots[1].Pod.Started = false
	c.Slots[1].Pod.Ready = false

	NewWithT(t).Expect(quorum.Backups(c).Step).To(And(HaveField("Verb", quorum.UpdateSidecar), HaveField("Ordinal", 2)))
}

func TestAnImageThatDoesNotRunIsTakenBack(t *testing.T) {
	g := NewWithT(t)

	c := withSidecars(t, quorum.SidecarUpdating, quorum.SidecarReleased, quorum.SidecarReleased)
	c.Slots[0].Pod.Trouble = "the image cannot be pulled"
	g.Expect(quorum.Backups(c).Step).To(And(HaveField("Verb", quorum.RevertSidecar), HaveField("Ordinal", 0)))

	c = withSidecars(t, quorum.SidecarReverted, quorum.SidecarReverted, quorum.SidecarReverted)
	g.Expect(quorum.Backups(c).Step).To(BeNil())
}
