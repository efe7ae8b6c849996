package hosted

import (
	"path"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"

	networkingv1 "k8s.io/api/networking/v1"
	networkingv1ac "k8s.io/client-go/applyconfigurations/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const homeLabel = "claims.quartet.dev/cluster-id"

// Owned are retained, so that a cluster can be orphaned. They go with their namespace.
func Owned(objects ...client.Object) (kinds []component.Kind) {
	for _, object := range objects {
		_, optional := object.(*unstructured.Unstructured)
		kinds = append(kinds, component.Kind{Object: object, Elsewhere: true, Retain: true, Optional: optional})
	}

	return kinds
}

// RenderHome is all that comes before the keys.
func (s State) RenderHome() []runtime.ApplyConfiguration {
	own := metav1ac.LabelSelector().WithMatchLabels(map[string]string{"app": apiServer})

	dns := networkingv1ac.NetworkPolicyEgressRule()
	for _, protocol := range []corev1.Protocol{corev1.ProtocolUDP, corev1.ProtocolTCP} {
		dns.WithPorts(networkingv1ac.NetworkPolicyPort().WithProtocol(protocol).WithPort(intstr.FromInt32(53)))
	}

	rendered := []runtime.ApplyConfiguration{
		s.namespace(),
		corev1ac.Service(apiServer, s.Home).WithSpec(corev1ac.ServiceSpec().WithType(s.settings.ServiceType).WithSelector(own.MatchLabels).
			WithPorts(s.servicePort("https", apiPort), s.servicePort("konnectivity", tunnelPort))),
		// The owner must not be able to have the API server call into the cluster that hosts it. Calls to
		// kubelets and webhooks need no exception, since they travel back over the agents' connections.
		networkingv1ac.NetworkPolicy(apiServer, s.Home).WithSpec(networkingv1ac.NetworkPolicySpec().WithPodSelector(own).WithPolicyTypes(networkingv1.PolicyTypeEgress).
			WithEgress(dns, networkingv1ac.NetworkPolicyEgressRule().WithTo(networkingv1ac.NetworkPolicyPeer().WithPodSelector(metav1ac.LabelSelector())))),
	}

	rendered = append(rendered, s.renderPullSecrets()...)

	if s.storeKeys.Name != "" {
		rendered = append(rendered, corev1ac.Secret(storeSecret, s.Home).WithData(s.storeKeys.Data))
	}

	return append(rendered, Etcd.Render(metav1.ObjectMeta{Namespace: s.Home, Name: etcdName}, foreignkind.Fields{"spec": s.etcdSpec()}))
}

// servicePort keeps its node port, so that workers find a cluster that has come back from its backup.
func (s State) servicePort(name string, number int32) *corev1ac.ServicePortApplyConfiguration {
	port := corev1ac.ServicePort().WithName(name).WithPort(number)
	nodePort := s.Stages.Identity.NodePorts[name]
	if nodePort != 0 && s.settings.ServiceType == corev1.ServiceTypeNodePort {
		port.WithNodePort(nodePort)
	}

	return port
}

func (s State) etcdSpec() foreignkind.Fields {
	content := runtime.DeepCopyJSON(s.settings.Etcd)
	set := func(value any, path ...string) { _ = unstructured.SetNestedField(content, value, path...) }
	set(int64(min(s.MasterNum, 3)), "replicas")
	set(true, "certificates", "client")
	set(true, "certificates", "peer")

	if store, found, _ := unstructured.NestedMap(content, "backup", "store"); found {
		prefix, _ := store["prefix"].(string)
		set(path.Join(prefix, s.Home), "backup", "store", "prefix")

		if store["secretRef"] != nil {
			set(foreignkind.Fields{"name": storeSecret}, "backup", "store", "secretRef")
		}
	}

	return content
}

// RenderControlPlane needs the keys.
func (s State) RenderControlPlane() []runtime.ApplyConfiguration {
	rendered := append(s.renderKeyCopy(), corev1ac.Secret(tunnelServer, s.Home).WithData(s.files(tunnelServer)))

	for _, name := range []string{apiServer, controllerManager, scheduler} {
		rendered = append(rendered, corev1ac.Secret(name, s.Home).WithData(s.files(name)), s.deployment(name))
	}

	return rendered
}

func (s State) deployment(name string) runtime.ApplyConfiguration {
	// An old pod goes only once its replacement is ready.
	rolling := appsv1ac.RollingUpdateDeployment().WithMaxUnavailable(intstr.FromInt32(0)).WithMaxSurge(intstr.FromInt32(1))

	spec := appsv1ac.DeploymentSpec().
		WithReplicas(s.MasterNum).
		WithStrategy(appsv1ac.DeploymentStrategy().WithRollingUpdate(rolling)).
		WithSelector(metav1ac.LabelSelector().WithMatchLabels(podLabels(name))).
		WithTemplate(s.podTemplate(name))

	return appsv1ac.Deployment(name, s.Home).WithSpec(spec)
}

// AwaitEtcd holds a new control plane's pods back, which would only crash.
func (s State) AwaitEtcd() outcome.Outcome {
	if s.deployments[apiServer].Name == "" || len(s.etcdKeys.Data) == 0 {
		if result := s.etcdHealth(); !result.Done() || len(s.etcdKeys.Data) > 0 {
			return result
		}

		return outcome.Waiting("EtcdNotReady", "waiting for Secret %s/%s", s.Home, etcdSecret)
	}

	return outcome.Done()
}
