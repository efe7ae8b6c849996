package addons

import (
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

const (
	coreDNSName = "coredns"
	// dnsApp is the name of the Service, and the label of its pods, in every Kubernetes distribution.
	dnsApp = "kube-dns"

	dnsPort       = 53
	dnsHealthPort = 8080
	dnsReadyPort  = 8181
)

// corefile answers for the cluster, and passes other names to the worker's resolver.
const corefile = `.:53 {
    kubernetes ` + clusterDomain + ` in-addr.arpa ip6.arpa {
        fallthrough in-addr.arpa ip6.arpa
        pods insecure
    }
    forward . /etc/resolv.conf
    cache 30
    loadbalance
    loop
    reload
    errors
    health :8080
    ready :8181
}
`

func coreDNS(settings Settings) []runtime.ApplyConfiguration {
	// WithResources adds to the resource that the rule has already.
	watchCore := rule("", "services", "list", "watch").WithResources("endpoints", "pods", "namespaces")
	watchEndpointSlices := rule(discoveryv1.GroupName, "endpointslices", "list", "watch")

	objects := grantEverywhere(coreDNSName, systemAccount(coreDNSName), watchCore, watchEndpointSlices)

	return append(objects,
		corev1ac.ServiceAccount(coreDNSName, metav1.NamespaceSystem),
		corev1ac.ConfigMap(coreDNSName, metav1.NamespaceSystem).WithData(map[string]string{"Corefile": corefile}),
		dnsService(settings),
		dnsDeployment(settings),
	)
}

func dnsService(settings Settings) runtime.ApplyConfiguration {
	spec := corev1ac.ServiceSpec().
		WithClusterIP(settings.Networks.DNSAddress().String()).
		WithSelector(appLabels(dnsApp)).
		WithPorts(
			corev1ac.ServicePort().WithName("dns").WithProtocol(corev1.ProtocolUDP).WithPort(dnsPort),
			corev1ac.ServicePort().WithName("dns-tcp").WithProtocol(corev1.ProtocolTCP).WithPort(dnsPort),
		)

	return corev1ac.Service(dnsApp, metav1.NamespaceSystem).WithLabels(appLabels(dnsApp)).WithSpec(spec)
}

func dnsDeployment(settings Settings) runtime.ApplyConfiguration {
	const configDir = "/etc/coredns"

	security := unprivileged()
	security.Capabilities.WithAdd("NET_BIND_SERVICE")

	container := corev1ac.Container().
		WithName(coreDNSName).
		WithImage(settings.Images.CoreDNS).
		WithArgs("-conf", configDir+"/Corefile").
		WithResources(requests("50m", "64Mi")).
		WithSecurityContext(security).
		WithVolumeMounts(mount(coreDNSName, configDir).WithReadOnly(true)).
		WithReadinessProbe(httpProbe(dnsReadyPort, "/ready").WithPeriodSeconds(3)).
		WithLivenessProbe(httpProbe(dnsHealthPort, "/health").WithFailureThreshold(9))

	spread := corev1ac.TopologySpreadConstraint().
		WithMaxSkew(1).
		WithTopologyKey(corev1.LabelHostname).
		WithWhenUnsatisfiable(corev1.ScheduleAnyway).
		WithLabelSelector(appSelector(dnsApp))

	pod := corev1ac.PodSpec().
		WithContainers(container).
		WithVolumes(configMapVolume(coreDNSName)).
		WithServiceAccountName(coreDNSName).
		WithPriorityClassName("system-cluster-critical").
		WithNodeSelector(map[string]string{corev1.LabelOSStable: "linux"}).
		WithTopologySpreadConstraints(spread).
		// "Default" means the worker's resolver. With the cluster's, CoreDNS would forward queries to itself.
		WithDNSPolicy(corev1.DNSDefault)

	spec := appsv1ac.DeploymentSpec().
		WithReplicas(2).
		WithSelector(appSelector(dnsApp)).
		WithTemplate(corev1ac.PodTemplateSpec().WithLabels(appLabels(dnsApp)).WithSpec(pod))

	return appsv1ac.Deployment(coreDNSName, metav1.NamespaceSystem).WithLabels(appLabels(dnsApp)).WithSpec(spec)
}
