package hosted

import (
	"net/netip"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/pki"
)

const (
	caValidity = 10 * 365 * 24 * time.Hour
	// caOverlap makes each stage of a CA's rotation outlast every owner's certificate.
	caOverlap = 3 * access.LongestLifetime
)

// The names of certificates in the keyring. Each program also has a client certificate under its own name.
const (
	servingLeaf       = "serving"
	adminLeaf         = "admin"
	kubeletClientLeaf = "kubelet"
	frontProxyLeaf    = "proxy"
	tunnelServingLeaf = "konnectivity-serving"
)

// clusterPolicy says which certificates the cluster's own CA issues.
func (s State) clusterPolicy() pki.Policy {
	return s.policy("kubernetes", map[string]pki.Request{
		servingLeaf:       s.apiServerCertificate(),
		adminLeaf:         clientCertificate(config.Operator, "system:masters"),
		kubeletClientLeaf: clientCertificate(addons.KubeletClient),
		controllerManager: clientCertificate("system:" + controllerManager),
		scheduler:         clientCertificate("system:" + scheduler),
		tunnelServer:      clientCertificate(addons.TunnelServer),
		tunnelServingLeaf: s.withPublicHost(pki.Request{CommonName: tunnelServer, Server: true}),
	})
}

// frontProxyPolicy is for the separate CA with which the API server calls aggregated API servers.
func (s State) frontProxyPolicy() pki.Policy {
	return s.policy("front-proxy", map[string]pki.Request{
		frontProxyLeaf: clientCertificate("front-proxy-client"),
	})
}

func (s State) policy(name string, leaves map[string]pki.Request) pki.Policy {
	return pki.Policy{
		Name:       name,
		Leaves:     leaves,
		Validity:   s.settings.Validity.Duration,
		CAValidity: caValidity,
		Overlap:    caOverlap,
	}
}

func clientCertificate(user string, groups ...string) pki.Request {
	return pki.Request{CommonName: user, Groups: groups, Client: true}
}

func (s State) apiServerCertificate() pki.Request {
	return s.withPublicHost(pki.Request{
		CommonName: apiServer,
		Server:     true,
		IPs:        []netip.Addr{netip.MustParseAddr("127.0.0.1"), s.networks.APIAddress()},
		DNSNames: []string{
			serviceHost(s.ownNamespace), "localhost",
			"kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc.cluster.local",
		},
	})
}

// withPublicHost adds the host that owners and workers call.
func (s State) withPublicHost(request pki.Request) pki.Request {
	host, _ := s.publicAddress(apiPort)

	if ip, err := netip.ParseAddr(host); err == nil {
		request.IPs = append(request.IPs, ip)

		return request
	}

	if host != "" && !slices.Contains(request.DNSNames, host) {
		request.DNSNames = append(request.DNSNames, host)
	}

	return request
}
