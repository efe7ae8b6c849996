package integration_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/hosted"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

// model stands in for Cluster API, etcd-druid, the namespace controller and an approver.
type model struct {
	// approves has the approver approve whatever awaits, and stuck keeps every machine and Etcd as it is.
	approves, stuck atomic.Bool
	key             seal.Key
	configure       func(*config.Config)
	hosted          hostedClusters
}

func newModel() *model { return &model{key: key, configure: func(*config.Config) {}} }

func (*model) Run(context.Context, *corev1.Pod, client.Reader) (bool, string) { return true, "" }
func (*model) Stop(*corev1.Pod)                                               {}
func (*model) Tick() bool                                                     { return false }

func (m *model) State() string {
	return m.hosted.state()
}

// Check holds that every manager has an approval, and that no workers are newer than their control plane.
func (*model) Check(ctx context.Context, objects client.Reader) error {
	var managers clusterv1.ClusterManagerList
	workers, err := capi.MachineDeployment.List(ctx, objects)
	err = errors.Join(err, objects.List(ctx, &managers))
	for i, m := range managers.Items {
		if _, valid := key.ReadGrant(&managers.Items[i]); !valid && m.Annotations[seal.StagesAnnotation] != "" {
			err = fmt.Errorf("manager %s has been acted on with no approval", m.Name)
		}
	}

	for i := range workers {
		masters := capi.ControlPlane.New()
		_ = objects.Get(ctx, client.ObjectKey{
			Namespace: workers[i].GetNamespace(),
			Name:      foreignkind.Text(&workers[i], "spec", "clusterName") + "-control-plane",
		}, masters)

		running := foreignkind.Text(masters, "status", "version")
		if running != "" && foreignkind.Text(&workers[i], "spec", "template", "spec", "version") > running {
			err = fmt.Errorf("the workers are upgraded while the control plane runs %s", running)
		}
	}

	return err
}

func (m *model) Act(ctx context.Context, api client.Client, _ string) error {
	var failures []error
	for _, kind := range []foreignkind.Kind{capi.Cluster, capi.ControlPlane, capi.MachineDeployment, hosted.Etcd} {
		all, err := kind.List(ctx, api)
		for i := range all {
			if !m.stuck.Load() && foreignkind.Number(&all[i], "status", "observedGeneration") != all[i].GetGeneration() {
				err = errors.Join(err, makeReady(ctx, api, &all[i]))
			}
		}

		failures = append(failures, err)
	}

	for _, name := range []string{"ClusterClaim", "ClusterUpdateClaim"} {
		all, err := foreignkind.Kind{APIVersion: claimv1.GroupVersion.String(), Name: name}.List(ctx, api)
		for i := range all {
			if m.approves.Load() && foreignkind.Condition(&all[i], component.ConditionStalled).Reason == "AwaitingApproval" && foreignkind.Text(&all[i], "status", "phase") == "Awaiting" {
				if refusal := decide(ctx, api, &all[i], claimv1.Approved); !apierrors.IsForbidden(refusal) {
					err = errors.Join(err, refusal)
				}
			}
		}

		failures = append(failures, err)
	}

	return errors.Join(append(failures, emptyNamespaces(ctx, api))...)
}

func decide(ctx context.Context, api client.Client, object client.Object, phase claimv1.Phase) error {
	return api.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"status": {"phase": %q}}`, phase)))
}

func makeReady(ctx context.Context, api client.Client, object *unstructured.Unstructured) (err error) {
	replicas := foreignkind.Number(object, "spec", "replicas")
	holds := func(name string) metav1.Condition {
		return metav1.Condition{Type: name, Status: metav1.ConditionTrue, ObservedGeneration: object.GetGeneration()}
	}

	if object.GetKind() == hosted.Etcd.Name {
		err = api.Create(ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: "etcd-client-tls"},
			Data:       map[string][]byte{"tls.crt": []byte("first")},
		})
	}

	patch := seal.Text(foreignkind.Fields{"status": foreignkind.Fields{
		"observedGeneration": object.GetGeneration(),
		"version":            foreignkind.Text(object, "spec", "version"),
		"conditions":         []metav1.Condition{holds("Available"), holds("Ready")},
		"replicas":           replicas,
		"readyReplicas":      replicas,
		"availableReplicas":  replicas,
		"upToDateReplicas":   replicas,
	}})

	return errors.Join(client.IgnoreAlreadyExists(err), client.IgnoreNotFound(api.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(patch)))))
}

func emptyNamespaces(ctx context.Context, api client.Client) error {
	var all corev1.NamespaceList
	err := api.List(ctx, &all, client.HasLabels{"claims.quartet.dev/cluster-id"})
	for _, namespace := range all.Items {
		if namespace.DeletionTimestamp == nil {
			continue
		}

		for _, kind := range []client.Object{&corev1.Secret{}, &corev1.Service{}, &appsv1.Deployment{}, &networkingv1.NetworkPolicy{}, hosted.Etcd.New()} {
			err = errors.Join(err, api.DeleteAllOf(ctx, kind, client.InNamespace(namespace.Name)))
		}

		namespace.Spec.Finalizers = nil
		err = errors.Join(err, api.SubResource("finalize").Update(ctx, &namespace))
	}

	return err
}
