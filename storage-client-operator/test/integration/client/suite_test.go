// Package client_test runs storage-client-operator's three controllers together, against a real API server and
// simulated providers.
//
// This file sets up the suite, fixtures_test.go builds resources, and world_test.go has the helpers of a test.
package client_test

import (
	"context"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/api/crds"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/storageclaim"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/storageclient"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/optionalcrds"
)

const (
	chart  = "../../../../charts/storage-client-operator"
	crdDir = "../../../api/crds"
)

type (
	storageClient = ocs.StorageClient
	storageClaim  = ocs.StorageClaim
	driverSet     = storage.DriverSet
)

var (
	env     *testenv.Env
	release *testenv.Release
	admin   client.Client
)

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{crdDir}}, prepare, ocs.AddToScheme, storage.AddToScheme)
}

// prepare installs the chart and the optional kinds in the API server that the tests share.
func prepare(started *testenv.Env) error {
	env = started

	var err error

	admin, err = newUnthrottledClient(env.Config)
	if err != nil {
		return err
	}

	release, err = env.InstallRelease(chart)
	if err != nil {
		return err
	}

	return optionalcrds.Install(env,
		platform.SnapshotClass,
		platform.SnapshotContent,
		platform.AddonsNode,
		platform.PrometheusRule,
		platform.Subscription,
		platform.ClusterQuota,
		platform.SCC,
		platform.ConsolePlugin,
		platform.ClusterVersion,
		platform.DNS,
	)
}

func newUnthrottledClient(config *rest.Config) (client.Client, error) {
	unthrottled := rest.CopyConfig(config)
	unthrottled.QPS = -1

	return client.New(unthrottled, client.Options{})
}

func defineClients(m model, outside testkit.Outside) component.Definition[*storageClient, storageclient.State] {
	return storageclient.Define(storageclient.Options{
		Namespace: release.Namespace,
		Remote:    odfprovider.Client(outside, m.first, m.second),
	})
}

func defineClaims(m model, outside testkit.Outside) component.Definition[*storageClaim, storageclaim.State] {
	return storageclaim.Define(storageclaim.Options{
		Namespace: release.Namespace,
		Remote:    odfprovider.Client(outside, m.first, m.second),
	})
}

func defineDriverSets(model, testkit.Outside) component.Definition[*driverSet, driverset.State] {
	return driverset.Define(driverset.Options{Namespace: release.Namespace})
}

// newSuite returns a suite for one controller, with the other two running beside it.
func newSuite[R component.Resource, S any](
	define func(model, testkit.Outside) component.Definition[R, S],
) testkit.Suite[R, S, model] {
	return testkit.Suite[R, S, model]{
		Env:       env,
		Account:   release.Account,
		Namespace: release.Namespace,
		Confined:  true,
		Scheme:    scheme.Scheme,
		CRDs:      crds.FS,
		NewModel:  resetAndNewModel,
		Define:    define,
		Fit:       setPodLimits,
		// The pin is no secret. A mismatch is reported with the pin that the provider shows in every handshake.
		PublicKeys: []string{"pin"},
		Beside:     otherControllers[R],
	}
}

// otherControllers returns the controllers of all kinds but R.
func otherControllers[R component.Resource](m model, outside testkit.Outside) []testkit.Companion {
	clients := testkit.NewCompanion(defineClients(m, outside))
	claims := testkit.NewCompanion(defineClaims(m, outside))
	driverSets := testkit.NewCompanion(defineDriverSets(m, outside))

	var underTest R

	switch any(underTest).(type) {
	case *storageClient:
		return []testkit.Companion{claims, driverSets}
	case *storageClaim:
		return []testkit.Companion{clients, driverSets}
	default:
		return []testkit.Companion{clients, claims}
	}
}

// resetAndNewModel also empties the Role that the operator fills in. The Role belongs to the chart, so the kit would
// leave it as the last run did, and two runs would differ in their writes.
func resetAndNewModel() model {
	const name = "ocs-client-operator-csi-rbd-plugin-secrets"

	role := &rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Namespace: release.Namespace, Name: name}}
	if err := admin.Patch(context.Background(), role, mergePatch(`{"rules": null}`)); err != nil {
		panic(err)
	}

	return newModel()
}

// setPodLimits gives a DriverSet's pods the limits that a namespace with a strict policy requires.
func setPodLimits(object client.Object) {
	const (
		limited = "{resources: {limits: {cpu: 500m, memory: 256Mi}}}"
		spec    = "spec: {provisioners: " + limited + ", nodePlugins: " + limited + ", console: " + limited + "}"
	)

	if set, isDriverSet := object.(*driverSet); isDriverSet {
		testkit.Merging[*driverSet](spec)(set)
	}
}

func mergePatch(text string) client.Patch {
	return client.RawPatch(types.MergePatchType, []byte(text))
}
