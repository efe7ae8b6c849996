package integration_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestFiftyRacingClaimsNeverExceedAQuota(t *testing.T) {
	const (
		racers = 50
		room   = 7
	)

	s := startSite(t, "")
	s.create(policyOf("race", fmt.Sprintf("{autoApprove: {}, quota: {clusters: %d}}", room)))

	var group sync.WaitGroup

	for i := range racers {
		claim := claimOf(fmt.Sprintf("{metadata: {name: c%d}, spec: {clusterName: c%[1]d}}", i))
		group.Go(func() { s.create(claim) })
	}

	group.Wait()

	var managers clusterv1.ClusterManagerList

	s.Eventually(func(g Gomega) {
		var all claimv1.ClusterClaimList
		g.Expect(s.api.List(t.Context(), &all)).To(Succeed())
		g.Expect(s.api.List(t.Context(), &managers)).To(Succeed())

		// This assertion is on s and not on g, so it fails the test at once and is not retried.
		s.Expect(len(managers.Items)).To(BeNumerically("<=", room))

		// The claims that have got a cluster stall with it, since there is no Cluster API here.
		g.Expect(countStallReasons(all.Items)).To(Equal(map[string]int{
			"True ClusterNotReady": room,
			"True QuotaExceeded":   racers - room,
		}))
	}).Should(Succeed())

	s.Expect(managers.Items).To(HaveLen(room))
	s.Eventually(s.stalled).WithArguments(managers.Items[0].Name).Should(HavePrefix("True ClusterAPIMissing"))
}

func countStallReasons(all []clusterClaim) map[string]int {
	counts := map[string]int{}

	for _, claim := range all {
		reason, _, _ := strings.Cut(testkit.Condition(&claim, component.ConditionStalled), ":")
		counts[reason]++
	}

	return counts
}

func TestTheCommandsShowAndDecide(t *testing.T) {
	s := startSite(t, "")
	s.create(claimOf(asHosted))

	s.Expect(s.run("approve", "new-shop")).Error().To(beRefusedWith("somebody else has to approve"))

	s.Expect(s.run("reject", "new-shop", "--reason", "too early")).
		To(ContainSubstring("creates the Hosted cluster shop: Kubernetes v1.33.0"))

	claimStatus := func() (string, error) { return s.run("status", "new-shop") }
	s.Eventually(claimStatus).Should(ContainSubstring("has rejected the claim"))

	s.create(selfApprovalPolicy())
	s.Expect(s.run("approve", "cc/new-shop", "--reason", "for the launch")).To(ContainSubstring("new-shop is approved"))
	s.Eventually(s.stalled).WithArguments("shop").Should(HavePrefix("True EtcdDruidMissing"))

	for _, role := range []string{"requester", "approver"} {
		user := s.newUser(role, role)

		managerStatus := func() (string, error) { return s.runAs(user, "status", "shop") }
		s.Eventually(managerStatus).Should(ContainSubstring("for the launch"))
		s.Expect(s.clientOf(user).Get(t.Context(), client.ObjectKey{Name: "by-hand"}, &claimPolicy{})).To(Succeed())
	}

	examples, err := filepath.Glob("../../examples/*.yaml")
	s.Expect(examples, err).NotTo(BeEmpty())

	if reference := os.Getenv("QUARTET_REFERENCE"); reference != "" {
		const upstreamExample = "compat/examples/cluster-claim-operator/clusterupdateclaim.yaml"

		examples = append(examples, filepath.Join(reference, upstreamExample))
	}

	for _, example := range examples {
		s.Expect(s.run("render", "-f", example)).NotTo(ContainSubstring("unsupported"), example)
	}

	s.Expect(s.run("plan", "-f", "../../examples/claim.yaml")).To(ContainSubstring("creates the Hosted cluster sandbox"))
}
