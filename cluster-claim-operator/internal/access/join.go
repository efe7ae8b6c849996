package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	certutil "k8s.io/client-go/util/cert"
)

// JoiningGroup is the group of a machine that holds a bootstrap token. It is kubeadm's own, so tokens from
// `kubeadm token create` work too.
const JoiningGroup = "system:bootstrappers:kubeadm:default-node-token"

// Token is a bootstrap token, in the form that the API server and kubeadm require.
type Token struct {
	ID     string
	Secret string
}

// NewToken returns a random token.
func NewToken() Token {
	const (
		idLength     = 6
		secretLength = 16
	)

	random := strings.ToLower(rand.Text())

	return Token{ID: random[:idLength], Secret: random[idLength : idLength+secretLength]}
}

// Object returns the Secret that makes the token valid. The controller manager deletes it once it has expired.
func (t Token) Object(expires time.Time) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "bootstrap-token-" + t.ID},
		Type:       corev1.SecretTypeBootstrapToken,
		StringData: map[string]string{
			"description":                    "made by cluster-claim-operator join-command",
			"token-id":                       t.ID,
			"token-secret":                   t.Secret,
			"expiration":                     expires.UTC().Format(time.RFC3339),
			"auth-extra-groups":              JoiningGroup,
			"usage-bootstrap-authentication": "true",
			"usage-bootstrap-signing":        "true",
		},
	}
}

// JoinCommand creates a token with the owner's own kubeconfig, and returns the kubeadm command that uses it.
func JoinCommand(ctx context.Context, kubeconfig []byte, lifetime time.Duration) (string, error) {
	owner, err := FromKubeconfig(kubeconfig)
	if err != nil {
		return "", fmt.Errorf("reading the kubeconfig: %w", err)
	}

	token := NewToken()

	command, err := joinCommand(owner.Host, owner.CAData, token)
	if err != nil {
		return "", err
	}

	cluster, err := Connect(owner)
	if err != nil {
		return "", err
	}

	if err := cluster.Create(ctx, token.Object(time.Now().Add(lifetime))); err != nil {
		return "", fmt.Errorf("creating a token at %s, which this machine must be able to reach: %w", owner.Host, err)
	}

	return command, nil
}

// joinCommand pins every CA of the bundle, which has two during a rotation.
func joinCommand(server string, bundle []byte, token Token) (string, error) {
	endpoint, err := url.Parse(server)
	if err != nil {
		return "", fmt.Errorf("reading the API server's address: %w", err)
	}

	authorities, err := certutil.ParseCertsPEM(bundle)
	if err != nil {
		return "", fmt.Errorf("reading the cluster's CA: %w", err)
	}

	words := []string{"kubeadm", "join", endpoint.Host, "--token", token.ID + "." + token.Secret}
	for _, authority := range authorities {
		pin := sha256.Sum256(authority.RawSubjectPublicKeyInfo)
		words = append(words, "--discovery-token-ca-cert-hash", fmt.Sprintf("sha256:%x", pin))
	}

	return strings.Join(words, " "), nil
}
