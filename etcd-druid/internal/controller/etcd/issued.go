package etcd

import (
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/pki"
)

// Clients and peers have a CA each, so that no client can pose as a member.
const (
	clientRing = "client"
	peerRing   = "peer"

	// memberUser and clientUser are the common names, which etcd's authentication takes for users.
	memberUser = "etcd-druid"
	clientUser = "client"
)

// leavesOf are by ring. The first is the one that pods mount.
var leavesOf = map[string][]string{clientRing: {"server", "client"}, peerRing: {"peer"}}

func (d design) issuedSecret(leaf string) string { return d.Name + "-" + leaf + "-tls" }

func (d design) issues(ring string) bool {
	c := d.Spec.Certificates
	return c != nil && (ring == clientRing && c.Client || ring == peerRing && c.Peer)
}

func (d design) issuedConfig(ring string) v1alpha1.TLSConfig {
	secret := corev1.SecretReference{Name: d.issuedSecret(leavesOf[ring][0])}
	return v1alpha1.TLSConfig{
		TLSCASecretRef:     v1alpha1.SecretReference{SecretReference: secret, DataKey: new(caFile)},
		ServerTLSSecretRef: secret,
	}
}

// clientSecurity and peerSecurity are nil for a port without TLS.
func (d design) clientSecurity() *v1alpha1.TLSConfig {
	if d.issues(clientRing) {
		return new(d.issuedConfig(clientRing))
	}

	return d.Spec.Etcd.ClientURLTLS
}

func (d design) peerSecurity() *v1alpha1.PeerTLSConfig {
	own := d.Spec.Etcd.PeerURLTLS
	if !d.issues(peerRing) {
		return own
	}

	// This CA signs for the members alone, so their addresses would prove nothing more.
	security := &v1alpha1.PeerTLSConfig{TLSConfig: d.issuedConfig(peerRing), SkipClientSANVerification: new(true)}
	if d.Defaults.Handover == presentOwn {
		security.ServerTLSSecretRef = own.ServerTLSSecretRef
	}

	return security
}

// policy is for a ring that the spec asks for.
func (d design) policy(ring, rotation string) pki.Policy {
	c := d.Spec.Certificates
	config := d.agentConfig()

	policy := pki.Policy{
		Name:       "etcd " + ring + " CA",
		Validity:   c.Validity.Duration,
		CAValidity: c.CAValidity.Duration,
		Overlap:    c.Overlap.Duration,
		Rotation:   rotation,
	}

	members := d.serviceNames("*." + d.peerService())
	if ring == peerRing {
		policy.Leaves = map[string]pki.Request{"peer": memberRequest(members, extraHosts(config.Peer))}
		return policy
	}

	policy.Leaves = map[string]pki.Request{
		"server": memberRequest(d.serviceNames(d.clientService()), members, []string{d.Name + "-local", "localhost", "127.0.0.1"}, extraHosts(config.Client), c.Hosts),
		"client": {CommonName: clientUser, Client: true},
	}

	return policy
}

func (d design) serviceNames(service string) []string {
	qualified := service + "." + d.Namespace
	return []string{service, qualified, qualified + ".svc", qualified + ".svc.cluster.local"}
}

func extraHosts(listener member.Listener) (hosts []string) {
	for _, address := range slices.Concat(slices.Collect(maps.Values(listener.ExtraURLs))...) {
		if parsed, err := url.Parse(address); err == nil {
			hosts = append(hosts, parsed.Hostname())
		}
	}

	return sets.List(sets.New(hosts...))
}

func memberRequest(hosts ...[]string) pki.Request {
	request := pki.Request{CommonName: memberUser, Server: true, Client: true}
	for _, host := range slices.Concat(hosts...) {
		if ip, err := netip.ParseAddr(tidyHost(host)); err == nil {
			request.IPs = append(request.IPs, ip)
		} else if isHost(host) {
			request.DNSNames = append(request.DNSNames, tidyHost(host))
		}
	}

	return request
}

func tidyHost(host string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(host)), ".")
}

func isHost(host string) bool {
	_, err := netip.ParseAddr(tidyHost(host))
	return err == nil || len(validation.IsDNS1123Subdomain(strings.TrimPrefix(tidyHost(host), "*."))) == 0
}

func checkIssuing(d design) (problems field.ErrorList) {
	if d.Spec.Certificates == nil {
		return nil
	}

	for i, host := range d.Spec.Certificates.Hosts {
		if !isHost(host) {
			problems = append(problems, problem(specPath.Child("certificates", "hosts").Index(i),
				"must be a DNS name or an IP address, with no scheme or port"))
		}
	}

	return problems
}

// ringsInUse are those of the spec, and those that pods of an earlier one still mount.
func (s State) ringsInUse() (rings []string) {
	for _, ring := range []string{clientRing, peerRing} {
		name := s.Design.issuedSecret(leavesOf[ring][0])
		mounted := false
		for _, pod := range s.Workload.Pods {
			// A user's own Secret may have that name too, but its pods have no such annotation.
			mounted = mounted || pod.Annotations[issuedAnnotation(ring)] == name
		}

		if mounted || s.Accepted != nil && newDesign(s.Etcd, *s.Accepted).issues(ring) {
			rings = append(rings, ring)
		}
	}

	return rings
}

func issuedAnnotation(ring string) string { return "etcd.quartet.dev/issued-" + ring }

func (s State) issuedNamesInUse() sets.Set[string] { return sets.KeySet(s.issuedSecrets()) }

// issuedSecrets are as the keyring has them, which is what the children are about to be.
func (s State) issuedSecrets() secrets {
	issued := secrets{}
	for _, name := range s.ringsInUse() {
		ring := s.Keyring.Rings[name]

		bundle := ring.Bundle()
		if name == peerRing {
			bundle = append(bundle, s.ownPeerCA()...)
		}

		for _, leaf := range leavesOf[name] {
			issued[s.Design.issuedSecret(leaf)] = &corev1.Secret{
				ObjectMeta: metav1.ObjectMeta{Name: s.Design.issuedSecret(leaf)},
				Data: map[string][]byte{
					caFile:                  bundle,
					corev1.TLSCertKey:       ring.Leaves[leaf].Cert,
					corev1.TLSPrivateKeyKey: ring.Leaves[leaf].Key,
				},
			}
		}
	}

	return issued
}

func renderIssuedSecrets(s State) (rendered []runtime.ApplyConfiguration, _ error) {
	issued := s.issuedSecrets()
	for _, name := range slices.Sorted(maps.Keys(issued)) {
		rendered = append(rendered, corev1ac.Secret(name, s.Design.Namespace).WithLabels(s.Design.childLabels(name, "etcd-certificate")).
			WithType(corev1.SecretTypeTLS).WithData(issued[name].Data))
	}

	return rendered, nil
}
