package etcd

import (
	"crypto/x509"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/shared/pki"
)

func usesCertificates(state State) bool {
	if state.Accepted == nil {
		return false
	}

	spec := state.Desired.Spec

	return len(secretUses(spec)) > 0 || spec.Certificates != nil
}

func certificatesValidCondition(state State) metav1.Condition {
	const conditionType = v1alpha1.ConditionCertificatesValid

	if problems := state.certificateProblems(); len(problems) > 0 {
		return falseCondition(conditionType, reasonInvalidSecret, invalid.Describe(problems))
	}

	if problem := state.Keyring.Problem; !problem.Done() {
		return falseCondition(conditionType, problem.Reason, problem.Message)
	}

	if peerURL := uncoveredPeerURL(state); peerURL != "" {
		return falseCondition(conditionType, "NameMismatch", fmt.Sprintf(
			"spec.etcd.peerUrlTls.serverTLSSecretRef: "+
				"the certificate is not valid for %s, so peers cannot call that member; issue it for that name",
			peerURL))
	}

	for _, ca := range allCAs {
		if ring := state.Keyring.Rings[ca]; state.Desired.issues(ca) && ring.Rotating() {
			message := describeRotation(ring, state.issuingPolicy(ca), state.Now)

			return trueCondition(conditionType, "RotatingCA", message)
		}
	}

	if state.Desired.Spec.Certificates != nil {
		return trueCondition(conditionType, "Issued", describeIssuing(state))
	}

	return trueCondition(conditionType, "Valid", "the certificates are current, and signed by their CAs")
}

func describeIssuing(state State) string {
	settings := state.Desired.Spec.Certificates

	message := fmt.Sprintf(
		"certificates last %s and CAs %s, and are replaced after two thirds of that; "+
			"each stage of a CA's rotation lasts at least %s",
		settings.Validity.Duration, settings.CAValidity.Duration, settings.Overlap.Duration)

	if len(settings.Hosts) > 0 {
		message += "; the members' certificate also names " + strings.Join(settings.Hosts, ", ")
	}

	written := state.Accepted.Spec.Certificates
	asksForPeerTLS := written != nil && written.Peer

	if settings.Peer && !asksForPeerTLS {
		message += "; the peers' certificates are issued by default"
	}

	return message
}

func describeRotation(ring pki.Keyring, policy pki.Policy, now time.Time) string {
	nextStage := "the old CA is dropped"
	if ring.Successor != nil {
		nextStage = "certificates are issued from the new CA"
	}

	if ends := ring.OverlapEnds(policy); now.Before(ends) {
		return fmt.Sprintf("%s at %s; clients must have loaded their Secret again by then", nextStage, formatTime(ends))
	}

	return nextStage + " once every member has restarted, and serves"
}

// uncoveredPeerURL returns a URL of the first member for which the user's peer certificate is not valid, or "".
// The certificate's Secret must exist.
func uncoveredPeerURL(state State) string {
	config := state.Desired.Spec.Etcd.PeerURLTLS
	replicas := state.Cluster.Replicas

	if config == nil || replicas <= 1 {
		return ""
	}

	pair, err := parseKeyPair(state.Secrets[config.ServerTLSSecretRef.Name].Data)
	if err != nil {
		return ""
	}

	for _, slot := range state.Cluster.Slots[:replicas] {
		if !coversAnyURL(pair.Leaf, slot.PeerURLs) {
			return slot.PeerURLs[0]
		}
	}

	return ""
}

// coversAnyURL reports whether the certificate is valid for one of the URLs. A URL that does not parse counts as
// covered, because the certificate is not at fault.
func coversAnyURL(cert *x509.Certificate, urls []string) bool {
	return slices.ContainsFunc(urls, func(address string) bool {
		parsed, err := url.Parse(address)
		if err != nil {
			return true
		}

		return cert.VerifyHostname(parsed.Hostname()) == nil
	})
}
