package integration_test

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit/fleet"
)

// Each claim is approved at once. Its ClusterManager creates Cluster API's objects for AWS, which nothing acts on.
func TestFleet(t *testing.T) {
	fleet.Run(t, newBenchmark)
}

func newBenchmark(t *testing.T) fleet.Benchmark {
	g := NewWithT(t)

	server := testenv.StartFor(t, testenv.Options{CRDs: []string{crdsDir}})
	address := testenv.FreeAddress(t)

	installed, err := server.InstallChartWebhooks(chart, address)
	g.Expect(err).NotTo(HaveOccurred())

	api, err := client.New(server.Config, client.Options{})
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(installForeignKinds(server)).To(Succeed())

	configFile := writeConfig(t, "aws: {network: {vpc: {id: vpc-1}}}")
	flags := []string{
		"--config=" + configFile, "--auto-admit", "--leader-elect=false", "--webhook-bind-address=" + address,
	}

	tryClaim := func() error {
		return api.Create(t.Context(), claimOf("{metadata: {namespace: default}}"), client.DryRunAll)
	}

	return fleet.Benchmark{
		Env:      server,
		Account:  installed.Account,
		Scheme:   clientgoscheme.Scheme,
		Operator: config.Operator,
		Args:     slices.Concat(installed.Args, flags),
		Resource: func(name string) component.Resource {
			return claimOf("{spec: {clusterName: " + name + "}}")
		},
		Finished: func(resource component.Resource) bool {
			return resource.(*clusterClaim).Status.Phase == claimv1.Approved
		},
		Prepare: func() {
			g.Eventually(tryClaim, time.Minute).Should(Succeed())
		},
	}
}
