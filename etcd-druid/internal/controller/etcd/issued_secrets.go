package etcd

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

func renderIssuedSecrets(state State) ([]runtime.ApplyConfiguration, error) {
	issued := state.issuedSecrets()

	var rendered []runtime.ApplyConfiguration

	for _, name := range slices.Sorted(maps.Keys(issued)) {
		secret := corev1ac.Secret(name, state.Desired.Namespace).
			WithLabels(state.Desired.childLabels(name, "etcd-certificate")).
			WithType(corev1.SecretTypeTLS).
			WithData(issued[name].Data)

		rendered = append(rendered, secret)
	}

	return rendered, nil
}

// issuedSecrets returns the issued Secrets as the keyring has them. The children may not have caught up yet.
func (s State) issuedSecrets() secrets {
	issued := secrets{}

	for _, ca := range s.issuingCAsInUse() {
		ring := s.Keyring.Rings[ca]

		// During a migration, pods that mount the issued Secret must trust the spec's own CA too.
		bundle := ring.Bundle()
		if ca == peerCA {
			bundle = append(bundle, s.ownPeerCABundle()...)
		}

		for _, certificate := range certificatesByCA[ca] {
			name := s.Desired.issuedSecretName(certificate)
			pair := ring.Leaves[certificate]

			issued[name] = &corev1.Secret{
				ObjectMeta: metav1.ObjectMeta{Name: name},
				Data: map[string][]byte{
					caFile:                  bundle,
					corev1.TLSCertKey:       pair.Cert,
					corev1.TLSPrivateKeyKey: pair.Key,
				},
			}
		}
	}

	return issued
}

// issuingCAsInUse returns the CAs that the accepted spec asks for, and those that pods of an earlier spec still use.
func (s State) issuingCAsInUse() []string {
	var inUse []string

	for _, ca := range allCAs {
		if s.anyPodMountsIssuedSecret(ca) || s.acceptedSpecIssues(ca) {
			inUse = append(inUse, ca)
		}
	}

	return inUse
}

func (s State) acceptedSpecIssues(ca string) bool {
	return s.Accepted != nil && s.acceptedCluster().issues(ca)
}

// anyPodMountsIssuedSecret reads the pods' annotation and not their volumes, because a user's own Secret may have the
// same name as an issued one.
func (s State) anyPodMountsIssuedSecret(ca string) bool {
	for _, pod := range s.Workload.Pods {
		if pod.Annotations[issuedAnnotation(ca)] == s.Desired.mountedSecretName(ca) {
			return true
		}
	}

	return false
}

// trustChecksum returns a hash of the CAs that the members trust, or "" without TLS. The hash is in the pod template,
// so a new CA restarts the members.
func (s State) trustChecksum() string {
	var bundles []byte

	for _, use := range secretUses(s.Desired.Spec) {
		if secret := s.Secrets[use.Name]; secret != nil && use.caKey != "" {
			bundles = fmt.Appendf(bundles, "%s\x00", secret.Data[use.caKey])
		}
	}

	// The signing CA counts too. A member would load a certificate from a new signer without a restart, but only
	// a restart proves that it has, and the old CA must stay trusted until then.
	for _, ca := range allCAs {
		if ring := s.Keyring.Rings[ca]; s.Desired.issues(ca) && len(ring.Signer.Cert) > 0 {
			bundles = fmt.Appendf(bundles, "%s\x00%s\x00", ring.Bundle(), ring.Signer.Cert)
		}
	}

	if bundles == nil {
		return ""
	}

	sum := sha256.Sum256(bundles)

	return hex.EncodeToString(sum[:])
}
