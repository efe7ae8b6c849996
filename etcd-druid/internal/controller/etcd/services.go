package etcd

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

func renderClientService(state State) ([]runtime.ApplyConfiguration, error) {
	desired := state.Desired
	server := desired.Spec.Etcd

	spec := corev1ac.ServiceSpec().
		WithType(corev1.ServiceTypeClusterIP).
		WithSelector(desired.memberLabels()).
		WithPorts(
			servicePort("client", *server.ClientPort, clientPortName),
			servicePort("server", *server.ServerPort, peerPortName),
		)

	if hasStore(desired.Spec) {
		spec.WithPorts(servicePort(backupPortName, *desired.Spec.Backup.Port, backupPortName))
	}

	service := corev1ac.Service(desired.clientServiceName(), desired.Namespace).WithSpec(spec)

	if custom := server.ClientService; custom != nil {
		service.WithLabels(custom.Labels).WithAnnotations(custom.Annotations)
		service.Spec.TrafficDistribution = custom.TrafficDistribution
	}

	// The operator's labels come last, so that they override the user's.
	service.WithLabels(desired.clientServiceLabels())

	return []runtime.ApplyConfiguration{service}, nil
}

func (d desiredCluster) clientServiceLabels() labels.Set {
	return d.childLabels(d.clientServiceName(), "etcd-client-service")
}

func renderPeerService(state State) ([]runtime.ApplyConfiguration, error) {
	desired := state.Desired
	name := desired.peerServiceName()

	// Unready members are published too, because they have to find each other in order to become ready.
	spec := corev1ac.ServiceSpec().
		WithType(corev1.ServiceTypeClusterIP).
		WithClusterIP(corev1.ClusterIPNone).
		WithPublishNotReadyAddresses(true).
		WithSelector(desired.memberLabels()).
		WithPorts(servicePort("peer", *desired.Spec.Etcd.ServerPort, peerPortName))

	service := corev1ac.Service(name, desired.Namespace).
		WithLabels(desired.childLabels(name, "etcd-peer-service")).
		WithSpec(spec)

	return []runtime.ApplyConfiguration{service}, nil
}

// servicePort targets the pod's port by name, so that pods of an earlier spec stay reachable.
func servicePort(name string, number int32, podPortName string) *corev1ac.ServicePortApplyConfiguration {
	return corev1ac.ServicePort().
		WithName(name).
		WithProtocol(corev1.ProtocolTCP).
		WithPort(number).
		WithTargetPort(intstr.FromString(podPortName))
}
