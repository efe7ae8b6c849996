package simulator

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// probePasses reports whether a probe succeeds on a container in which Doris serves. A nil probe always does.
func probePasses(probe *corev1.Probe, spec corev1.Container, container engine.Container) bool {
	switch {
	case probe == nil:
		return true
	case probe.TCPSocket != nil:
		return isPortOpen(container, portNumber(spec, probe.TCPSocket.Port))
	case probe.HTTPGet != nil:
		port := portNumber(spec, probe.HTTPGet.Port)
		return probe.HTTPGet.Path == engine.HealthPath && port == container.HealthPort()
	default:
		port, err := container.ProbedPort(probe.Exec.Command)
		return err == nil && isPortOpen(container, port)
	}
}

func isPortOpen(container engine.Container, port int) bool {
	for _, open := range container.Ports() {
		if open == port {
			return true
		}
	}

	return false
}

// portNumber returns the number of a port that is given either as a number or as the name of a container's port.
func portNumber(spec corev1.Container, port intstr.IntOrString) int {
	for _, declared := range spec.Ports {
		if port.Type == intstr.String && declared.Name == port.StrVal {
			return int(declared.ContainerPort)
		}
	}

	return port.IntValue()
}
