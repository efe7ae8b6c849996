// These tests run the controllers of EtcdOpsTask and Etcd together, against a real API server and under the chart's
// RBAC. Package kitmodel plays the members.
package opstask_test

import (
	"testing"

	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/opstask"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/kitmodel"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type (
	task  = v1alpha1.EtcdOpsTask
	model = kitmodel.Model
)

// The settings of each kind of task, in YAML.
const (
	fullSnapshot  = "{onDemandSnapshot: {type: full}}"
	deltaSnapshot = "{onDemandSnapshot: {type: delta}}"
	restore       = "{restore: {}}"
	recoverQuorum = "{recoverQuorum: {}}"
	defragment    = "{defragment: {}}"
)

var suite = testkit.Suite[*task, opstask.State, *model]{
	Scheme:    scheme.Scheme,
	CRDs:      crds.FS,
	NewModel:  kitmodel.New,
	Normalize: kitmodel.Normalize,
	Immutable: true,
	Define:    define,
	Beside:    etcdController,
}

func define(*model, testkit.Outside) opstask.Definition {
	return opstask.Define(config.Default().Controllers.EtcdOpsTask)
}

func etcdController(members *model, outside testkit.Outside) []testkit.Companion {
	defaultImages := images.Defaults{Etcd: "example.invalid/etcd:v3.6.1", Agent: "example.invalid/agent:1"}
	definition := etcd.Define(config.Default().Controllers, defaultImages, members.Counted(outside))

	return []testkit.Companion{testkit.NewCompanion(definition)}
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

// taskWith returns a task called "chore" for the Etcd "db", with its spec.config in YAML.
func taskWith(settings string) *task {
	return testkit.FromYAML[task]("{metadata: {name: chore}, spec: {etcdName: db, config: " + settings + "}}")
}

// etcdWithBackups returns the Etcd "db".
func etcdWithBackups(replicas int32) []client.Object {
	db := testkit.FromYAML[v1alpha1.Etcd](`{
		metadata: {name: db},
		spec: {backup: {store: {provider: S3, container: backups, prefix: db}}}}`)
	db.Spec.Replicas = replicas

	return []client.Object{db}
}
