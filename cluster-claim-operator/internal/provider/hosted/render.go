package hosted

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	networkingv1ac "k8s.io/client-go/applyconfigurations/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/shared/component"
)

// NamespaceKinds returns the kinds of child that RenderNamespace returns.
func NamespaceKinds() []component.Kind {
	etcd := retained(Etcd.New())
	etcd.Optional = true

	return []component.Kind{
		retained(&corev1.Namespace{}),
		retained(&corev1.Service{}),
		retained(&networkingv1.NetworkPolicy{}),
		retained(&corev1.Secret{}),
		etcd,
	}
}

// ControlPlaneKinds returns the kinds of child that RenderControlPlane returns.
func ControlPlaneKinds() []component.Kind {
	return []component.Kind{retained(&corev1.Secret{}), retained(&appsv1.Deployment{})}
}

// retained lets a cluster be orphaned. To delete a cluster, Remove deletes its namespace.
func retained(object client.Object) component.Kind {
	return component.Kind{Object: object, Elsewhere: true, Retain: true}
}

// RenderNamespace returns the control plane's namespace, with everything in it that needs no keys.
func (s State) RenderNamespace() []runtime.ApplyConfiguration {
	rendered := []runtime.ApplyConfiguration{s.renderOwnNamespace(), s.renderService(), s.renderNetworkPolicy()}

	for _, secret := range s.pullSecrets {
		copied := corev1ac.Secret(secret.Name, s.ownNamespace).WithType(secret.Type).WithData(secret.Data)
		rendered = append(rendered, copied)
	}

	if s.storeLogin.Name != "" {
		rendered = append(rendered, corev1ac.Secret(storeSecret, s.ownNamespace).WithData(s.storeLogin.Data))
	}

	return append(rendered, s.renderEtcd())
}

// renderOwnNamespace opts out of service meshes, since the NetworkPolicy would cut a proxy off from its mesh. The
// administrator's labels and annotations override all of ours but the cluster's ID.
func (s State) renderOwnNamespace() runtime.ApplyConfiguration {
	return corev1ac.Namespace(s.ownNamespace).
		WithLabels(map[string]string{
			"pod-security.kubernetes.io/enforce": "restricted",
			"istio-injection":                    "disabled",
		}).
		WithLabels(s.settings.Namespace.Labels).
		WithLabels(map[string]string{provider.IDLabel: s.ID}).
		WithAnnotations(map[string]string{"linkerd.io/inject": "disabled"}).
		WithAnnotations(s.settings.Namespace.Annotations)
}

func (s State) renderService() runtime.ApplyConfiguration {
	spec := corev1ac.ServiceSpec().
		WithType(s.settings.ServiceType).
		WithSelector(podLabels(apiServer)).
		WithPorts(s.servicePort("https", apiPort), s.servicePort("konnectivity", tunnelPort))

	return corev1ac.Service(apiServer, s.ownNamespace).WithSpec(spec)
}

// servicePort keeps its node port, so that workers find a cluster that has been restored from its backup.
func (s State) servicePort(name string, number int32) *corev1ac.ServicePortApplyConfiguration {
	port := corev1ac.ServicePort().WithName(name).WithPort(number)

	nodePort := s.Stages.Identity.NodePorts[name]
	if nodePort != 0 && s.settings.ServiceType == corev1.ServiceTypeNodePort {
		port.WithNodePort(nodePort)
	}

	return port
}

// renderNetworkPolicy keeps the owner from making the API server call into the hosting cluster. Calls to kubelets and
// webhooks need no exception, since they travel back over the connections that the konnectivity agents have opened.
func (s State) renderNetworkPolicy() runtime.ApplyConfiguration {
	const dnsPort = 53

	toDNS := networkingv1ac.NetworkPolicyEgressRule()
	for _, protocol := range []corev1.Protocol{corev1.ProtocolUDP, corev1.ProtocolTCP} {
		toDNS.WithPorts(networkingv1ac.NetworkPolicyPort().WithProtocol(protocol).WithPort(intstr.FromInt32(dnsPort)))
	}

	allPodsInNamespace := networkingv1ac.NetworkPolicyPeer().WithPodSelector(metav1ac.LabelSelector())
	toOwnNamespace := networkingv1ac.NetworkPolicyEgressRule().WithTo(allPodsInNamespace)

	spec := networkingv1ac.NetworkPolicySpec().
		WithPodSelector(podSelector(apiServer)).
		WithPolicyTypes(networkingv1.PolicyTypeEgress).
		WithEgress(toDNS, toOwnNamespace)

	return networkingv1ac.NetworkPolicy(apiServer, s.ownNamespace).WithSpec(spec)
}

// RenderControlPlane returns the Deployments and their Secrets. The keys must have been issued.
func (s State) RenderControlPlane() []runtime.ApplyConfiguration {
	rendered := s.renderKeyringCopy()
	rendered = append(rendered, s.renderSecret(tunnelServer))

	for _, name := range programs {
		rendered = append(rendered, s.renderSecret(name), s.renderDeployment(name))
	}

	return rendered
}

func (s State) renderSecret(container string) runtime.ApplyConfiguration {
	return corev1ac.Secret(container, s.ownNamespace).WithData(s.filesOf(container))
}

func (s State) renderDeployment(name string) runtime.ApplyConfiguration {
	// An old pod is removed only once its replacement is ready.
	rollingUpdate := appsv1ac.RollingUpdateDeployment().
		WithMaxUnavailable(intstr.FromInt32(0)).
		WithMaxSurge(intstr.FromInt32(1))

	spec := appsv1ac.DeploymentSpec().
		WithReplicas(s.MasterNum).
		WithStrategy(appsv1ac.DeploymentStrategy().WithRollingUpdate(rollingUpdate)).
		WithSelector(podSelector(name)).
		WithTemplate(s.podTemplate(name))

	return appsv1ac.Deployment(name, s.ownNamespace).WithSpec(spec)
}
