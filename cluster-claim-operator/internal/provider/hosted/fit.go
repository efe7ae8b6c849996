package hosted

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
)

// namespace is kept out of a service mesh, whose proxy could not reach its control plane past the NetworkPolicy.
func (s State) namespace() *corev1ac.NamespaceApplyConfiguration {
	return corev1ac.Namespace(s.Home).
		WithLabels(map[string]string{
			"pod-security.kubernetes.io/enforce": "restricted",
			"istio-injection":                    "disabled",
		}).
		WithLabels(s.settings.Namespace.Labels).
		WithLabels(map[string]string{homeLabel: s.ID}).
		WithAnnotations(map[string]string{"linkerd.io/inject": "disabled"}).
		WithAnnotations(s.settings.Namespace.Annotations)
}

// place gives a program's pod the administrator's scheduling and pull secrets.
func place(pod *corev1ac.PodSpecApplyConfiguration, name string, fit config.Pods) {
	pod.NodeSelector = fit.NodeSelector
	pod.Affinity = fit.Affinity
	pod.Tolerations = fit.Tolerations

	if fit.PriorityClassName != "" {
		pod.WithPriorityClassName(fit.PriorityClassName)
	}

	for _, secret := range fit.ImagePullSecrets {
		pod.WithImagePullSecrets(corev1ac.LocalObjectReference().WithName(secret.Name))
	}

	for _, spread := range spreadOf(fit) {
		spread.LabelSelector = cmp.Or(spread.LabelSelector, metav1ac.LabelSelector().WithMatchLabels(podLabels(name)))
		pod.WithTopologySpreadConstraints(&spread)
	}
}

func spreadOf(fit config.Pods) []corev1ac.TopologySpreadConstraintApplyConfiguration {
	if len(fit.TopologySpreadConstraints) > 0 {
		return fit.TopologySpreadConstraints
	}

	overNodes := corev1ac.TopologySpreadConstraint().
		WithMaxSkew(1).
		WithTopologyKey(corev1.LabelHostname).
		WithWhenUnsatisfiable(corev1.ScheduleAnyway)

	return []corev1ac.TopologySpreadConstraintApplyConfiguration{*overNodes}
}

// resources are those of the cluster's settings. One of format version 1 has none, and keeps that memory.
func (s State) resources(container, memory string) *corev1ac.ResourceRequirementsApplyConfiguration {
	given := s.settings.Pods.Resources

	return cmp.Or(given[container], given[config.DefaultResources], config.Requests("50m", memory))
}

// readPullSecrets passes over one that is missing, as the kubelet does. A pod that then cannot pull says so.
func (s *State) readPullSecrets(ctx context.Context, view *component.View) error {
	for _, reference := range s.settings.Pods.ImagePullSecrets {
		var secret corev1.Secret

		err := view.Reference(ctx, client.ObjectKey{Namespace: s.operatorNamespace, Name: reference.Name}, &secret)
		if apierrors.IsNotFound(err) {
			continue
		}

		if err != nil {
			return err
		}

		// A mistyped name must not spread another Secret, such as the seal key.
		if secret.Type == corev1.SecretTypeDockerConfigJson || secret.Type == corev1.SecretTypeDockercfg {
			s.pullSecrets = append(s.pullSecrets, secret)
		}
	}

	return nil
}

func (s State) renderPullSecrets() []runtime.ApplyConfiguration {
	var copies []runtime.ApplyConfiguration

	for _, secret := range s.pullSecrets {
		copies = append(copies, corev1ac.Secret(secret.Name, s.Home).WithType(secret.Type).WithData(secret.Data))
	}

	return copies
}
