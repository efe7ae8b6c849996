package config_test

import (
	"net/netip"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

func TestTheDefaultNetworksAvoidTheUsualHostRanges(t *testing.T) {
	g := NewWithT(t)
	settings, err := config.Parse(nil)
	g.Expect(err).NotTo(HaveOccurred())

	networks := settings.Hosted.Networks
	g.Expect(networks.APIAddress().String()).To(Equal("10.121.0.1"))
	g.Expect(networks.DNSAddress().String()).To(Equal("10.121.0.10"))

	for user, text := range map[string]string{
		"kubeadm's Services":               "10.96.0.0/12",
		"OpenShift, kind, Flannel and GCP": "10.128.0.0/9",
		"k3s":                              "10.42.0.0/15",
		"a first VPC":                      "10.0.0.0/16",
		"Docker and AWS":                   "172.16.0.0/12",
		"Calico and home networks":         "192.168.0.0/16",
		"kOps and Tailscale":               "100.64.0.0/10",
	} {
		taken := netip.MustParsePrefix(text)

		g.Expect(taken.Overlaps(networks.Pods)).To(BeFalse(), user)
		g.Expect(taken.Overlaps(networks.Services)).To(BeFalse(), user)
	}
}

func TestABadHostedSettingIsNamedWithItsRemedy(t *testing.T) {
	for _, test := range []struct{ given, want string }{
		{given: "podNetwork: 10.1.0.0", want: `hosted.podNetwork: "10.1.0.0" must be an IPv4 network`},
		{given: "podNetwork: 'fd00::/48'", want: "hosted.podNetwork: \"fd00::/48\" must be an IPv4 network"},
		{given: "podNetwork: 127.0.0.0/16", want: "must be an IPv4 network"},
		{
			given: "podNetwork: 10.1.0.0/25",
			want:  "hosted.podNetwork: 10.1.0.0/25 must have a prefix from /8 to /24",
		},
		{given: "podNetwork: 10.1.2.3/16", want: "Write 10.1.0.0/16"},
		{
			given: "serviceNetwork: 10.1.0.0/29",
			want:  "hosted.serviceNetwork: 10.1.0.0/29 must have a prefix from /12 to /28",
		},
		{
			given: "serviceNetwork: 10.120.4.0/24",
			want:  "hosted.serviceNetwork: 10.120.4.0/24 overlaps the pod network",
		},
		{given: "addOns: [kube-system/cni]", want: "hosted.addOns[0]: must be the name of a ConfigMap"},
		{
			given: "pods: {resources: {apiserver: {}}}",
			want:  `hosted.pods.resources: "apiserver" is no container; use kube-apiserver,`,
		},
		{given: "pods: {imagePullSecrets: [registry]}", want: "hosted.pods.imagePullSecrets[0]: must be a mapping"},
		{
			given: "pods: {resources: {default: {limits: {cpu: '1e-999999999'}}}}",
			want:  "hosted.pods.resources.default.limits.cpu: must be a quantity",
		},
		{
			given: "pods: {resources: {default: {requests: {cpu: 2}, limits: {cpu: 1}}}}",
			want:  "hosted.pods.resources.default.requests.cpu: is above its limit",
		},
		{given: "pods: {labels: {app: mine}}", want: "hosted.pods.labels: app is how the operator finds its pods"},
		{given: "pods: {labels: {team: 'a b'}}", want: `hosted.pods.labels: Invalid value: "a b"`},
		{
			given: "pods: {imagePullSecrets: [{name: keyring}]}",
			want:  "hosted.pods.imagePullSecrets[0].name: each control plane has a Secret keyring",
		},
		{
			given: "pods: {imagePullSecrets: [{name: a/b}]}",
			want:  "hosted.pods.imagePullSecrets[0].name: must name a Secret",
		},
		{given: "namespace: {annotations: {'a b': c}}", want: `hosted.namespace.annotations: Invalid value: "a b"`},
		{given: "serviceType: Ingress", want: "hosted.serviceType: must be ClusterIP, NodePort or LoadBalancer"},
		{given: "serviceType: NodePort", want: "hosted.nodeAddress: is needed"},
		{
			given: "serviceType: NodePort, nodeAddress: 'a.test:30000'",
			want:  "hosted.nodeAddress: must be a host name or an IP address",
		},
		{given: "serviceType: NodePort, nodeAddress: 'https://a.test'", want: "with no scheme and no port"},
	} {
		_, err := config.Parse([]byte("hosted: {" + test.given + "}"))

		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(test.want)), test.given)
	}
}

func TestANodeAddressGetsTheSpellingThatKubeadmTakes(t *testing.T) {
	settings, err := config.Parse([]byte("hosted: {serviceType: NodePort, nodeAddress: ' Nodes.Example.Test.'}"))
	NewWithT(t).Expect(settings.Hosted.NodeAddress, err).To(Equal("nodes.example.test"))
}

func TestImagesFollowTheRegistryUnlessTheyAreNamed(t *testing.T) {
	g := NewWithT(t)

	settings, err := config.Parse([]byte("hosted: {registry: mirror.test/k8s, images: {coreDNS: own.test/dns:1}}"))
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(settings.Hosted.Images).To(Equal(config.Images{
		CoreDNS:            "own.test/dns:1",
		KonnectivityServer: "mirror.test/k8s/kas-network-proxy/proxy-server:" + config.KonnectivityVersion,
		KonnectivityAgent:  "mirror.test/k8s/kas-network-proxy/proxy-agent:" + config.KonnectivityVersion,
	}))
}

func TestTheDefaultKonnectivityIsTheOneThatTheSuitesRun(t *testing.T) {
	NewWithT(t).Expect(os.ReadFile("../../../hack/tools/konnectivity/go.mod")).
		To(ContainSubstring("sigs.k8s.io/apiserver-network-proxy " + config.KonnectivityVersion + " "))
}
