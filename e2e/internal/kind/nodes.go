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

// hack/cluster publishes these node ports. Each of Ginkgo's parallel processes gets its own share of them.
const (
	firstNodePort = 30000
	nodePorts     = 20
	// PortsPerSpec is how many node ports a spec may use.
	PortsPerSpec = 5
)

func controlPlane() string { return Name() + "-control-plane" }

func nodeNames(ctx context.Context) []string {
	GinkgoHelper()

	return strings.Fields(Run(ctx, "kind", "get", "nodes", "--name", Name()))
}

// NodePort returns one of this spec's node ports, and the loopback address at which the spec can reach it.
func NodePort(ctx context.Context, index int) (port int32, address string) {
	GinkgoHelper()

	process := GinkgoParallelProcess() // The first is 1.
	Expect(process).To(BeNumerically("<=", nodePorts/PortsPerSpec), "PROCS is too high for the published ports")

	port = int32(firstNodePort + (process-1)*PortsPerSpec + index)
	address = Run(ctx, "docker", "port", controlPlane(), fmt.Sprint(port))

	return port, address
}

// OnNode runs a command on a node.
func OnNode(ctx context.Context, node string, command ...string) string {
	GinkgoHelper()

	return Run(ctx, "docker", append([]string{"exec", node}, command...)...)
}

// ContainerID returns the ID of a pod's container, or an empty string if it is not running. It needs no API server.
func ContainerID(ctx context.Context, pod *corev1.Pod, name string) string {
	GinkgoHelper()

	return OnNode(ctx, pod.Spec.NodeName, "crictl", "ps", "--quiet",
		"--label", "io.kubernetes.pod.uid="+string(pod.UID), "--label", "io.kubernetes.container.name="+name)
}

// KillContainer ends a pod's container with SIGKILL and returns its ID. The kubelet starts another.
func KillContainer(ctx context.Context, pod *corev1.Pod, name string) string {
	GinkgoHelper()

	id := ContainerID(ctx, pod, name)
	Expect(id).NotTo(BeEmpty(), "container %s of %s is not running", name, pod.Name)
	OnNode(ctx, pod.Spec.NodeName, "crictl", "stop", "--timeout", "0", id)

	return id
}

// FreezeChildren stops the processes that a container's first process has started.
func FreezeChildren(ctx context.Context, pod *corev1.Pod, name string) {
	GinkgoHelper()

	OnNode(ctx, pod.Spec.NodeName, "pkill", "-STOP", "--parent", containerPID(ctx, pod, name))
}

// CanConnect reports whether a pod's container can open a TCP connection to an address in the cluster.
func CanConnect(ctx context.Context, pod *corev1.Pod, name, address string) bool {
	GinkgoHelper()

	host, port, err := net.SplitHostPort(address)
	Expect(err).NotTo(HaveOccurred())

	const attempt = `timeout 3 bash -c ': </dev/tcp/$0/$1' "$@" && echo open || true`

	pid := containerPID(ctx, pod, name)
	output := OnNode(ctx, pod.Spec.NodeName,
		"nsenter", "--net", "--target", pid, "sh", "-c", attempt, "sh", host, port)

	return output == "open"
}

// containerPID returns the ID that a container's first process has on its node.
func containerPID(ctx context.Context, pod *corev1.Pod, name string) string {
	GinkgoHelper()

	return OnNode(ctx, pod.Spec.NodeName, "crictl", "inspect", "--output", "go-template",
		"--template", "{{.info.pid}}", ContainerID(ctx, pod, name))
}

// LocateVolume returns the node and the directory that hold the data of a PVC of the class `standard`.
func LocateVolume(ctx context.Context, api client.Client, namespace, claimName string) (node, dir string) {
	GinkgoHelper()

	var claim corev1.PersistentVolumeClaim
	Expect(api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: claimName}, &claim)).To(Succeed())

	var volume corev1.PersistentVolume
	Expect(api.Get(ctx, client.ObjectKey{Name: claim.Spec.VolumeName}, &volume)).To(Succeed())
	Expect(volume.Spec.HostPath).NotTo(BeNil())

	// The provisioner pins the volume to its node with a single term.
	term := volume.Spec.NodeAffinity.Required.NodeSelectorTerms[0]

	return term.MatchExpressions[0].Values[0], volume.Spec.HostPath.Path
}

// deferUndo returns a function that runs undo at most once. If the spec does not call it, it runs when the spec
// ends.
func deferUndo(undo func(context.Context)) func(context.Context) {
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

// StopNode kills a node, as a power failure would. It returns a function that starts the node again.
func StopNode(ctx context.Context, node string) (start func(context.Context)) {
	GinkgoHelper()

	Run(ctx, "docker", "kill", node)

	return deferUndo(func(ctx context.Context) {
		Run(ctx, "docker", "start", node)
		Run(ctx, "kubectl", "wait", "node", node, "--for", "condition=Ready", "--timeout", "3m")
	})
}

// StopAPIServer stops the API server, the scheduler and the controller manager. It returns a function that starts
// them again.
func StopAPIServer(ctx context.Context) (start func(context.Context)) {
	GinkgoHelper()

	// The kubelet runs a static pod only while its manifest is in the first of these directories.
	const (
		manifests = "/etc/kubernetes/manifests"
		aside     = "/etc/kubernetes"
	)

	// Without the API server, the other two would lose their leases, exit, and then wait in a crash-loop back-off.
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

	start = deferUndo(func(ctx context.Context) {
		move(ctx, aside, manifests)
		Eventually(ctx, ready).Should(Succeed())
	})

	Eventually(ctx, func() string {
		return OnNode(ctx, controlPlane(), "crictl", "ps", "--quiet", "--name", strings.Join(components, "|"))
	}).Should(BeEmpty())
	Expect(ready(ctx)).NotTo(Succeed())

	return start
}
