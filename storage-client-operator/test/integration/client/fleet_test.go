package client_test

import (
	"net"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit/fleet"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// TestFleet measures the operator with many block claims of one client.
func TestFleet(t *testing.T) {
	fleet.Run(t, func(t *testing.T) fleet.Benchmark {
		g := NewWithT(t)
		cluster := testenv.StartFor(t, testenv.Options{CRDs: []string{crdDir}})

		installed, err := cluster.InstallRelease(chart)
		g.Expect(err).NotTo(HaveOccurred())

		api, err := client.New(cluster.Config, client.Options{})
		g.Expect(err).NotTo(HaveOccurred())

		address := testenv.FreeAddress(t)
		listener, err := net.Listen("tcp", address)
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { _ = listener.Close() })

		// The operator connects to each monitor, so the provider names itself as the only one.
		provider := odfprovider.New(1, 18)
		provider.Monitors = []string{address}
		go provider.Serve(listener)

		g.Expect(api.Create(t.Context(), newClient("shop", withEndpoint(address)))).To(Succeed())
		g.Expect(api.Create(t.Context(), externalDriversConfig(installed.Namespace))).To(Succeed())

		return fleet.Benchmark{
			Env:      cluster,
			Account:  installed.Account,
			Scheme:   scheme.Scheme,
			Operator: platform.Operator,
			Args:     []string{"--operator-namespace", installed.Namespace},
			Resource: func(name string) component.Resource { return newClaim(name, "{type: block}") },
		}
	})
}
