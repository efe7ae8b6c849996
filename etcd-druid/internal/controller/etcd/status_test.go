package etcd

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

func TestARefusedHibernationIsNotReportedAsOne(t *testing.T) {
	// Stopping this pod would delete the only copy of the data.
	runsOnDeletedClaim := quorum.Slot{
		Claim:  quorum.Claim{Deleted: true},
		Pod:    quorum.Pod{Exists: true},
		Report: &member.Report{Running: true, Volume: member.VolumeData},
	}

	state := State{
		records: records{Accepted: &acceptedSpec{}},
		Cluster: quorum.Cluster{Intent: quorum.Intent{Size: 1}, Slots: []quorum.Slot{runsOnDeletedClaim}},
	}

	ready := readyCondition(state, &v1alpha1.EtcdStatus{ClusterID: "1"})

	NewWithT(t).Expect(ready.Reason).To(Equal(v1alpha1.ReasonQuorumLost))
}
