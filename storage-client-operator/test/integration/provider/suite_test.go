// Package provider_test runs storage-provider against a real API server, in three ways:
//
//   - its controllers against a model of Ceph, in kit_test.go and controllers_test.go;
//   - its gRPC server alone, in server_test.go;
//   - both real programs against a real Ceph, in ceph_test.go, upgrade_test.go and volumes_test.go. These are built
//     on site_test.go.
package provider_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

const (
	chart  = "../../../../charts/storage-client-operator"
	crdDir = "../../../api/crds"

	// tenant is spec.tenant of the consumer "shop".
	tenant = "0123456789abcdef"
)

var (
	env *testenv.Env

	// providerOnly are Helm's arguments for a release without the client operator.
	providerOnly = []string{"--set", "client.enabled=false,provider.enabled=true,provider.blockPools={rbd}"}
)

func TestMain(m *testing.M) {
	keepEnv := func(started *testenv.Env) error {
		env = started

		return nil
	}

	testenv.Main(m, testenv.Options{CRDs: []string{crdDir}}, keepEnv, ocs.AddToScheme, storage.AddToScheme)
}

// newAdminClient returns an administrator's client with no rate limit.
func newAdminClient(t *testing.T, cluster *testenv.Env) client.Client {
	t.Helper()

	unthrottled := rest.CopyConfig(cluster.Config)
	unthrottled.QPS = -1

	api, err := client.New(unthrottled, client.Options{})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return api
}

// newConsumer returns the active consumer "shop" with the ticket t1, and with the overlays merged into it.
func newConsumer(overlays ...string) *storage.StorageConsumer {
	const base = `
metadata: {name: shop}
spec: {tenant: '` + tenant + `', state: Active, ticketID: t1, clientName: cluster}`

	return testkit.FromYAML[storage.StorageConsumer](append([]string{base}, overlays...)...)
}

// newShare returns a granted block share of that consumer, with the overlays merged into it.
func newShare(claim string, overlays ...string) *storage.StorageShare {
	const manifest = `
metadata: {name: %s}
spec: {consumer: shop, tenant: '%s', claim: %s, pool: rbd, state: Granted}`

	base := fmt.Sprintf(manifest, share.Name(tenant, claim), tenant, claim)

	return testkit.FromYAML[storage.StorageShare](append([]string{base}, overlays...)...)
}

func inNamespace(namespace string) string {
	return "{metadata: {namespace: " + namespace + "}}"
}

func mergePatch(text string) client.Patch {
	return client.RawPatch(types.MergePatchType, []byte(text))
}

// notFound matches the error for an object that does not exist.
func notFound() OmegaMatcher {
	return MatchError(ContainSubstring("not found"))
}
