package quorum_test

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// clusterWithSidecars returns a settled cluster of three whose backup containers are in the given states. Their pods
// already have the request with the new retention.
func clusterWithSidecars(t *testing.T, sidecars ...quorum.SidecarState) quorum.Cluster {
	t.Helper()

	cluster := backedUpCluster(t, 3).observe()
	cluster.BackupImage = "agent:2"
	cluster.Retention = member.Retention{Daily: true, Deltas: 24 * time.Hour}

	for ordinal, sidecar := range sidecars {
		pod := &cluster.Slots[ordinal].Pod
		pod.Sidecar = sidecar
		pod.Request.Retention = cluster.Retention
	}

	return cluster
}

func TestTheLeadersBackupContainerIsUpdatedFirst(t *testing.T) {
	g := NewWithT(t)
	cluster := clusterWithSidecars(t, quorum.SidecarOutdated, quorum.SidecarOutdated, quorum.SidecarOutdated)
	leader := slices.IndexFunc(cluster.Slots, func(slot quorum.Slot) bool { return slot.Report.Leader })

	step := quorum.Backups(cluster).Step

	g.Expect(step).To(beStep(quorum.UpdateSidecar, leader))
}

func TestABackupContainerKnowsTheRetentionBeforeItIsUpdated(t *testing.T) {
	g := NewWithT(t)
	cluster := clusterWithSidecars(t, quorum.SidecarOutdated, quorum.SidecarOutdated, quorum.SidecarOutdated)
	cluster.Slots[2].Pod.Request = member.BackupRequest{}

	step := quorum.Backups(cluster).Step

	g.Expect(step.Requests).To(HaveKeyWithValue(2, HaveField("Retention", cluster.Retention)))
}

func TestBackupContainersAreUpdatedOneAtATime(t *testing.T) {
	g := NewWithT(t)
	cluster := clusterWithSidecars(t, quorum.SidecarUpdating, quorum.SidecarOutdated, quorum.SidecarOutdated)

	step := quorum.Backups(cluster).Step

	g.Expect(step).To(BeNil())
}

func TestAPodThatIsDownHoldsUpNoOthersUpdate(t *testing.T) {
	g := NewWithT(t)
	cluster := clusterWithSidecars(t, quorum.SidecarUpdated, quorum.SidecarOutdated, quorum.SidecarOutdated)
	cluster.Slots[1].Pod.Started = false
	cluster.Slots[1].Pod.Ready = false

	step := quorum.Backups(cluster).Step

	g.Expect(step).To(beStep(quorum.UpdateSidecar, 2))
}

func TestAnImageThatDoesNotRunIsReverted(t *testing.T) {
	g := NewWithT(t)
	cluster := clusterWithSidecars(t, quorum.SidecarUpdating, quorum.SidecarOutdated, quorum.SidecarOutdated)
	cluster.Slots[0].Pod.Problem = "the image cannot be pulled"

	step := quorum.Backups(cluster).Step

	g.Expect(step).To(beStep(quorum.RevertSidecar, 0))
}

func TestARevertedBackupContainerIsNotUpdatedAgain(t *testing.T) {
	g := NewWithT(t)
	cluster := clusterWithSidecars(t, quorum.SidecarReverted, quorum.SidecarReverted, quorum.SidecarReverted)

	step := quorum.Backups(cluster).Step

	g.Expect(step).To(BeNil())
}
