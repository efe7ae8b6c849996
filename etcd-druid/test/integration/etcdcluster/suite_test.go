// These tests run the controller of EtcdCluster against a real API server, under the chart's RBAC.
package etcdcluster_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcdcluster"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type cluster = v1beta1.EtcdCluster

const (
	unpullableImage = "example.invalid/missing:1"

	// ownPods is the spec of a cluster with a template.
	ownPods = `{
		serviceName: peers,
		selector: {matchLabels: {app: db}},
		ports: [{name: client, port: 2379}],
		template: {
			labels: {app: db},
			spec: {containers: [{
				name: etcd,
				image: "example.invalid/etcd:1",
				ports: [{containerPort: 2379}],
				env: [{name: INITIAL_CLUSTER_SIZE, value: "1"}]}]}}}`
)

// suite has a fake in place of the Etcd's controller, which has tests of its own.
var suite = testkit.Suite[*cluster, etcdcluster.State, model]{
	Scheme:   scheme.Scheme,
	CRDs:     crds.FS,
	NewModel: func() model { return model{} },
	Define:   func(model, testkit.Outside) etcdcluster.Definition { return etcdcluster.Define() },
	Beside:   func(model, testkit.Outside) []testkit.Companion { return []testkit.Companion{fakeEtcdController()} },
}

func TestMain(m *testing.M) {
	options := testenv.Options{CRDs: []string{"../../../api/crds"}}

	testenv.Main(m, options, installChart, v1alpha1.AddToScheme, v1beta1.AddToScheme)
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

// clusterWith returns an EtcdCluster called "db", with the YAML merged into its spec.
func clusterWith(specs ...string) *cluster {
	db := &cluster{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	decode(&db.Spec, specs...)

	return db
}

// setting returns the edit that merges YAML into the spec.
func setting(spec string) func(*cluster) {
	return func(db *cluster) { decode(&db.Spec, spec) }
}

func decode(into any, texts ...string) {
	for _, text := range texts {
		if err := yaml.UnmarshalStrict([]byte(text), into); err != nil {
			panic(err)
		}
	}
}
