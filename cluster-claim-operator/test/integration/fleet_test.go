package integration_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit/fleet"
)

// Each claim is approved at once, and its manager makes Cluster API's objects for AWS, which nothing acts on.
func TestFleet(t *testing.T) {
	fleet.Run(t, func(t *testing.T) fleet.Benchmark {
		g := NewWithT(t)
		own := testenv.StartFor(t, testenv.Options{CRDs: []string{"../../api/crds"}})
		address := testenv.FreeAddress(t)
		installed, err := own.InstallChartWebhooks(chart, address)
		api, failure := client.New(own.Config, client.Options{})
		g.Expect(errors.Join(err, failure, installForeignKinds(own))).To(Succeed())

		file := filepath.Join(t.TempDir(), "config.yaml")
		g.Expect(os.WriteFile(file, []byte("aws: {network: {vpc: {id: vpc-1}}}"), 0o600)).To(Succeed())

		return fleet.Benchmark{
			Env:      own,
			Account:  installed.Account,
			Scheme:   scheme.Scheme,
			Operator: config.Operator,
			Args:     append(installed.Args, "--config="+file, "--auto-admit", "--leader-elect=false", "--webhook-bind-address="+address),
			Resource: func(name string) component.Resource { return claimOf("{spec: {clusterName: " + name + "}}") },
			Finished: func(resource component.Resource) bool { return resource.(*claim).Status.Phase == claimv1.Approved },
			Prepare: func() {
				g.Eventually(func() error {
					return api.Create(t.Context(), claimOf("{metadata: {namespace: default}}"), client.DryRunAll)
				}, time.Minute).Should(Succeed())
			},
		}
	})
}
