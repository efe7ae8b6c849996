package etcdcluster

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
)

const (
	defaultClientPort = 2379
	// maxEndpoints keeps the list short for a very large cluster. A client needs only one that works.
	maxEndpoints = 9
)

// Endpoints returns the addresses at which clients reach a cluster, with commas between them.
// With a template they have no scheme, because only the template says whether etcd uses TLS.
func Endpoints(cluster *v1beta1.EtcdCluster) string {
	spec := cluster.Spec
	if spec.Template == nil {
		return fmt.Sprintf("https://%s-client.%s.svc:%d", cluster.Name, cluster.Namespace, defaultClientPort)
	}

	var firstOrdinal int32
	if spec.Ordinals != nil {
		firstOrdinal = spec.Ordinals.Start
	}

	port := clientPort(spec.Ports)

	var endpoints []string

	for i := range min(replicasOf(cluster), maxEndpoints) {
		pod := fmt.Sprintf("%s-%d", statefulSetName(cluster), firstOrdinal+i)
		endpoints = append(endpoints, fmt.Sprintf("%s.%s.%s.svc:%d", pod, spec.ServiceName, cluster.Namespace, port))
	}

	return strings.Join(endpoints, ",")
}

// clientPort returns the port on which the pods serve the Service's port called "client".
func clientPort(ports []corev1.ServicePort) int32 {
	for _, port := range ports {
		if port.Name != "client" {
			continue
		}

		// A headless Service translates no ports, so clients must use the target port.
		if port.TargetPort.IntVal != 0 {
			return port.TargetPort.IntVal
		}

		return port.Port
	}

	return defaultClientPort
}
