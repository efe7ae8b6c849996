package opstask

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/kitmodel"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/podsettings"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type (
	task     = v1alpha1.EtcdOpsTask
	model    = kitmodel.Model
	scenario = testkit.Scenario[*task, *model]
)

// suite runs the task's controller and the Etcd's together, under the chart's RBAC.
var suite = testkit.Suite[*task, State, *model]{
	Scheme:    scheme.Scheme,
	CRDs:      crds.FS,
	NewModel:  kitmodel.New,
	Normalize: kitmodel.Normalize,
	Immutable: true,
	Define:    func(*model, testkit.Outside) Definition { return Define(config.Default().Controllers.EtcdOpsTask) },
	Beside: func(m *model, outside testkit.Outside) []testkit.Companion {
		defaults := images.Defaults{Etcd: "example.invalid/etcd:v3.6.1", Agent: "example.invalid/agent:1"}
		return []testkit.Companion{testkit.NewCompanion(etcd.Define(config.Default().Controllers, defaults, m.Counted(outside)))}
	},
}

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{"../../../api/crds"}}, func(started *testenv.Env) (err error) {
		suite.Env = started
		suite.Account, err = started.InstallChartRBAC("../../../../charts/etcd-druid")

		return err
	}, v1alpha1.AddToScheme)
}

func decode(text string, into any) {
	if err := yaml.UnmarshalStrict([]byte(text), into); err != nil {
		panic(err)
	}
}

// taskWith is a task for the Etcd "db", with the config in YAML.
func taskWith(config string) *task {
	result := &task{ObjectMeta: metav1.ObjectMeta{Name: "chore"}, Spec: v1alpha1.EtcdOpsTaskSpec{EtcdName: "db"}}
	decode(config, &result.Spec.Config)

	return result
}

// cluster is the Etcd "db", with backups.
func cluster(replicas int32) []client.Object {
	db := &v1alpha1.Etcd{ObjectMeta: metav1.ObjectMeta{Name: "db"}, Spec: v1alpha1.EtcdSpec{Replicas: replicas}}
	decode("{store: {provider: S3, container: backups, prefix: db}}", &db.Spec.Backup)

	return []client.Object{db}
}

func TestKit(t *testing.T) {
	const (
		full     = "{onDemandSnapshot: {type: full}}"
		delta    = "{onDemandSnapshot: {type: delta}}"
		restore  = "{restore: {}}"
		recovery = "{recoverQuorum: {}}"
	)

	announced := func(config string, values ...string) testkit.Field {
		return testkit.Field{With: "{config: " + config + "}", Values: values, Announced: true}
	}
	kit := suite
	kit.Fit = podsettings.Fit
	kit.Fields = testkit.Fields[*task]{
		Resource: taskWith("{}"),
		Objects:  cluster(1),
		ByPath: map[string]testkit.Field{
			"spec.etcdName":                                    announced(full, "another"),
			"spec.ttlSecondsAfterFinished":                     announced(full, "7200"),
			"spec.config.onDemandSnapshot.type":                announced(full, "delta"),
			"spec.config.onDemandSnapshot.isFinal":             announced(full, "true"),
			"spec.config.onDemandSnapshot.timeoutSecondsFull":  announced(full, "300"),
			"spec.config.onDemandSnapshot.timeoutSecondsDelta": announced(delta, "300"),
			"spec.config.restore.toRevision":                   announced(restore, "1"),
			"spec.config.restore.toTime":                       announced(restore, "'2026-03-01T14:05:00Z'"),
			"spec.config.defragment.timeoutSeconds":            announced("{defragment: {}}", "300"),
			"spec.config.recoverQuorum.skipBackup":             announced(recovery, "true"),
		},
	}

	kit.Scenarios = []scenario{
		{Name: "snapshot", Objects: cluster(1), Resource: taskWith(full)},
		{
			Name:     "restore",
			Objects:  cluster(1),
			Resource: taskWith("{restore: {toRevision: 2}}"),
			Once:     true,
			Given: func(m *model) {
				m.Write()
				m.Write()
			},
		},
		{
			Name:     "recover",
			Objects:  cluster(2),
			Resource: taskWith(recovery),
			Once:     true,
			Given: func(m *model) {
				m.Write()
				m.Wipe(m.VolumeOf("db-0"))
			},
		},
		{Name: "defragment", Objects: cluster(2), Resource: taskWith("{defragment: {}}")},
		{
			Name:     "delete",
			Objects:  cluster(1),
			Resource: taskWith(delta),
			Steps:    []testkit.Step[*task, *model]{{Name: "delete", Delete: true}},
		},
	}

	kit.Run(t)
}
