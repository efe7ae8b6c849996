package etcd

import (
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pki"
)

// trustChecksum covers our own signers too. A member would load their certificates without a restart, but
// only a restart proves that it has, and the old CA must stay until then.
func (s State) trustChecksum() string {
	var bundles []byte
	for _, use := range secretUses(s.Design.Spec) {
		if secret := s.Secrets[use.Name]; secret != nil && use.caKey != "" {
			bundles = fmt.Appendf(bundles, "%s\x00", secret.Data[use.caKey])
		}
	}

	for _, name := range []string{clientRing, peerRing} {
		if ring := s.Keyring.Rings[name]; s.Design.issues(name) && len(ring.Signer.Cert) > 0 {
			bundles = fmt.Appendf(bundles, "%s\x00%s\x00", ring.Bundle(), ring.Signer.Cert)
		}
	}

	if bundles == nil {
		return ""
	}

	sum := sha256.Sum256(bundles)

	return hex.EncodeToString(sum[:])
}

func certificatesValid(s State) metav1.Condition {
	condition := func(holds bool, reason, format string, args ...any) metav1.Condition {
		return component.Condition(v1alpha1.ConditionCertificatesValid, holds, reason, fmt.Sprintf(format, args...))
	}
	if problems := s.Secrets.check(s.Design.Spec, s.Now); len(problems) > 0 {
		return condition(false, "InvalidSecret", "%s", describeProblems(problems))
	}

	if obstacle := s.Keyring.Obstacle; !obstacle.Done() {
		return condition(false, obstacle.Reason, "%s", obstacle.Message)
	}

	if host := s.unnamedPeer(); host != "" {
		return condition(false, "NameMismatch",
			"spec.etcd.peerUrlTls.serverTLSSecretRef: "+
				"the certificate is not valid for %s, so peers cannot call that member; issue it for that name", host)
	}

	for _, name := range []string{clientRing, peerRing} {
		if ring := s.Keyring.Rings[name]; s.Design.issues(name) && ring.Rotating() {
			return condition(true, "RotatingCA", "%s", describeRotation(ring, s.policy(name), s.Now))
		}
	}

	if c := s.Design.Spec.Certificates; c != nil {
		message := fmt.Sprintf(
			"certificates last %s and CAs %s, and are replaced after two thirds of that; "+
				"each stage of a CA's rotation lasts at least %s",
			c.Validity.Duration, c.CAValidity.Duration, c.Overlap.Duration)

		if len(c.Hosts) > 0 {
			message += "; the members' certificate also names " + strings.Join(c.Hosts, ", ")
		}

		if given := s.Accepted.Spec.Certificates; c.Peer && (given == nil || !given.Peer) {
			message += "; the peers' certificates are issued by default"
		}

		return condition(true, "Issued", "%s", message)
	}

	return condition(true, "Valid", "the certificates are current, and signed by their CAs")
}

func describeRotation(ring pki.Keyring, policy pki.Policy, now time.Time) string {
	next := "the old CA is dropped"
	if ring.Successor != nil {
		next = "certificates are issued from the new CA"
	}

	if ends := ring.OverlapEnds(policy); now.Before(ends) {
		return fmt.Sprintf(
			"%s at %s; clients must have loaded their Secret again by then", next, ends.UTC().Format(time.RFC3339))
	}

	return next + " once every member has restarted, and serves"
}

// unnamedPeer is a member's address that the user's peer certificate does not cover.
func (s State) unnamedPeer() string {
	config := s.Design.Spec.Etcd.PeerURLTLS
	if config == nil || s.Cluster.Replicas < 2 {
		return ""
	}

	data := s.Secrets[config.ServerTLSSecretRef.Name].Data
	pair, err := tls.X509KeyPair(data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey])
	covers := func(address string) bool {
		parsed, invalid := url.Parse(address)
		return err != nil || invalid != nil || pair.Leaf.VerifyHostname(parsed.Hostname()) == nil
	}

	for _, slot := range s.Cluster.Slots[:s.Cluster.Replicas] {
		if !slices.ContainsFunc(slot.PeerURLs, covers) {
			return slot.PeerURLs[0]
		}
	}

	return ""
}

func planRotation(s State) []string {
	for _, step := range s.dueSteps() {
		if step == pki.Introduce {
			return []string{fmt.Sprintf(
				"rotates the CAs in three stages, at least %s apart; each restarts every member, one at a time",
				s.Design.Spec.Certificates.Overlap.Duration)}
		}
	}

	return nil
}

func (s State) planPeerTLS() []string {
	if s.Design.Defaults.Handover == trustBoth {
		return []string{"then changes to the certificates of spec.etcd.peerUrlTls, which restarts each member twice more"}
	}

	if s.Design.peerSecurity() == nil || s.Intent.Size < 2 || s.Etcd.Status.PeerURLTLSEnabled == nil || *s.Etcd.Status.PeerURLTLSEnabled {
		return nil
	}

	return []string{"then turns TLS on between the members, one at a time, which restarts each once more"}
}
