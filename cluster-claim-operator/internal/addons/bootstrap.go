package addons

import (
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	discoveryv1ac "k8s.io/client-go/applyconfigurations/discovery/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

const (
	// KubeletClient is the API server's name when it calls a kubelet.
	KubeletClient = "kube-apiserver-kubelet-client"

	nodesGroup = "system:nodes"

	// kubeadm reads these ConfigMaps by name.
	clusterInfoName   = "cluster-info"
	kubeadmConfigName = "kubeadm-config"
	kubeletConfigName = "kubelet-config"
)

type fields = foreignkind.Fields

// bootstrap returns the ConfigMaps that `kubeadm join` reads, and the rights with which a machine turns its token into
// a node's certificate.
func bootstrap(settings Settings) []runtime.ApplyConfiguration {
	const approvals = "system:certificates.k8s.io:certificatesigningrequests:"

	objects := []runtime.ApplyConfiguration{
		configMap(metav1.NamespacePublic, clusterInfoName, "kubeconfig", clusterInfo(settings)),
		configMap(metav1.NamespaceSystem, kubeadmConfigName, "ClusterConfiguration", clusterConfiguration(settings)),
		configMap(metav1.NamespaceSystem, kubeletConfigName, "kubelet", kubeletConfiguration(settings)),

		bindClusterRole("request-node-certificates", "system:node-bootstrapper", group(access.JoiningGroup)),
		bindClusterRole("approve-new-nodes", approvals+"nodeclient", group(access.JoiningGroup)),
		bindClusterRole("renew-node-certificates", approvals+"selfnodeclient", group(nodesGroup)),
		bindClusterRole("call-kubelets", "system:kubelet-api-admin", user(KubeletClient)),
	}

	readClusterInfo := rule("", "configmaps", "get").WithResourceNames(clusterInfoName)
	readSettings := rule("", "configmaps", "get").WithResourceNames(kubeadmConfigName, kubeletConfigName, kubeProxyName)

	joiningMachines := group(access.JoiningGroup)

	return slices.Concat(
		objects,
		grantIn(metav1.NamespacePublic, "read-cluster-info", readClusterInfo, user("system:anonymous")),
		grantIn(metav1.NamespaceSystem, "read-node-settings", readSettings, joiningMachines, group(nodesGroup)),
		// kubeadm checks that its node's name is free.
		grantEverywhere("check-node-names", joiningMachines, rule("", "nodes", "get")),
	)
}

func configMap(namespace, name, key string, content fields) *corev1ac.ConfigMapApplyConfiguration {
	return corev1ac.ConfigMap(name, namespace).WithData(map[string]string{key: toYAML(content)})
}

func toYAML(content fields) string {
	text, err := yaml.Marshal(content)
	if err != nil {
		panic(fmt.Sprintf("settings hold only plain data: %v", err))
	}

	return string(text)
}

// clusterInfo is public. The controller manager signs it once for each bootstrap token.
func clusterInfo(settings Settings) fields {
	cluster := fields{
		"server":                     "https://" + settings.endpoint(),
		"certificate-authority-data": settings.CA,
	}

	return fields{
		"apiVersion": "v1",
		"kind":       "Config",
		"clusters":   []fields{{"name": "", "cluster": cluster}},
	}
}

func clusterConfiguration(settings Settings) fields {
	return fields{
		"apiVersion":           "kubeadm.k8s.io/v1beta4",
		"kind":                 "ClusterConfiguration",
		"kubernetesVersion":    settings.Version,
		"controlPlaneEndpoint": settings.endpoint(),
		"networking": fields{
			"dnsDomain":     clusterDomain,
			"podSubnet":     settings.Networks.Pods.String(),
			"serviceSubnet": settings.Networks.Services.String(),
		},
	}
}

func kubeletConfiguration(settings Settings) fields {
	return fields{
		"apiVersion": "kubelet.config.k8s.io/v1beta1",
		"kind":       "KubeletConfiguration",
		"authentication": fields{
			"anonymous": fields{"enabled": false},
			"webhook":   fields{"enabled": true},
			"x509":      fields{"clientCAFile": "/etc/kubernetes/pki/ca.crt"},
		},
		"authorization":      fields{"mode": "Webhook"},
		"cgroupDriver":       "systemd",
		"clusterDNS":         []string{settings.Networks.DNSAddress().String()},
		"clusterDomain":      clusterDomain,
		"healthzBindAddress": "127.0.0.1",
		"healthzPort":        10248,
		"rotateCertificates": true,
		"staticPodPath":      "/etc/kubernetes/manifests",
	}
}

// apiEndpoints returns the endpoints of the Service default/kubernetes. The API server itself would publish its pod's
// address, which no worker can reach.
func apiEndpoints(settings Settings, addresses []netip.Addr) []runtime.ApplyConfiguration {
	// While the host's name does not resolve, the last known addresses stay.
	if len(addresses) == 0 {
		return nil
	}

	port := discoveryv1ac.EndpointPort().WithName("https").WithProtocol(corev1.ProtocolTCP).WithPort(settings.APIPort)

	slice := discoveryv1ac.EndpointSlice("kubernetes", metav1.NamespaceDefault).
		WithLabels(map[string]string{
			discoveryv1.LabelServiceName: "kubernetes",
			discoveryv1.LabelManagedBy:   config.Operator,
		}).
		WithAddressType(discoveryv1.AddressTypeIPv4).
		WithPorts(port)

	for _, address := range addresses {
		slice.WithEndpoints(discoveryv1ac.Endpoint().
			WithAddresses(address.String()).
			WithConditions(discoveryv1ac.EndpointConditions().WithReady(true)))
	}

	return []runtime.ApplyConfiguration{slice}
}
