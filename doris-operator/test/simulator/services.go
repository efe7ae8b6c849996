package simulator

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/shared/pods"
)

// serviceEndpoints plays the cluster's DNS and kube-proxy. It returns where a connection to a Service's port leads.
func (m *Model) serviceEndpoints(namespace, name string, port int) []engine.Endpoint {
	lastReader := m.objects.Load()
	if lastReader == nil {
		// No pod has run yet.
		return nil
	}

	ctx := context.Background()
	objects := *lastReader

	var service corev1.Service
	if err := objects.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &service); err != nil {
		return nil
	}

	if len(service.Spec.Selector) == 0 {
		return nil
	}

	var selected corev1.PodList

	err := objects.List(ctx, &selected, client.InNamespace(namespace), client.MatchingLabels(service.Spec.Selector))
	if err != nil {
		return nil
	}

	var endpoints []engine.Endpoint
	for i := range selected.Items {
		endpoints = append(endpoints, endpointsAtPod(&service, &selected.Items[i], port)...)
	}

	return endpoints
}

// endpointsAtPod returns where in one selected pod a connection to a Service's port leads.
func endpointsAtPod(service *corev1.Service, pod *corev1.Pod, port int) []engine.Endpoint {
	isReady := pods.IsReady(pod) && pod.DeletionTimestamp == nil
	if !isReady && !service.Spec.PublishNotReadyAddresses {
		return nil
	}

	// The name of a headless Service resolves to the pods themselves, so no port is translated.
	if service.Spec.ClusterIP == corev1.ClusterIPNone {
		return []engine.Endpoint{{IP: pod.Status.PodIP, Port: port}}
	}

	var endpoints []engine.Endpoint

	for _, servicePort := range service.Spec.Ports {
		if int(servicePort.Port) == port {
			targetPort := portNumber(mainContainer(pod), servicePort.TargetPort)
			endpoints = append(endpoints, engine.Endpoint{IP: pod.Status.PodIP, Port: targetPort})
		}
	}

	return endpoints
}
