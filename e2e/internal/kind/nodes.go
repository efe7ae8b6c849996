package kind

import (
	"context"
	"fmt"
	"net"
	"path"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The node ports that hack/cluster publishes, shared out between Ginkgo's processes.
const (
	firstNodePort = 30000
	nodePorts     = 20
	// PortsPerSpec is how many node ports a spec may use.
	PortsPerSpec = 5
)

func controlPlane() string { return Name() + "-control-plane" }

// NodePort returns one of this spec's node ports, and the loopback address that leads to it.
func NodePort(ctx context.Context, index int) (port int32, address string) {
	GinkgoHelper()
	Expect(GinkgoParallelProcess()).
		To(BeNumerically("<=", nodePorts/PortsPerSpec), "PROCS is too high for the published ports")
	port = int32(firstNodePort + (GinkgoParallelProcess()-1)*PortsPerSpec + index)

	return port, Run(ctx, "docker", "port", controlPlane(), fmt.Sprint(port))
}

// OnNode runs a command on a node.
func OnNode(ctx context.Context, node string, command ...string) string {
	GinkgoHelper()
	return Run(ctx, "docker", append([]string{"exec", node}, command...)...)
}

// Container returns the ID of a pod's running container, or nothing. It needs no API server.
func Container(ctx context.Context, pod *corev1.Pod, name string) string {
	GinkgoHelper()
	return OnNode(ctx, pod.Spec.NodeName, "crictl", "ps", "--quiet",
		"--label", "io.kubernetes.pod.uid="+string(pod.UID), "--label", "io.kubernetes.container.name="+name)
}

// Kill ends a pod's container with SIGKILL and returns its ID. The kubelet starts another.
func Kill(ctx context.Context, pod *corev1.Pod, name string) string {
	GinkgoHelper()
	id := Container(ctx, pod, name)
	Expect(id).NotTo(BeEmpty(), "container %s of %s is not running", name, pod.Name)
	OnNode(ctx, pod.Spec.NodeName, "crictl", "stop", "--timeout", "0", id)

	return id
}

// FreezeChildren stops the processes that a container's first process has started.
func FreezeChildren(ctx context.Context, pod *corev1.Pod, name string) {
	GinkgoHelper()

	OnNode(ctx, pod.Spec.NodeName, "pkill", "-STOP", "--parent", processOf(ctx, pod, name))
}

// Connects reports whether a pod's container can open a TCP connection to an address in the cluster.
func Connects(ctx context.Context, pod *corev1.Pod, name, address string) bool {
	GinkgoHelper()

	host, port, err := net.SplitHostPort(address)
	Expect(err).NotTo(HaveOccurred())

	const attempt = `timeout 3 bash -c ': </dev/tcp/$0/$1' "$@" && echo open || true`

	return OnNode(ctx, pod.Spec.NodeName, "nsenter", "--net", "--target", processOf(ctx, pod, name), "sh", "-c", attempt, "sh", host, port) == "open"
}

// processOf returns the ID that a container's first process has on its node.
func processOf(ctx context.Context, pod *corev1.Pod, name string) string {
	GinkgoHelper()

	return OnNode(ctx, pod.Spec.NodeName, "crictl", "inspect", "--output", "go-template",
		"--template", "{{.info.pid}}", Container(ctx, pod, name))
}

// Volume returns the node and the directory that hold a claim of the class `standard`.
func Volume(ctx context.Context, api client.Client, namespace, claimName string) (node, dir string) {
	GinkgoHelper()
	var claim corev1.PersistentVolumeClaim
	Expect(api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: claimName}, &claim)).To(Succeed())
	var volume corev1.PersistentVolume
	Expect(api.Get(ctx, client.ObjectKey{Name: claim.Spec.VolumeName}, &volume)).To(Succeed())
	Expect(volume.Spec.HostPath).NotTo(BeNil())

	return volume.Spec.NodeAffinity.Required.NodeSelectorTerms[0].MatchExpressions[0].Values[0], volume.Spec.HostPath.Path
}

// undoable returns undo, and sees to it that it has run by the end of the spec.
func undoable(undo func(context.Context)) func(context.Context) {
	done := false
	once := func(ctx context.Context) {
		if !done {
			undo(ctx)
			done = true
		}
	}

	DeferCleanup(func(ctx SpecContext) { once(ctx) })

	return once
}

// StopNode cuts a node's power.
func StopNode(ctx context.Context, node string) (start func(context.Context)) {
	GinkgoHelper()
	Run(ctx, "docker", "kill", node)

	return undoable(func(ctx context.Context) {
		Run(ctx, "docker", "start", node)
		Run(ctx, "kubectl", "wait", "node", node, "--for", "condition=Ready", "--timeout", "3m")
	})
}

// StopAPIServer takes the API server away, with the scheduler and the controller manager.
func StopAPIServer(ctx context.Context) (start func(context.Context)) {
	GinkgoHelper()

	const (
		manifests = "/etc/kubernetes/manifests"
		aside     = "/etc/kubernetes"
	)

	// The other two would exit on losing their leases, and then sit out a crash-loop back-off.
	components := []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"}
	move := func(ctx context.Context, from, to string) {
		for _, name := range components {
			OnNode(ctx, controlPlane(), "mv", path.Join(from, name+".yaml"), to)
		}
	}

	ready := func(ctx context.Context) error {
		_, err := Try(ctx, "kubectl", "get", "--raw", "/readyz", "--request-timeout", "3s")
		return err
	}

	move(ctx, manifests, aside)

	start = undoable(func(ctx context.Context) {
		move(ctx, aside, manifests)
		Eventually(ctx, ready).Should(Succeed())
	})

	Eventually(ctx, func() string {
		return OnNode(ctx, controlPlane(), "crictl", "ps", "--quiet", "--name", strings.Join(components, "|"))
	}).Should(BeEmpty())
	Expect(ready(ctx)).NotTo(Succeed())

	return start
}
