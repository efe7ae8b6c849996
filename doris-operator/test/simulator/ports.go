package simulator

import (
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/shared/pods"
)

// probe runs the probes of a container whose Doris serves. An error means that the kubelet would kill it.
func probe(spec corev1.Container, c engine.Container) (ready bool, err error) {
	passes := func(probe *corev1.Probe) bool {
		ports := c.Ports()
		switch {
		case probe == nil:
			return true
		case probe.TCPSocket != nil:
			return slices.Contains(slices.Collect(maps.Values(ports)), number(spec, probe.TCPSocket.Port))
		case probe.HTTPGet != nil:
			return probe.HTTPGet.Path == engine.HealthPath && number(spec, probe.HTTPGet.Port) == max(ports["http_port"], ports["webserver_port"])
		}

		port, err := c.ProbedPort(probe.Exec.Command)

		return err == nil && slices.Contains(slices.Collect(maps.Values(c.Ports())), port)
	}

	if !passes(spec.StartupProbe) || !passes(spec.LivenessProbe) {
		return false, errors.New("its startup or liveness probe fails")
	}

	return passes(spec.ReadinessProbe), nil
}

func number(spec corev1.Container, port intstr.IntOrString) int {
	for _, declared := range spec.Ports {
		if port.Type == intstr.String && declared.Name == port.StrVal {
			return int(declared.ContainerPort)
		}
	}

	return port.IntValue()
}

// endpoints plays the cluster's DNS and its proxy.
func (m *Model) endpoints(namespace, name string, port int) (endpoints []engine.Endpoint) {
	ctx := context.Background()
	objects := m.objects.Load()
	var service corev1.Service
	var selected corev1.PodList
	if objects == nil || (*objects).Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &service) != nil || len(service.Spec.Selector) == 0 ||
		(*objects).List(ctx, &selected, client.InNamespace(namespace), client.MatchingLabels(service.Spec.Selector)) != nil {
		return nil
	}

	for i := range selected.Items {
		pod := &selected.Items[i]
		if !service.Spec.PublishNotReadyAddresses && (!pods.IsReady(pod) || pod.DeletionTimestamp != nil) {
			continue
		}

		if service.Spec.ClusterIP == corev1.ClusterIPNone {
			endpoints = append(endpoints, engine.Endpoint{IP: pod.Status.PodIP, Port: port})
			continue
		}

		for _, served := range service.Spec.Ports {
			if int(served.Port) == port {
				endpoints = append(endpoints, engine.Endpoint{
					IP:   pod.Status.PodIP,
					Port: number(mainContainer(pod), served.TargetPort),
				})
			}
		}
	}

	return endpoints
}
