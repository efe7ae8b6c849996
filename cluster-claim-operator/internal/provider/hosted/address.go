package hosted

import (
	"cmp"
	"net"
	"strconv"

	corev1 "k8s.io/api/core/v1"
)

// serviceHost returns the name under which pods of the hosting cluster reach the API server.
func serviceHost(namespace string) string {
	return apiServer + "." + namespace + ".svc"
}

func serverURL(host string, port int32) string {
	return "https://" + net.JoinHostPort(host, strconv.Itoa(int(port)))
}

// publicAddress returns where owners and workers reach one port of the Service. The host is empty until there is one.
func (s State) publicAddress(servicePort int32) (host string, port int32) {
	switch s.settings.ServiceType {
	case corev1.ServiceTypeLoadBalancer:
		return s.loadBalancerAddress(servicePort)
	case corev1.ServiceTypeNodePort:
		return s.nodePortAddress(servicePort)
	}

	return serviceHost(s.ownNamespace), servicePort
}

func (s State) loadBalancerAddress(servicePort int32) (host string, port int32) {
	ingresses := s.service.Status.LoadBalancer.Ingress
	if len(ingresses) == 0 {
		return "", 0
	}

	return cmp.Or(ingresses[0].Hostname, ingresses[0].IP), servicePort
}

func (s State) nodePortAddress(servicePort int32) (host string, port int32) {
	for _, each := range s.service.Spec.Ports {
		if each.Port == servicePort && each.NodePort != 0 {
			return s.settings.NodeAddress, each.NodePort
		}
	}

	return "", 0
}
