package addons

import (
	"fmt"
	"slices"
	"strconv"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

// What the konnectivity server, beside each API server, and its agents have to agree on.
const (
	// TunnelServer is the server's user name, and the audience of the agents' tokens.
	TunnelServer = "system:konnectivity-server"
	// TunnelAgent names the ServiceAccount of all agents, and the DaemonSet that carries calls to pods and Services.
	TunnelAgent = "konnectivity-agent"
)

// kubeletAgent names the DaemonSet that carries calls to kubelets.
const kubeletAgent = "konnectivity-kubelet-agent"

// konnectivity lets the API server call kubelets and webhooks from the workers' network. Each server holds a
// Lease, which tells the agents how many to connect to while the control plane scales or rolls.
func konnectivity(settings Settings) []runtime.ApplyConfiguration {
	holdLeases := rule(coordinationv1.GroupName, "leases", "get", "list", "create", "update", "delete")
	countLeases := rule(coordinationv1.GroupName, "leases", "get", "list", "watch")

	return slices.Concat(
		grantIn(metav1.NamespaceSystem, "konnectivity-server", holdLeases, user(TunnelServer)),
		grantIn(metav1.NamespaceSystem, TunnelAgent, countLeases, systemAccount(TunnelAgent)),
		[]runtime.ApplyConfiguration{
			bindClusterRole("konnectivity-server", "system:auth-delegator", user(TunnelServer)),
			corev1ac.ServiceAccount(TunnelAgent, metav1.NamespaceSystem),
			daemonSet(kubeletAgent, string(settings.CA), kubeletAgentPod(settings)),
			daemonSet(TunnelAgent, string(settings.CA), podAgentPod(settings)),
		},
	)
}

// kubeletAgentPod returns the agent that carries the calls to its own machine's kubelet. It runs on that machine's
// network, so that `kubectl logs` can show why a CNI does not start.
func kubeletAgentPod(settings Settings) *corev1ac.PodSpecApplyConfiguration {
	const loopback = "127.0.0.1"

	container := agentContainer(settings).
		WithArgs("--agent-identifiers=ipv4=$(NODE_IP)", "--health-server-host="+loopback).
		WithEnv(envFromField("NODE_IP", "status.hostIP"))
	container.ReadinessProbe.HTTPGet.WithHost(loopback)
	container.LivenessProbe.HTTPGet.WithHost(loopback)

	return agentPod(container).WithHostNetwork(true)
}

// podAgentPod returns the agent that carries all other calls. It runs on the pod network, so no call goes to a worker
// whose CNI is not up.
func podAgentPod(settings Settings) *corev1ac.PodSpecApplyConfiguration {
	return agentPod(agentContainer(settings).WithArgs("--agent-identifiers=default-route=true"))
}

const agentTokenDir = "/var/run/secrets/konnectivity"

func agentContainer(settings Settings) *corev1ac.ContainerApplyConfiguration {
	const (
		healthPort  = 8093
		nonRootUser = 65532
	)

	return corev1ac.Container().
		WithName(TunnelAgent).
		WithImage(settings.Images.KonnectivityAgent).
		WithCommand("/proxy-agent").
		WithArgs(
			"--proxy-server-host="+settings.Host,
			fmt.Sprint("--proxy-server-port=", settings.TunnelPort),
			"--ca-cert="+accountDir+"/ca.crt",
			"--service-account-token-path="+agentTokenDir+"/token",
			"--count-server-leases",
			fmt.Sprint("--health-server-port=", healthPort),
			// The default of an hour outlasts the idle timeout of load balancers.
			"--keepalive-time=45s",
		).
		// The agent bypasses the Service default/kubernetes, so that it can count the Leases while kube-proxy is down.
		WithEnv(
			corev1ac.EnvVar().WithName("KUBERNETES_SERVICE_HOST").WithValue(settings.Host),
			corev1ac.EnvVar().WithName("KUBERNETES_SERVICE_PORT").WithValue(strconv.Itoa(int(settings.APIPort))),
		).
		WithResources(requests("10m", "32Mi")).
		WithSecurityContext(unprivileged().WithRunAsNonRoot(true).WithRunAsUser(nonRootUser)).
		WithVolumeMounts(mount("token", agentTokenDir).WithReadOnly(true)).
		WithReadinessProbe(httpProbe(healthPort, "/readyz").WithPeriodSeconds(3)).
		WithLivenessProbe(httpProbe(healthPort, "/healthz").WithFailureThreshold(9))
}

func agentPod(container *corev1ac.ContainerApplyConfiguration) *corev1ac.PodSpecApplyConfiguration {
	token := corev1ac.VolumeProjection().
		WithServiceAccountToken(corev1ac.ServiceAccountTokenProjection().WithPath("token").WithAudience(TunnelServer))
	volume := corev1ac.Volume().WithName("token").WithProjected(corev1ac.ProjectedVolumeSource().WithSources(token))

	return corev1ac.PodSpec().
		WithServiceAccountName(TunnelAgent).
		// The control plane's name must resolve while CoreDNS is down.
		WithDNSPolicy(corev1.DNSDefault).
		WithContainers(container).
		WithVolumes(volume)
}
