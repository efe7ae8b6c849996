package client_test

import (
	"errors"
	"net"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit/fleet"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// The fleet is the block claims of one client.
func TestFleet(t *testing.T) {
	fleet.Run(t, func(t *testing.T) fleet.Benchmark {
		g := NewWithT(t)
		own := testenv.StartFor(t, testenv.Options{CRDs: []string{"../../../api/crds"}})
		address := testenv.FreeAddress(t)
		installed, err := own.InstallRelease(chart)
		api, failure := client.New(own.Config, client.Options{})
		listener, last := net.Listen("tcp", address)
		g.Expect(errors.Join(err, failure, last)).To(Succeed())
		t.Cleanup(func() { _ = listener.Close() })
		provider := odfprovider.New(1, 18)
		provider.Monitors = []string{address}
		go provider.Serve(listener)
		g.Expect(api.Create(t.Context(), clientOf("shop", "{spec: {storageProviderEndpoint: '"+address+"'}}"))).To(Succeed())

		// No pods run here, and a claim is ready only with its driver.
		g.Expect(api.Create(t.Context(), &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: installed.Namespace, Name: driverset.Name},
			Data:       map[string]string{"DEPLOY_CSI": "false"},
		})).To(Succeed())

		return fleet.Benchmark{
			Env:      own,
			Account:  installed.Account,
			Scheme:   scheme.Scheme,
			Operator: platform.Operator,
			Args:     []string{"--operator-namespace", installed.Namespace},
			Resource: func(name string) component.Resource { return claimOf(name, "{type: block}") },
		}
	})
}
