package clusterspec_test

import (
	"testing"

	. "github.com/onsi/gomega"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
)

func onVSphere(pods string, workers int32) clusterspec.Cluster {
	return clusterspec.FromClaim(claimv1.ClaimSpec{
		ClusterName: "shop",
		Shape: clusterv1.Shape{
			Provider:  clusterv1.ProviderVSphere,
			Version:   "v1.34.3",
			MasterNum: 3,
			WorkerNum: workers,
		},
		VSphere: clusterv1.VSphere{PodCIDR: pods, Template: "image", Endpoint: "192.0.2.9"},
	})
}

func hostedAt(version string) clusterspec.Cluster {
	return clusterspec.Cluster{
		Name:  "shop",
		Shape: clusterv1.Shape{Provider: clusterv1.ProviderHosted, Version: version, MasterNum: 1},
	}
}

func TestThePodNetworkMustHoldEveryNodeAndNoService(t *testing.T) {
	g := NewWithT(t)

	g.Expect(onVSphere("10.96.0.0/24", 20).CheckNew()).
		To(MatchError(HavePrefix("vsphere.podCidr: overlaps the Services' network")))
	g.Expect(onVSphere("10.0.0.0/24", 1).CheckNew()).
		To(MatchError(ContainSubstring("has room for 0 masters and workers")))
	g.Expect(onVSphere("10.0.0.0/20", 12).CheckNew()).To(MatchError(ContainSubstring("has room for 14")))
	g.Expect(onVSphere("10.0.0.0/20", 11).CheckNew()).To(Succeed())
}

func TestAClusterWithTooSmallAPodNetworkCanShrinkButNotGrow(t *testing.T) {
	g := NewWithT(t)

	present := onVSphere("10.96.0.0/24", 20)
	smaller := present.Updated(claimv1.UpdateSpec{WorkerNum: 10})
	larger := present.Updated(claimv1.UpdateSpec{WorkerNum: 21})

	g.Expect(present.Check()).To(Succeed())
	g.Expect(clusterspec.CheckUpdate(present, smaller, "")).To(Succeed())
	g.Expect(clusterspec.CheckUpdate(present, larger, "")).To(MatchError(ContainSubstring("is too many")))
}

func TestAVersionGoesBackOnlyAsFarAsWhatHasRun(t *testing.T) {
	for _, test := range []struct{ ran, present, desired, refusal string }{
		{ran: "v1.34.4", present: "v1.34.55", desired: "v1.34.4"},
		{ran: "v1.34.4", present: "v1.34.55", desired: "v1.34.5"},
		{ran: "v1.34.4", present: "v1.34.55", desired: "v1.35.0"},
		{ran: "v1.34.4", present: "v1.35.99", desired: "v1.34.4"},
		{ran: "", present: "v1.34.55", desired: "v1.33.0"},
		{ran: "v1.34.4", present: "v1.34.55", desired: "v1.34.3", refusal: "is below v1.34.4"},
		{ran: "v1.34.10", present: "v1.34.10", desired: "v1.34.9", refusal: "cannot be downgraded"},
		{ran: "v1.34.4", present: "v1.34.4", desired: "v1.36.0", refusal: "skips a minor"},
	} {
		err := clusterspec.CheckUpdate(hostedAt(test.present), hostedAt(test.desired), test.ran)

		if test.refusal == "" {
			NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%+v", test)
		} else {
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(test.refusal)), "%+v", test)
		}
	}
}
