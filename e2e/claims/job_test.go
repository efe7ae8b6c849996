package claims_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

var _ = It("A hosted cluster takes a worker, and runs an application", Label("job", "smoke"), func(ctx SpecContext) {
	sandbox := createSandbox(ctx)
	owner := sandbox.alice.Connect(ctx, "sandbox")
	owner.Run(ctx, "kubectl delete deployment/web")

	By("pasting the join command on a machine")
	Eventually(ctx, sandbox.conditionReason("RunsPods")).Should(Equal("NoWorkers"))
	Expect(sandbox.carol.Try(ctx, "cluster-claim-operator join-command sandbox")).Error().
		To(MatchError(ContainSubstring("carol is not the owner")))

	machine := startMachine(ctx, sandbox.hostedNamespace, owner)
	joinCommand := sandbox.alice.Run(ctx, "cluster-claim-operator join-command sandbox")
	kind.OnNode(ctx, machine, "sh", "-c", joinCommand)

	By("deploying the application")
	owner.Run(ctx, "kubectl apply -f", applicationManifests(ctx))
	owner.Run(ctx, "kubectl rollout status deployment/web --timeout=4m")
	Eventually(ctx, sandbox.conditionReason("RunsPods")).Should(Equal("WorkersReady"))
	sandbox.alice.Run(ctx, "kubectl wait clustermanager/sandbox --for=condition=Ready --timeout=2m")
	Eventually(ctx, func() (string, error) {
		return sandbox.alice.Try(ctx, "kubectl get clustermanager/sandbox -o jsonpath={.status.workerRun}")
	}).Should(Equal("1"))

	By("calling its Service by name, through exec")
	Eventually(ctx, func() (string, error) {
		return owner.Try(ctx, "kubectl exec deployment/web -- /application get http://web.default.svc.cluster.local")
	}).Should(HavePrefix("hello from web-"))
	Expect(owner.Run(ctx, "kubectl get pods -o jsonpath={.items[0].status.podIP}")).To(HavePrefix("10.120."))

	By("reading its logs")
	Expect(owner.Run(ctx, "kubectl logs -l app=web")).To(ContainSubstring("served a greeting"))

	By("having the API server call its admission webhook, by Service and by URL")

	for _, create := range []string{"kubectl create configmap", "kubectl create secret generic"} {
		owner.Run(ctx, create, "allowed")
		Expect(owner.Try(ctx, create, "forbidden")).Error().
			To(MatchError(ContainSubstring("the application's webhook refuses")))
	}

	// This kind cluster enforces no NetworkPolicy, so `kubectl logs` could have gone straight to the machine.

	By("seeing logs fail without the tunnel")

	const (
		podNetworkAgent = "daemonset/konnectivity-agent"
		kubeletAgent    = "daemonset/konnectivity-kubelet-agent"
	)

	logs := func() (string, error) { return owner.Try(ctx, "kubectl logs -l app=web") }

	// Without its label, the operator leaves the DaemonSet alone. No node matches the selector.
	stop := func(agent string) {
		owner.Run(ctx, "kubectl -n kube-system label", agent, "claims.quartet.dev/add-on-")
		owner.Run(ctx, "kubectl -n kube-system patch", agent,
			"-p", `{"spec": {"template": {"spec": {"nodeSelector": {"none": "true"}}}}}`)
	}

	stop(podNetworkAgent)
	Eventually(ctx, sandbox.conditionReason("RunsPods")).Should(Equal("AddOnNotReady"))
	Expect(logs()).To(ContainSubstring("served a greeting"), "the kubelet's own agent needs no pod network")

	stop(kubeletAgent)

	Eventually(ctx, func() error {
		_, err := logs()
		return err
	}).Should(MatchError(ContainSubstring("No agent available")))

	By("getting the operator's agents back")
	owner.Run(ctx, "kubectl -n kube-system delete", podNetworkAgent, kubeletAgent)
	Eventually(ctx, logs).Should(ContainSubstring("served a greeting"))

	sandbox.deleteCluster(ctx)
})

// startMachine starts a container that stands in for a worker machine, and returns its name.
func startMachine(ctx context.Context, hostedNamespace string, owner kind.User) string {
	GinkgoHelper()

	name := strings.Replace(hostedNamespace, "hosted", "machine", 1)

	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			GinkgoWriter.Println(owner.Try(ctx, "kubectl get nodes,pods --all-namespaces -o wide"))
			GinkgoWriter.Println(kind.Try(ctx, "docker", "exec", name, "journalctl", "--unit=kubelet", "--lines=40"))
		}

		kind.Run(ctx, "docker", "rm", "--force", "--volumes", name)
	})

	kind.Run(ctx, kind.Path("e2e", "claims", "start-machine"), name)

	return name
}

// applicationManifests returns the path of a file with the manifests of e2e/cmd/application.
func applicationManifests(ctx context.Context) string {
	GinkgoHelper()

	return writeTempFile(kind.Run(ctx, kind.Path(".cache", "images", "application"), "manifests"))
}
