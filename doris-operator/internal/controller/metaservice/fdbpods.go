package metaservice

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

const fdbContainer = "foundationdb"

// fdbPods is what the defaults for FoundationDB's pods turn on. Its operator replaces every pod for a change to
// them, so a cluster keeps those that it was created with.
type fdbPods struct {
	// present is nil until the FoundationDBCluster exists.
	present        *corev1.PodSpec
	assignsUserIDs bool
}

func observeFDBPods(
	ctx context.Context, view *component.View, key client.ObjectKey, cached *unstructured.Unstructured,
) (fdbPods, error) {
	assignsUserIDs, err := view.AssignsUserIDs()
	if err != nil {
		return fdbPods{}, err
	}

	// The cache lacks one that Apache's operator has made.
	fdb := cached.DeepCopy()
	if fdb.GetName() == "" {
		if err := view.Live().Get(ctx, key, fdb); err != nil {
			return fdbPods{assignsUserIDs: assignsUserIDs}, client.IgnoreNotFound(err)
		}
	}

	spec, _, _ := unstructured.NestedMap(fdb.Object, "spec", "processes", "general", "podTemplate", "spec")

	present := &corev1.PodSpec{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(spec, present); err != nil {
		return fdbPods{}, fmt.Errorf("reading the pod template of FoundationDBCluster %s: %w", key.Name, err)
	}

	return fdbPods{present: present, assignsUserIDs: assignsUserIDs}, nil
}

func (p fdbPods) template(fdb metaservicev1.FoundationDB, pullSecrets pods.PullSecrets) corev1.PodTemplateSpec {
	security := p.securityContext()
	sidecarResources := nodegroup.Resources(ptr.Deref(fdb.SidecarResources, corev1.ResourceRequirements{}))

	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: fdb.Labels, Annotations: fdb.Annotations},
		Spec: corev1.PodSpec{
			Containers: []corev1.Container{
				{
					Name:            fdbContainer,
					Resources:       nodegroup.Resources(fdb.ResourceRequirements),
					SecurityContext: security,
				},
				{Name: "foundationdb-kubernetes-sidecar", Resources: sidecarResources, SecurityContext: security},
			},
			InitContainers: []corev1.Container{
				{Name: "foundationdb-kubernetes-init", Resources: sidecarResources, SecurityContext: security},
			},
			ServiceAccountName:        fdb.ServiceAccount,
			ImagePullSecrets:          p.defaultPullSecrets(pullSecrets).Or(fdb.ImagePullSecrets),
			NodeSelector:              fdb.NodeSelector,
			Affinity:                  fdb.Affinity,
			Tolerations:               fdb.Tolerations,
			TopologySpreadConstraints: fdb.TopologySpreadConstraints,
			PriorityClassName:         fdb.PriorityClassName,
		},
	}
}

// securityContext is root's, since a fresh volume belongs to root, unless the platform gives both to another user.
func (p fdbPods) securityContext() *corev1.SecurityContext {
	if p.assignsUserIDs && !p.namesUser() {
		return nil
	}

	return &corev1.SecurityContext{RunAsUser: new(int64(0))}
}

func (p fdbPods) namesUser() bool {
	if p.present == nil {
		return false
	}

	server := pods.Container(p.present, fdbContainer)

	return server != nil && server.SecurityContext != nil && server.SecurityContext.RunAsUser != nil
}

func (p fdbPods) defaultPullSecrets(ofOperator pods.PullSecrets) pods.PullSecrets {
	if p.present == nil {
		return ofOperator
	}

	return slices.DeleteFunc(slices.Clone(ofOperator), func(name string) bool {
		return !slices.Contains(p.present.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	})
}
