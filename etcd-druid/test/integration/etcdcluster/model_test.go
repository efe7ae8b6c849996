package etcdcluster_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// model plays the pods of a template. Each is ready at once, unless its image cannot be pulled.
type model struct{}

func (model) Run(_ context.Context, pod *corev1.Pod, _ client.Reader) (ready bool, waiting string) {
	return pod.Spec.Containers[0].Image != unpullableImage, ""
}

func (model) Stop(*corev1.Pod) {}
func (model) Tick() bool       { return false }
func (model) State() string    { return "" }

// Check has two invariants: no claim is deleted, and the Etcd of an EtcdCluster has TLS on both ports.
func (model) Check(ctx context.Context, objects client.Reader) error {
	var claims corev1.PersistentVolumeClaimList
	if err := objects.List(ctx, &claims); err != nil {
		return err
	}

	for _, claim := range claims.Items {
		if claim.DeletionTimestamp != nil {
			return fmt.Errorf("claim %s has been deleted", claim.Name)
		}
	}

	var etcds v1alpha1.EtcdList
	if err := objects.List(ctx, &etcds); err != nil {
		return err
	}

	for _, child := range etcds.Items {
		issued := ptr.Deref(child.Spec.Certificates, v1alpha1.Certificates{})
		hasTLS := issued.Client && issued.Peer

		if len(child.OwnerReferences) > 0 && !hasTLS {
			return fmt.Errorf("the Etcd %s has no TLS", child.Name)
		}
	}

	return nil
}

// fakeEtcdController reports every member as ready, and stalls on an image that cannot be pulled. Its state is the
// Etcd itself.
func fakeEtcdController() testkit.Companion {
	return testkit.NewCompanion(component.Definition[*v1alpha1.Etcd, *v1alpha1.Etcd]{
		Operator:  "etcd-druid",
		Finalizer: v1alpha1.Finalizer,
		New:       func() *v1alpha1.Etcd { return &v1alpha1.Etcd{} },
		Observe: func(_ context.Context, _ *component.View, db *v1alpha1.Etcd) (*v1alpha1.Etcd, error) {
			return db, nil
		},
		Registry: component.Registry[*v1alpha1.Etcd]{
			component.Action[*v1alpha1.Etcd]{Name: "members", Run: runFakeMembers},
		},
		Status: func(db, _ *v1alpha1.Etcd, _ component.Report) []metav1.Condition {
			db.Status.Replicas = db.Spec.Replicas
			db.Status.ReadyReplicas = db.Spec.Replicas

			return nil
		},
	})
}

func runFakeMembers(_ context.Context, _ *component.Pass, db *v1alpha1.Etcd) (outcome.Outcome, error) {
	if ptr.Deref(db.Spec.Etcd.Image, "") == unpullableImage {
		return outcome.Blocked("RolloutStuck", "the image cannot be pulled"), nil
	}

	return outcome.Done(), nil
}
