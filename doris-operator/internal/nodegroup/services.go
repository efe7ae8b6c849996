package nodegroup

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// serviceRoleLabel is on a DorisCluster's Services.
const serviceRoleLabel = "app.doris.service/role"

// QueryPortName is that of an FE's port for MySQL clients.
const QueryPortName = "query-port"

// services puts the headless one first, since it may be an older release's and still hold the node ports.
func (c Cluster) services(g Group) (rendered []runtime.ApplyConfiguration) {
	if g.PeerService != g.Service.Name {
		peers := c.service(g, Service{Name: g.PeerService}, "internal")
		peers.Spec.WithClusterIP(corev1.ClusterIPNone).WithPublishNotReadyAddresses(true)
		rendered = append(rendered, peers)
	}

	if g.Service.Name != "" {
		clients := c.service(g, g.Service, "access")

		// A node has to resolve its own name before it can become ready.
		if g.PeerService == g.Service.Name && !g.IsMetaService() {
			clients.Spec.WithPublishNotReadyAddresses(true)
		}

		rendered = append(rendered, clients)
	}

	return rendered
}

func (c Cluster) service(g Group, s Service, role string) *corev1ac.ServiceApplyConfiguration {
	spec := corev1ac.ServiceSpec().WithType(cmp.Or(corev1.ServiceType(s.Type), corev1.ServiceTypeClusterIP)).WithSelector(g.Selector)
	if s.LoadBalancerIP != "" && *spec.Type == corev1.ServiceTypeLoadBalancer {
		spec.WithLoadBalancerIP(s.LoadBalancerIP)
	}

	for _, port := range g.Settings.Ports {
		rendered := corev1ac.ServicePort().WithName(port.Name).WithProtocol(corev1.ProtocolTCP).WithPort(port.Number).WithTargetPort(intstr.FromInt32(port.Number))

		// In MySQL's protocol the server speaks first, so a mesh must not wait for the client to tell what it is.
		if port.Name == QueryPortName {
			rendered.WithAppProtocol("tcp")
		}

		for _, fixed := range s.NodePorts {
			if s.OpensNodePorts() && fixed.TargetPort == port.Number && fixed.NodePort != 0 {
				rendered.WithNodePort(fixed.NodePort)
			}
		}

		spec.WithPorts(rendered)
	}

	service := corev1ac.Service(s.Name, c.Namespace).WithLabels(c.objectLabels(g)).WithAnnotations(s.Annotations).WithSpec(spec)
	if c.Mode == doris.Classic {
		service.WithLabels(map[string]string{serviceRoleLabel: role})
	}

	return service
}
