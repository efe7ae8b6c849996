package etcd

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

func renderClientService(s State) ([]runtime.ApplyConfiguration, error) {
	d := s.Design
	service := corev1ac.Service(d.clientService(), d.Namespace).WithSpec(corev1ac.ServiceSpec().
		WithType(corev1.ServiceTypeClusterIP).
		WithSelector(d.memberLabels()).
		WithPorts(servicePort("client", *d.Spec.Etcd.ClientPort, clientPort), servicePort("server", *d.Spec.Etcd.ServerPort, peerPort)))

	if hasStore(d.Spec) {
		service.Spec.WithPorts(servicePort(backupPort, *d.Spec.Backup.Port, backupPort))
	}

	if custom := d.Spec.Etcd.ClientService; custom != nil {
		service.WithLabels(custom.Labels).WithAnnotations(custom.Annotations)
		service.Spec.TrafficDistribution = custom.TrafficDistribution
	}

	return []runtime.ApplyConfiguration{service.WithLabels(d.clientServiceLabels())}, nil
}

func (d design) clientServiceLabels() labels.Set {
	return d.childLabels(d.clientService(), "etcd-client-service")
}

// renderPeerService publishes unready members too: they have to find each other to become ready.
func renderPeerService(s State) ([]runtime.ApplyConfiguration, error) {
	d := s.Design
	return []runtime.ApplyConfiguration{
		corev1ac.Service(d.peerService(), d.Namespace).
			WithLabels(d.childLabels(d.peerService(), "etcd-peer-service")).
			WithSpec(corev1ac.ServiceSpec().
				WithType(corev1.ServiceTypeClusterIP).
				WithClusterIP(corev1.ClusterIPNone).
				WithPublishNotReadyAddresses(true).
				WithSelector(d.memberLabels()).
				WithPorts(servicePort("peer", *d.Spec.Etcd.ServerPort, peerPort))),
	}, nil
}

// servicePort targets the pod's port by name, so that members of an earlier spec stay reachable.
func servicePort(name string, port int32, target string) *corev1ac.ServicePortApplyConfiguration {
	return corev1ac.ServicePort().WithName(name).WithProtocol(corev1.ProtocolTCP).WithPort(port).WithTargetPort(intstr.FromString(target))
}
