package copytask

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type task = v1alpha1.EtcdCopyBackupsTask

const testImage = "example.invalid/agent:1"

// suite runs the operator under the chart's RBAC.
var suite = testkit.Suite[*task, State, *model]{
	Scheme:    scheme.Scheme,
	CRDs:      crds.FS,
	NewModel:  newModel,
	Define:    defineWith(testImage),
	Normalize: normalize,
	Immutable: true,
}

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{"../../../api/crds"}}, func(started *testenv.Env) (err error) {
		suite.Env = started
		suite.Account, err = started.InstallChartRBAC("../../../../charts/etcd-druid")

		return err
	}, v1alpha1.AddToScheme)
}

func defineWith(image string) func(*model, testkit.Outside) Definition {
	return func(*model, testkit.Outside) Definition {
		return Define(image, storeaccess.HostRoots{store.DefaultHostPath}, nil, 1)
	}
}

// normalize removes the copies of UIDs.
func normalize(object *unstructured.Unstructured) {
	for _, at := range [][]string{
		{"metadata", "labels"},
		{"metadata", "annotations"},
		{"spec", "selector", "matchLabels"},
		{"spec", "template", "metadata", "labels"},
		{"spec", "template", "metadata", "annotations"},
	} {
		for _, key := range []string{batchv1.ControllerUidLabel, "controller-uid", taskAnnotation} {
			unstructured.RemoveNestedField(object.Object, append(at, key)...)
		}
	}
}

// taskWith is a task called "move" between two S3 buckets, with the YAML merged into its spec.
func taskWith(spec string) *task {
	result := &task{ObjectMeta: metav1.ObjectMeta{Name: "move"}}
	for _, text := range []string{`{
		sourceStore: {provider: S3, container: old, prefix: etcd, secretRef: {name: keys}},
		targetStore: {provider: S3, container: new, prefix: etcd, secretRef: {name: keys}}}`, spec,
	} {
		if err := yaml.UnmarshalStrict([]byte(text), &result.Spec); err != nil {
			panic(err)
		}
	}

	return result
}

func keys(name string) client.Object {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		StringData: map[string]string{
			"region":          "the-test-region",
			"accessKeyID":     "THE-TEST-KEY-ID",
			"secretAccessKey": "the-test-secret-key",
		},
	}
}
