package hosted

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
)

const (
	// tunnelServer names the sidecar, its Secret and its client certificate.
	tunnelServer = "konnectivity-server"

	socketDir  = "/tunnel"
	socketPath = socketDir + "/socket"
	egressFile = "egress.yaml"
)

// egressConfiguration sends the API server's calls to the sidecar: those to kubelets and Services count as
// "cluster", and those to a webhook's URL as "controlplane".
const egressConfiguration = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
  - name: cluster
    connection: {proxyProtocol: GRPC, transport: {uds: {udsName: ` + socketPath + `}}}
  - name: controlplane
    connection: {proxyProtocol: GRPC, transport: {uds: {udsName: ` + socketPath + `}}}
`

// addTunnelServer adds konnectivity's server, through which the API server calls kubelets and webhooks.
//
// It has no readiness probe. It is unready until a worker has joined, and no worker could join an API server that had
// been taken out of its Service.
func (s State) addTunnelServer(pod *corev1ac.PodSpecApplyConfiguration, api *corev1ac.ContainerApplyConfiguration) {
	const healthPort = 8092

	sidecar := corev1ac.Container().
		WithName(tunnelServer).
		WithImage(s.settings.Images.KonnectivityServer).
		WithCommand("/proxy-server").
		WithArgs(
			"--mode=grpc",
			"--uds-name="+socketPath,
			"--server-port=0",
			fmt.Sprint("--agent-port=", tunnelPort),
			fmt.Sprint("--health-port=", healthPort),
			"--cluster-cert="+keysDir+"/serving.crt",
			"--cluster-key="+keysDir+"/serving.key",
			"--kubeconfig="+keysDir+"/kubeconfig",
			"--agent-namespace="+metav1.NamespaceSystem,
			"--agent-service-account="+addons.TunnelAgent,
			"--authentication-audience="+addons.TunnelServer,
			"--enable-lease-controller",
			"--proxy-strategies=destHost,defaultRoute",
			// With the default, calls would go for an hour to the agent of a worker that has lost power.
			"--keepalive-time=30s",
		).
		// As a sidecar it outlives the API server, whose last requests may still need a webhook.
		WithRestartPolicy(corev1.ContainerRestartPolicyAlways).
		WithLivenessProbe(livenessProbe(corev1.URISchemeHTTP, healthPort, "/healthz")).
		WithResources(s.resources(tunnelServer, "64Mi")).
		WithSecurityContext(unprivileged())

	mountSecret(pod, sidecar, secretMount{volume: "tunnel-keys", secret: tunnelServer, dir: keysDir})

	socket := corev1ac.VolumeMount().WithName("tunnel").WithMountPath(socketDir)
	sidecar.WithVolumeMounts(socket)
	api.WithVolumeMounts(socket)

	pod.WithVolumes(corev1ac.Volume().WithName("tunnel").WithEmptyDir(corev1ac.EmptyDirVolumeSource()))
	pod.WithInitContainers(sidecar)
}
