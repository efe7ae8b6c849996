// These tests run the controller of EtcdCopyBackupsTask against a real API server, under the chart's RBAC. The test
// kit plays the Job controller and the kubelet, and a model decides how each pod ends.
package copytask_test

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/copytask"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type task = v1alpha1.EtcdCopyBackupsTask

const (
	testImage = "example.invalid/agent:1"

	// taskUIDAnnotation is on a task's pods.
	taskUIDAnnotation = "etcd.quartet.dev/copy-task"
)

var suite = testkit.Suite[*task, copytask.State, *model]{
	Scheme:    scheme.Scheme,
	CRDs:      crds.FS,
	NewModel:  newModel,
	Define:    defineWith(testImage),
	Normalize: removeUIDs,
	Immutable: true,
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

func defineWith(agentImage string) func(*model, testkit.Outside) copytask.Definition {
	return func(*model, testkit.Outside) copytask.Definition {
		return copytask.Define(config.Default().Controllers, agentImage)
	}
}

// removeUIDs removes the labels and annotations that hold a UID, which differs from run to run.
func removeUIDs(object *unstructured.Unstructured) {
	places := [][]string{
		{"metadata", "labels"},
		{"metadata", "annotations"},
		{"spec", "selector", "matchLabels"},
		{"spec", "template", "metadata", "labels"},
		{"spec", "template", "metadata", "annotations"},
	}

	for _, place := range places {
		for _, key := range []string{batchv1.ControllerUidLabel, "controller-uid", taskUIDAnnotation} {
			unstructured.RemoveNestedField(object.Object, append(place, key)...)
		}
	}
}

// taskWith returns a task called "move" between two S3 buckets, with the YAML merged into its spec.
func taskWith(spec string) *task {
	const move = `{
		metadata: {name: move},
		spec: {
			sourceStore: {provider: S3, container: old, prefix: etcd, secretRef: {name: keys}},
			targetStore: {provider: S3, container: new, prefix: etcd, secretRef: {name: keys}}}}`

	return testkit.FromYAML[task](move, "{spec: "+spec+"}")
}

func storeSecret(name string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		StringData: map[string]string{
			"region":          "the-test-region",
			"accessKeyID":     "THE-TEST-KEY-ID",
			"secretAccessKey": "the-test-secret-key",
		},
	}
}
