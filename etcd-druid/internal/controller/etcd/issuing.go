package etcd

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/pki"
)

// The operator has one CA for clients and another for peers, so that no client can pose as a member.
// These names are keys of the keyring's Secret.
const (
	clientCA = "client"
	peerCA   = "peer"
)

// The certificates that those CAs issue. Each has a Secret of its own.
const (
	serverCertificate = "server"
	clientCertificate = "client"
	peerCertificate   = "peer"
)

// The certificates' common names, which etcd's authentication takes as user names.
const (
	memberCommonName = "etcd-druid"
	clientCommonName = "client"
)

var (
	allCAs = []string{clientCA, peerCA}

	certificatesByCA = map[string][]string{
		clientCA: {serverCertificate, clientCertificate},
		peerCA:   {peerCertificate},
	}
)

// issues reports whether the operator issues the certificates of that CA.
func (d desiredCluster) issues(ca string) bool {
	settings := d.Spec.Certificates
	if settings == nil {
		return false
	}

	if ca == peerCA {
		return settings.Peer
	}

	return settings.Client
}

func (d desiredCluster) issuedSecretName(certificate string) string {
	return d.Name + "-" + certificate + "-tls"
}

// mountedSecretName names the one Secret of a CA that the members' pods mount.
func (d desiredCluster) mountedSecretName(ca string) string {
	if ca == peerCA {
		return d.issuedSecretName(peerCertificate)
	}

	return d.issuedSecretName(serverCertificate)
}

// issuedAnnotation is on a pod that mounts an issued Secret of that CA, and holds the Secret's name.
func issuedAnnotation(ca string) string {
	return "etcd.quartet.dev/issued-" + ca
}

// clientTLS names the Secrets of the client port, whoever provides them. It is nil if the port has no TLS.
func (d desiredCluster) clientTLS() *v1alpha1.TLSConfig {
	if d.issues(clientCA) {
		return new(d.issuedTLSConfig(clientCA))
	}

	return d.Spec.Etcd.ClientURLTLS
}

// peerTLS names the Secrets of the peer port, whoever provides them. It is nil if the port has no TLS.
func (d desiredCluster) peerTLS() *v1alpha1.PeerTLSConfig {
	own := d.Spec.Etcd.PeerURLTLS
	if !d.issues(peerCA) {
		return own
	}

	// This CA signs only for the members, so checking a caller's address would prove nothing more.
	config := &v1alpha1.PeerTLSConfig{TLSConfig: d.issuedTLSConfig(peerCA), SkipClientSANVerification: new(true)}

	if d.Defaults.PeerMigration == presentOwnCertificate {
		config.ServerTLSSecretRef = own.ServerTLSSecretRef
	}

	return config
}

func (d desiredCluster) issuedTLSConfig(ca string) v1alpha1.TLSConfig {
	secret := corev1.SecretReference{Name: d.mountedSecretName(ca)}

	return v1alpha1.TLSConfig{
		TLSCASecretRef:     v1alpha1.SecretReference{SecretReference: secret, DataKey: new(caFile)},
		ServerTLSSecretRef: secret,
	}
}

// issuingPolicy says what a CA has to issue. The desired cluster must ask for that CA.
func (s State) issuingPolicy(ca string) pki.Policy {
	settings := s.Desired.Spec.Certificates

	return pki.Policy{
		Name:       "etcd " + ca + " CA",
		Validity:   settings.Validity.Duration,
		CAValidity: settings.CAValidity.Duration,
		Overlap:    settings.Overlap.Duration,
		Rotation:   s.Etcd.Annotations[v1alpha1.RotateCAAnnotation],
		Leaves:     s.Desired.certificateRequests(ca),
	}
}

func (d desiredCluster) certificateRequests(ca string) map[string]pki.Request {
	agentConfig := d.agentConfig()
	memberNames := d.dnsNames("*." + d.peerServiceName())

	if ca == peerCA {
		peerHosts := slices.Concat(memberNames, extraHosts(agentConfig.Peer))

		return map[string]pki.Request{peerCertificate: memberCertificateRequest(peerHosts)}
	}

	serverHosts := slices.Concat(
		d.dnsNames(d.clientServiceName()),
		memberNames,
		[]string{d.localHostname(), "localhost", loopbackAddress},
		extraHosts(agentConfig.Client),
		d.Spec.Certificates.Hosts,
	)

	return map[string]pki.Request{
		serverCertificate: memberCertificateRequest(serverHosts),
		clientCertificate: {CommonName: clientCommonName, Client: true},
	}
}

// dnsNames returns each form in which a name of the cluster's namespace resolves.
func (d desiredCluster) dnsNames(name string) []string {
	qualified := name + "." + d.Namespace

	return []string{name, qualified, qualified + ".svc", qualified + ".svc.cluster.local"}
}

// extraHosts returns the sorted hosts of the additional URLs that members advertise on a port.
func extraHosts(listener member.Listener) []string {
	hosts := sets.New[string]()

	for _, urls := range listener.ExtraURLs {
		for _, address := range urls {
			if parsed, err := url.Parse(address); err == nil {
				hosts.Insert(parsed.Hostname())
			}
		}
	}

	return sets.List(hosts)
}

// memberCertificateRequest leaves out the hosts that a certificate cannot name.
func memberCertificateRequest(hosts []string) pki.Request {
	request := pki.Request{CommonName: memberCommonName, Server: true, Client: true}

	for _, written := range hosts {
		host := normalizeHost(written)

		if ip, err := netip.ParseAddr(host); err == nil {
			request.IPs = append(request.IPs, ip)
		} else if isValidHost(host) {
			request.DNSNames = append(request.DNSNames, host)
		}
	}

	return request
}

func normalizeHost(host string) string {
	host = strings.ToLower(strings.TrimSpace(host))

	return strings.TrimSuffix(host, ".")
}

// isValidHost reports whether a normalised host is an IP address, a DNS name or a wildcard.
func isValidHost(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return true
	}

	return len(validation.IsDNS1123Subdomain(strings.TrimPrefix(host, "*."))) == 0
}
