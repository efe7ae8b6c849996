package nodegroup

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// serviceRoleLabel tells the two Services of a DorisCluster's group apart. Apache's operator sets it too.
const (
	serviceRoleLabel   = "app.doris.service/role"
	serviceRolePeers   = "internal"
	serviceRoleClients = "access"
)

// renderServices returns the Service for peers, and then the one for clients. The order matters: an existing peer
// Service may be one that served clients too, and it must give up its node ports first.
func (c Cluster) renderServices(group Group) []runtime.ApplyConfiguration {
	var rendered []runtime.ApplyConfiguration

	hasOneService := group.PeerService == group.Service.Name

	if !hasOneService {
		peers := c.renderService(group, Service{Name: group.PeerService}, serviceRolePeers)
		peers.Spec.WithClusterIP(corev1.ClusterIPNone)
		peers.Spec.WithPublishNotReadyAddresses(true)

		rendered = append(rendered, peers)
	}

	if group.Service.Name != "" {
		clients := c.renderService(group, group.Service, serviceRoleClients)

		// An FE or a backend has to resolve its own name before it can become ready.
		if hasOneService && !group.IsMetaService() {
			clients.Spec.WithPublishNotReadyAddresses(true)
		}

		rendered = append(rendered, clients)
	}

	return rendered
}

func (c Cluster) renderService(group Group, service Service, role string) *corev1ac.ServiceApplyConfiguration {
	serviceType := cmp.Or(corev1.ServiceType(service.Type), corev1.ServiceTypeClusterIP)

	spec := corev1ac.ServiceSpec().
		WithType(serviceType).
		WithSelector(group.Selector)

	if service.IsLoadBalancer() && service.LoadBalancerIP != "" {
		spec.WithLoadBalancerIP(service.LoadBalancerIP)
	}

	for _, port := range group.Settings.Ports {
		spec.WithPorts(renderServicePort(service, port))
	}

	rendered := corev1ac.Service(service.Name, c.Namespace).
		WithLabels(c.objectLabels(group)).
		WithAnnotations(service.Annotations).
		WithSpec(spec)

	if c.Mode == doris.Classic {
		rendered.WithLabels(map[string]string{serviceRoleLabel: role})
	}

	return rendered
}

func renderServicePort(service Service, port Port) *corev1ac.ServicePortApplyConfiguration {
	rendered := corev1ac.ServicePort().
		WithName(port.Name).
		WithProtocol(corev1.ProtocolTCP).
		WithPort(port.Number).
		WithTargetPort(intstr.FromInt32(port.Number))

	// In MySQL's protocol the server speaks first. A service mesh must not wait for the client in order to detect
	// the protocol.
	if port.Name == QueryPortName {
		rendered.WithAppProtocol("tcp")
	}

	if !service.OpensNodePorts() {
		return rendered
	}

	for _, mapping := range service.NodePorts {
		if mapping.TargetPort == port.Number && mapping.NodePort != 0 {
			rendered.WithNodePort(mapping.NodePort)
		}
	}

	return rendered
}
