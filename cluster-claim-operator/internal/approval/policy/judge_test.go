package policy_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
)

func setOf(specs ...policyv1.PolicySpec) policy.Set {
	var policies policy.Set
	for i, rules := range specs {
		policies.Policies = append(policies.Policies, policyv1.ClusterClaimPolicy{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("p", i)},
			Spec:       rules,
		})
	}

	return policies
}

func onAWS(version string, workers int32) clusterspec.Cluster {
	shape := clusterv1.Shape{Provider: clusterv1.ProviderAWS, Version: version, MasterNum: 3, WorkerNum: workers}

	return clusterspec.FromClaim(claimv1.ClaimSpec{ClusterName: "shop", Shape: shape})
}

func TestATightenedPolicyLeavesAWayOut(t *testing.T) {
	present := onAWS("v1.34.3", 8)
	newer := policyv1.Limits{Versions: []string{"v1.36", "1.37"}}
	smaller := policyv1.Limits{MaxWorkers: new(int32(2))}
	elsewhere := policyv1.Limits{Regions: []string{"eu-west-1"}}

	for name, test := range map[string]struct {
		allow   policyv1.Limits
		update  claimv1.UpdateSpec
		refusal string
	}{
		"shrinking on an old version": {allow: newer, update: claimv1.UpdateSpec{WorkerNum: 2}},
		"the minor on the way":        {allow: newer, update: claimv1.UpdateSpec{Version: "v1.35.0"}},
		"a patch that leads nowhere": {
			allow:   newer,
			update:  claimv1.UpdateSpec{Version: "v1.34.4"},
			refusal: "spec.updatedVersion: must be one of",
		},
		"past every allowed version": {
			allow:   policyv1.Limits{Versions: []string{"v1.34"}},
			update:  claimv1.UpdateSpec{Version: "v1.35.0"},
			refusal: "spec.updatedVersion",
		},
		"shrinking part of the way":     {allow: smaller, update: claimv1.UpdateSpec{WorkerNum: 5}},
		"upgrading one that is too big": {allow: smaller, update: claimv1.UpdateSpec{Version: "v1.35.0"}},
		"growing one that is too big": {
			allow:   smaller,
			update:  claimv1.UpdateSpec{WorkerNum: 9},
			refusal: "spec.updatedWorkerNum: must be at most 2",
		},
		"shrinking in a barred region": {allow: elsewhere, update: claimv1.UpdateSpec{MasterNum: 1}},
		"more workers in a barred region": {
			allow:   elsewhere,
			update:  claimv1.UpdateSpec{WorkerNum: 9},
			refusal: "spec.updatedWorkerNum: cannot grow, since the cluster's awsSpec.region",
		},
		"more masters in a barred region": {
			allow:   elsewhere,
			update:  claimv1.UpdateSpec{MasterNum: 5},
			refusal: "spec.updatedMasterNum: cannot grow",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			request := policy.Request{
				Cluster:          present.Updated(test.update),
				Present:          &present,
				NewestVersionRun: present.Version,
			}

			verdict := setOf(policyv1.PolicySpec{Allow: test.allow, AutoApprove: &test.allow}).Judge(request)

			if test.refusal == "" {
				g.Expect(verdict.Refusal).To(BeEmpty())
			} else {
				g.Expect(verdict.Refusal).To(ContainSubstring(test.refusal))
			}

			g.Expect(verdict.Approver).To(BeEmpty(), "what is outside the limits needs a person")
		})
	}
}

func TestAVersionThatNeverRanCanBeCalledOffUnderAnyPolicy(t *testing.T) {
	present := onAWS("v1.35.99", 1)
	request := policy.Request{Cluster: onAWS("v1.34.3", 1), Present: &present, NewestVersionRun: "v1.34.3"}

	verdict := setOf(policyv1.PolicySpec{Allow: policyv1.Limits{Versions: []string{"v1.35"}}}).Judge(request)

	NewWithT(t).Expect(verdict.Refusal).To(BeEmpty())
}

func TestAMistypedSelectorLimitsEverybodyAndApprovesNothing(t *testing.T) {
	g := NewWithT(t)
	mistyped := metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "a", Operator: "Is"}}}
	policies := setOf(policyv1.PolicySpec{
		NamespaceSelector: mistyped,
		Allow:             policyv1.Limits{MaxWorkers: new(int32(2))},
		AutoApprove:       &policyv1.Limits{},
	})

	within := policies.Judge(policy.Request{Cluster: onAWS("v1.34.3", 2)})
	g.Expect(within).To(BeZero())

	beyond := policies.Judge(policy.Request{Cluster: onAWS("v1.34.3", 3)})
	g.Expect(beyond.Refusal).To(ContainSubstring("spec.workerNum"))
}

func drawLimits(t *rapid.T) policyv1.Limits {
	versions := rapid.SampledFrom([]string{"v1.32", "v1.34", "1.35", "v1.37"})
	regions := rapid.SampledFrom([]string{"eu-west-1", "ap-northeast-2"})

	return policyv1.Limits{
		Versions:   rapid.SliceOfN(versions, 0, 3).Draw(t, "versions"),
		Regions:    rapid.SliceOfN(regions, 0, 1).Draw(t, "regions"),
		MaxWorkers: rapid.Ptr(rapid.Int32Range(0, 9), true).Draw(t, "most workers"),
	}
}

func drawCluster(t *rapid.T) clusterspec.Cluster {
	minor := rapid.IntRange(31, 37).Draw(t, "minor")
	workers := rapid.Int32Range(1, 9).Draw(t, "workers")

	return onAWS(fmt.Sprintf("v1.%d.0", minor), workers)
}

func TestAnotherPolicyNeverLiftsARefusal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := policyv1.PolicySpec{Allow: drawLimits(t)}
		second := policyv1.PolicySpec{Allow: drawLimits(t), AutoApprove: &policyv1.Limits{}}
		request := policy.Request{Cluster: drawCluster(t)}

		firstRefuses := setOf(first).Judge(request).Refusal != ""
		secondRefuses := setOf(second).Judge(request).Refusal != ""
		together := setOf(second, first).Judge(request)

		if firstRefuses || secondRefuses {
			NewWithT(t).Expect(together).To(And(HaveField("Refusal", Not(BeEmpty())), HaveField("Approver", BeEmpty())))
		} else {
			NewWithT(t).Expect(together).To(Equal(policy.Verdict{Approver: "policy p0"}))
		}
	})
}

func TestEveryClusterCanShrinkAndReachTheNewestAllowedMinor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limits := drawLimits(t)
		limits.Versions = append(limits.Versions, "v1.37")
		policies := setOf(policyv1.PolicySpec{Allow: limits})

		first := rapid.IntRange(31, 36).Draw(t, "minor")
		present := onAWS(fmt.Sprintf("v1.%d.0", first), 9)

		for minor := first + 1; minor <= 37; minor++ {
			workers := rapid.Int32Range(1, present.WorkerNum).Draw(t, "workers")
			next := onAWS(fmt.Sprintf("v1.%d.0", minor), workers)

			verdict := policies.Judge(policy.Request{Cluster: next, Present: &present})
			NewWithT(t).Expect(verdict.Refusal).To(BeEmpty())

			present = next
		}
	})
}

func TestAdmittedClustersNeverExceedAQuota(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		quota := policyv1.Quota{Clusters: new(int32(3)), Nodes: new(int32(20)), Shared: true}
		policies := setOf(policyv1.PolicySpec{Quota: quota})
		usage := policy.Usage{}

		for range 12 {
			cluster := drawCluster(t)
			cluster.Name = rapid.SampledFrom([]string{"a", "b", "c", "d"}).Draw(t, "name")

			namespace := rapid.SampledFrom([]string{"one", "two"}).Draw(t, "namespace")

			desired := policy.UsageOf(namespace, cluster)
			if policies.CheckCapacity(usage, desired).Done() {
				usage.Add(desired)
			}
		}

		var nodes int32
		addresses := map[string]bool{}
		for _, cluster := range usage {
			nodes += cluster.Nodes
			addresses[cluster.Address] = true
		}

		g := NewWithT(t)
		g.Expect(len(usage)).To(BeNumerically("<=", *quota.Clusters))
		g.Expect(nodes).To(BeNumerically("<=", *quota.Nodes))
		g.Expect(addresses).To(HaveLen(len(usage)))
	})
}
