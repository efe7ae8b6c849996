package etcdbackup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/quartet-operators/quartet/shared/progress"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type backup = v1beta1.EtcdBackup

const (
	testImage = "example.invalid/agent:1"
	// inlineKey is too short for the kit to take the resource itself for a leak.
	inlineKey = "hunter2"

	plain  = "{endpoints: 'etcd.example.invalid:2379'}"
	toS3   = "{store: {provider: S3, container: backups, prefix: db, secretRef: {name: keys}}}"
	toCOS  = "{cos: {bucket: backups-1, region: ap-beijing, secretId: me, secretKey: " + inlineKey + "}}"
	ownJob = "{job: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: own, image: example.invalid/own}]}}}}}}"
)

// suite runs the operator under the chart's RBAC.
var suite = testkit.Suite[*backup, State, *model]{
	Scheme:    scheme.Scheme,
	CRDs:      crds.FS,
	NewModel:  func() *model { return &model{} },
	Normalize: normalize,
	Define: func(*model, testkit.Outside) Definition {
		return Define(testImage, storeaccess.HostRoots{store.DefaultHostPath}, nil)
	},
}

// normalize removes the copies of UIDs.
func normalize(object *unstructured.Unstructured) {
	for _, at := range [][]string{
		{"metadata", "labels"},
		{"spec", "selector", "matchLabels"},
		{"spec", "template", "metadata", "labels"},
	} {
		for _, key := range []string{batchv1.ControllerUidLabel, "controller-uid"} {
			unstructured.RemoveNestedField(object.Object, append(at, key)...)
		}
	}
}

// model says when a run is due, and how it ends. The tests of etcd-agent show what a run does.
type model struct {
	mu     sync.Mutex
	due    bool
	code   int32
	report string
}

func running(code int32, report string) func(*model) {
	return func(m *model) {
		m.mu.Lock()
		defer m.mu.Unlock()

		m.due = true
		m.code = code
		m.report = report
	}
}

func (m *model) Due(*batchv1.CronJob) (due bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	due = m.due
	m.due = false

	return due
}

func (m *model) Exit(*corev1.Pod) (int32, string, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	return m.code, m.report, true
}

func (*model) Run(context.Context, *corev1.Pod, client.Reader) (bool, string) { return true, "" }
func (*model) Stop(*corev1.Pod)                                               {}
func (*model) Tick() bool                                                     { return false }
func (*model) State() string                                                  { return "" }

// Check holds that the operator writes no inline key into a CronJob, and lets no two agents overlap.
func (*model) Check(ctx context.Context, objects client.Reader) error {
	var cronJobs batchv1.CronJobList
	err := objects.List(ctx, &cronJobs, client.MatchingLabels{"app.kubernetes.io/managed-by": "etcd-druid"})

	for _, cronJob := range cronJobs.Items {
		text, _ := json.Marshal(cronJob)
		if strings.Contains(string(text), inlineKey) {
			return errors.New("the CronJob has the key")
		}

		if strings.Contains(string(text), testImage) && cronJob.Spec.ConcurrencyPolicy != batchv1.ForbidConcurrent {
			return errors.New("the agent's runs may overlap")
		}
	}

	return err
}

// backupWith is called "nightly", and has the YAML merged into its spec.
func backupWith(specs ...string) *backup {
	result := &backup{ObjectMeta: metav1.ObjectMeta{Name: "nightly"}}
	decode(&result.Spec, specs...)

	return result
}

func editing(spec string) func(*backup) { return func(b *backup) { decode(&b.Spec, spec) } }

func secret(name string, data map[string][]byte) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: data}
}

func keys(name string) client.Object {
	return secret(name, map[string][]byte{
		"region":  []byte("the-test-region"),
		idKey:     []byte("THE-TEST-KEY-ID"),
		secretKey: []byte("the-test-secret-key"),
	})
}

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{"../../../api/crds"}}, func(started *testenv.Env) (err error) {
		suite.Env = started
		suite.Account, err = started.InstallChartRBAC("../../../../charts/etcd-druid")

		return err
	}, v1alpha1.AddToScheme, v1beta1.AddToScheme)
}

func decode(into any, texts ...string) {
	for _, text := range texts {
		if err := yaml.UnmarshalStrict([]byte(text), into); err != nil {
			panic(err)
		}
	}
}

// conditionOf is "Status Reason: message".
func conditionOf(resource component.Resource, name string) string {
	found := meta.FindStatusCondition(progress.Of(resource).Conditions, name)
	if found == nil {
		return "absent"
	}

	return fmt.Sprintf("%s %s: %s", found.Status, found.Reason, found.Message)
}
