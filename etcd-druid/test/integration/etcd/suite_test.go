// These tests run the Etcd controller against a real API server, under the chart's RBAC. The test kit plays the
// StatefulSet controller and the kubelet, and package kitmodel plays the members.
package etcd_test

import (
	"testing"

	"k8s.io/client-go/kubernetes/scheme"

	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/kitmodel"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type model = kitmodel.Model

var testImages = images.Defaults{
	Etcd:   "example.invalid/etcd:v3.6.1",
	Etcd35: "example.invalid/etcd:v3.5.1",
	Agent:  "example.invalid/agent:1",
}

var suite = testkit.Suite[*v1alpha1.Etcd, etcd.State, *model]{
	Scheme:    scheme.Scheme,
	CRDs:      crds.FS,
	NewModel:  kitmodel.New,
	Define:    defineWith(autoReconcile(), testImages),
	Normalize: kitmodel.Normalize,
}

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{"../../../api/crds"}}, installChart, v1alpha1.AddToScheme)
}

func installChart(env *testenv.Env) error {
	account, err := env.InstallChartRBAC("../../../../charts/etcd-druid")
	if err != nil {
		return err
	}

	suite.Env = env
	suite.Account = account

	return nil
}

// autoReconcile returns settings under which an edit is applied at once, as with the chart.
func autoReconcile() config.ControllerConfiguration {
	settings := config.Default().Controllers
	settings.Etcd.EnableEtcdSpecAutoReconcile = true

	return settings
}

// manualReconcile returns settings under which an edit waits for the reconcile annotation.
func manualReconcile() config.ControllerConfiguration {
	return config.Default().Controllers
}

func defineWith(
	settings config.ControllerConfiguration, defaultImages images.Defaults,
) func(*model, testkit.Outside) etcd.Definition {
	return func(members *model, outside testkit.Outside) etcd.Definition {
		return etcd.Define(settings, defaultImages, members.Counted(outside))
	}
}
