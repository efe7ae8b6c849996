package quota

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/shared/golden"
)

func TestAReleasedReservationStillHoldsItsShare(t *testing.T) {
	g := NewWithT(t)
	ledger := golden.Sample[corev1.ConfigMap](t, "../../../testdata/v1/reservations.yaml")
	g.Expect(ledger.Name).To(Equal(LedgerName))
	g.Expect(ledger.Data).To(HaveLen(1))

	scheme := runtime.NewScheme()
	g.Expect(claimv1.AddToScheme(scheme)).To(Succeed())

	for uid, stored := range ledger.Data {
		claim := &claimv1.ClusterClaim{}
		claim.Namespace = "team"
		claim.Name = "wish"
		claim.UID = types.UID(uid)
		api := fake.NewClientBuilder().WithScheme(scheme).WithObjects(claim).Build()

		reservations, err := activeReservations(t.Context(), api, ledger.Data, "another claim")
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(reservations).To(HaveKeyWithValue(uid, HaveField("Nodes", BeEquivalentTo(2))))
		golden.Whole(t, []byte(stored), reservations[uid])
	}
}
