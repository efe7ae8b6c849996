package etcd

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

func TestAnInjectedContainerOpensNoPort(t *testing.T) {
	withPeerPort := func(name string, number int32) corev1.Container {
		return corev1.Container{Name: name, Ports: []corev1.ContainerPort{{Name: "server", ContainerPort: number}}}
	}

	pod := &corev1.Pod{}
	pod.Spec.Containers = []corev1.Container{withPeerPort("proxy", 4191), withPeerPort("etcd", 2380)}

	ports := policyPorts(workload{Pods: map[int]*corev1.Pod{0: pod}}, peerPortName, 2380)

	NewWithT(t).Expect(ports).To(HaveLen(1))
}
