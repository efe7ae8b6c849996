// Package provider_test runs the provider: its controllers against a model of Ceph, and both real programs against Ceph itself.
package provider_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

const chart = "../../../../charts/storage-client-operator"

var (
	env          *testenv.Env
	providerOnly = []string{"--set", "client.enabled=false,provider.enabled=true,provider.blockPools={rbd}"}
)

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{"../../../api/crds"}}, func(started *testenv.Env) error {
		env = started
		return nil
	}, ocs.AddToScheme, storage.AddToScheme)
}

func adminOf(t *testing.T, cluster *testenv.Env) client.Client {
	t.Helper()
	unlimited := rest.CopyConfig(cluster.Config)
	unlimited.QPS = -1
	api, err := client.New(unlimited, client.Options{})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return api
}

const tenant = "0123456789abcdef"

func consumerOf(texts ...string) *storage.StorageConsumer {
	return testkit.FromYAML[storage.StorageConsumer](append([]string{"{metadata: {name: shop}, spec: {tenant: '" + tenant + "', state: Active, ticketID: t1, clientName: cluster}}"}, texts...)...)
}

func shareOf(claim string, texts ...string) *storage.StorageShare {
	base := fmt.Sprintf(
		"{metadata: {name: %s}, spec: {consumer: shop, tenant: '%s', claim: %s, pool: rbd, state: Granted}}",
		share.Name(tenant, claim), tenant, claim)
	return testkit.FromYAML[storage.StorageShare](append([]string{base}, texts...)...)
}
