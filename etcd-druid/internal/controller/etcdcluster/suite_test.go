package etcdcluster

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/quartet-operators/quartet/shared/progress"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/crds"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/shortway"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type cluster = v1beta1.EtcdCluster

const (
	unpullable = "example.invalid/missing:1"
	ownPods    = `{serviceName: peers, selector: {matchLabels: {app: db}}, ports: [{name: client, port: 2379}], template: {labels: {app: db},
		spec: {containers: [{name: etcd, image: "example.invalid/etcd:1", ports: [{containerPort: 2379}], env: [{name: INITIAL_CLUSTER_SIZE, value: "1"}]}]}}}`
)

// suite runs the operator under the chart's RBAC. The Etcd's controller has a kit of its own, and here a stand-in.
var suite = testkit.Suite[*cluster, State, model]{
	Scheme:   scheme.Scheme,
	CRDs:     crds.FS,
	NewModel: func() model { return model{} },
	Define:   func(model, testkit.Outside) Definition { return Define() },
	Beside:   func(model, testkit.Outside) []testkit.Companion { return []testkit.Companion{standIn()} },
}

func standIn() testkit.Companion {
	type etcd = *v1alpha1.Etcd
	return testkit.NewCompanion(component.Definition[etcd, etcd]{
		Operator:  shortway.Operator,
		Finalizer: v1alpha1.Finalizer,
		New:       func() etcd { return &v1alpha1.Etcd{} },
		Observe:   func(_ context.Context, _ *component.View, e etcd) (etcd, error) { return e, nil },
		Registry: component.Registry[etcd]{component.Action[etcd]{
			Name: "members",
			Run: func(_ context.Context, _ *component.Pass, e etcd) (outcome.Outcome, error) {
				if ptr.Deref(e.Spec.Etcd.Image, "") == unpullable {
					return outcome.Blocked("RolloutStuck", "the image cannot be pulled"), nil
				}

				return outcome.Done(), nil
			},
		}},
		Status: func(e, _ etcd, _ component.Report) []metav1.Condition {
			e.Status.Replicas = e.Spec.Replicas
			e.Status.ReadyReplicas = e.Spec.Replicas

			return nil
		},
	})
}

type model struct{}

func (model) Run(_ context.Context, pod *corev1.Pod, _ client.Reader) (bool, string) {
	return pod.Spec.Containers[0].Image != unpullable, ""
}

func (model) Stop(*corev1.Pod) {}
func (model) Tick() bool       { return false }
func (model) State() string    { return "" }

// Check holds that no claim is deleted, and that no Etcd of a cluster lacks TLS.
func (model) Check(ctx context.Context, objects client.Reader) error {
	var claims corev1.PersistentVolumeClaimList
	var etcds v1alpha1.EtcdList
	err := errors.Join(objects.List(ctx, &claims), objects.List(ctx, &etcds))

	for _, claim := range claims.Items {
		if claim.DeletionTimestamp != nil {
			return fmt.Errorf("claim %s has been deleted", claim.Name)
		}
	}

	for _, etcd := range etcds.Items {
		issued := etcd.Spec.Certificates
		if len(etcd.OwnerReferences) > 0 && (issued == nil || !issued.Client || !issued.Peer) {
			return fmt.Errorf("the Etcd %s has no TLS", etcd.Name)
		}
	}

	return err
}

// clusterWith is called "db", and has the YAML merged into its spec.
func clusterWith(specs ...string) *cluster {
	result := &cluster{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	decode(&result.Spec, specs...)

	return result
}

func editing(spec string) func(*cluster) { return func(c *cluster) { decode(&c.Spec, spec) } }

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
