package seal_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/shared/golden"
)

// released holds what release 0.1.0 stored. If one of its seals fails to verify, users would lose their approvals.
const released = "../../../testdata/v1/"

func releasedKey(t *testing.T) seal.Key {
	t.Helper()

	secret := golden.Sample[corev1.Secret](t, released+"seal-key.yaml")
	api := fake.NewClientBuilder().WithObjects(secret).Build()

	key, err := seal.LoadKey(t.Context(), api, api, secret.Namespace)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return key
}

func TestReleasedGrantsVerify(t *testing.T) {
	for file, want := range map[string]struct {
		approver string
		updates  int
	}{
		"manager-aws.yaml":               {approver: "bob"},
		"manager-hosted.yaml":            {approver: "bob"},
		"manager-vsphere-upgrading.yaml": {approver: "bob", updates: 1},
		"manager-vouched.yaml":           {approver: "admin"},
	} {
		t.Run(file, func(t *testing.T) {
			g := NewWithT(t)
			key := releasedKey(t)
			manager := golden.Sample[clusterv1.ClusterManager](t, released+file)

			grant, valid := key.ReadGrant(manager)
			g.Expect(valid).To(BeTrue())
			g.Expect(grant.Approver).To(Equal(want.approver))
			g.Expect(grant.Updates).To(HaveLen(want.updates))
			golden.Whole(t, []byte(manager.Annotations[seal.GrantAnnotation]), grant)

			manager.Spec.MasterNum = 3
			_, valid = key.ReadGrant(manager)
			g.Expect(valid).To(BeFalse(), "the seal covers the spec")
		})
	}
}

func TestReleasedRequestsAndDecisionsVerify(t *testing.T) {
	for name, sample := range map[string]struct {
		claim     client.Object
		decision  claimv1.Phase
		fulfilled bool
	}{
		"a claim that waits for quota": {
			claim:    golden.Sample[claimv1.ClusterClaim](t, released+"claim-approved.yaml"),
			decision: claimv1.Approved,
		},
		"a claim that was carried out": {
			claim:     golden.Sample[claimv1.ClusterClaim](t, released+"claim-fulfilled.yaml"),
			decision:  claimv1.Approved,
			fulfilled: true,
		},
		"an update that was rejected": {
			claim:    golden.Sample[claimv1.ClusterUpdateClaim](t, released+"update-rejected.yaml"),
			decision: claimv1.Rejected,
		},
		"an update that was carried out": {
			claim:     golden.Sample[claimv1.ClusterUpdateClaim](t, released+"update-fulfilled.yaml"),
			decision:  claimv1.Approved,
			fulfilled: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			key := releasedKey(t)
			claim := seal.ClaimOf(sample.claim)
			annotations := claim.GetAnnotations()

			request, valid := key.ReadRequest(claim)
			g.Expect(valid).To(BeTrue())
			g.Expect(request.Authors).To(ConsistOf("alice"))
			golden.Whole(t, []byte(annotations[seal.RequestAnnotation]), request)

			g.Expect(key.ValidDecision(claim)).To(And(HaveField("By", "bob"), HaveField("Phase", sample.decision)))

			approval := seal.RecordedApproval(claim)
			g.Expect(approval != nil).To(Equal(sample.fulfilled))

			if sample.fulfilled {
				golden.Whole(t, []byte(annotations[seal.GrantAnnotation]), approval)
			}
		})
	}
}
