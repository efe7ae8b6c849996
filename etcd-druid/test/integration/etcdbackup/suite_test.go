// These tests run the controller of EtcdBackup against a real API server, under the chart's RBAC. The test kit plays
// Kubernetes' controllers, and a model decides when a run is due and how it ends.
package etcdbackup_test

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcdbackup"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type backup = v1beta1.EtcdBackup

const (
	testImage = "example.invalid/agent:1"

	// inlineKey is so short that the kit's search for leaked Secrets does not find it in the resource's own spec.
	inlineKey = "hunter2"
)

// Parts of a spec, in YAML.
const (
	plainEndpoint = "{endpoints: 'etcd.example.invalid:2379'}"
	toS3          = "{store: {provider: S3, container: backups, prefix: db, secretRef: {name: keys}}}"
	toCOS         = "{cos: {bucket: backups-1, region: ap-beijing, secretId: me, secretKey: " + inlineKey + "}}"

	ownJob = `{job: {jobTemplate: {spec: {template: {spec: {
		restartPolicy: Never,
		containers: [{name: own, image: example.invalid/own}]}}}}}}`
)

var suite = testkit.Suite[*backup, etcdbackup.State, *model]{
	Scheme:    scheme.Scheme,
	CRDs:      crds.FS,
	NewModel:  func() *model { return &model{} },
	Normalize: removeUIDs,
	Define: func(*model, testkit.Outside) etcdbackup.Definition {
		return etcdbackup.Define(config.Default().Controllers, testImage)
	},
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

// removeUIDs removes the labels that hold a Job's UID, which differs from run to run.
func removeUIDs(object *unstructured.Unstructured) {
	places := [][]string{
		{"metadata", "labels"},
		{"spec", "selector", "matchLabels"},
		{"spec", "template", "metadata", "labels"},
	}

	for _, place := range places {
		for _, key := range []string{batchv1.ControllerUidLabel, "controller-uid"} {
			unstructured.RemoveNestedField(object.Object, append(place, key)...)
		}
	}
}

// backupWith returns an EtcdBackup called "nightly", with the YAML merged into its spec.
func backupWith(specs ...string) *backup {
	nightly := &backup{ObjectMeta: metav1.ObjectMeta{Name: "nightly"}}
	for _, spec := range specs {
		setting(spec)(nightly)
	}

	return nightly
}

// setting returns the edit that merges YAML into the spec.
func setting(spec string) func(*backup) {
	return testkit.Merging[*backup]("{spec: " + spec + "}")
}

func secret(name string, data map[string][]byte) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: data}
}

// storeSecret has keys that suit both spec.store and spec.cos.
func storeSecret(name string) *corev1.Secret {
	return secret(name, map[string][]byte{
		"region":    []byte("the-test-region"),
		"secretId":  []byte("THE-TEST-KEY-ID"),
		"secretKey": []byte("the-test-secret-key"),
	})
}
