package access

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"slices"
	"strings"
	"time"

	certificatesv1 "k8s.io/api/certificates/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	rbacv1ac "k8s.io/client-go/applyconfigurations/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

const (
	// LongestLifetime is how long an owner's certificate can be valid.
	LongestLifetime = 8 * time.Hour
	defaultLifetime = time.Hour
	clockSkew       = 5 * time.Minute
)

// Issue makes the requesting user an administrator of the cluster. It returns their certificate in PEM, followed by
// the CAs that they should trust.
//
// It takes only the public key from the user's request. The name is the one that the API server has recorded. The
// certificate has no group, so its rights come from one binding, and end when that is removed.
func (c Credentials) Issue(ctx context.Context, spec certificatesv1.CertificateSigningRequestSpec) ([]byte, error) {
	request, err := parseRequest(spec.Request)
	if err != nil {
		return nil, err
	}

	signer, err := tls.X509KeyPair(c.Signer.Cert, c.Signer.Key)
	if err != nil {
		return nil, err
	}

	if err := c.bindToClusterAdmin(ctx, spec.Username); err != nil {
		return nil, err
	}

	now := time.Now()
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: spec.Username},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
		NotBefore:   now.Add(-clockSkew),
		NotAfter:    now.Add(lifetimeOf(spec)),
	}

	certificate, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, request.PublicKey, signer.PrivateKey)
	if err != nil {
		return nil, err
	}

	return slices.Concat(encodePEM("CERTIFICATE", certificate), c.Admin.CAData), nil
}

func parseRequest(text []byte) (*x509.CertificateRequest, error) {
	block, _ := pem.Decode(text)
	if block == nil {
		return nil, errors.New("the request is not in PEM")
	}

	return x509.ParseCertificateRequest(block.Bytes)
}

func lifetimeOf(spec certificatesv1.CertificateSigningRequestSpec) time.Duration {
	if spec.ExpirationSeconds == nil {
		return defaultLifetime
	}

	requested := time.Duration(*spec.ExpirationSeconds) * time.Second

	return min(requested, LongestLifetime)
}

func encodePEM(blockType string, content []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: blockType, Bytes: content})
}

// bindingName replaces the characters that an object's name cannot have.
func bindingName(user string) string {
	return "cluster-owner-crb-" + strings.NewReplacer("/", "-", "%", "-").Replace(user)
}

func (c Credentials) bindToClusterAdmin(ctx context.Context, user string) error {
	workload, err := Connect(c.Admin)
	if err != nil {
		return err
	}

	role := rbacv1ac.RoleRef().WithAPIGroup(rbacv1.GroupName).WithKind("ClusterRole").WithName("cluster-admin")
	subject := rbacv1ac.Subject().WithAPIGroup(rbacv1.GroupName).WithKind(rbacv1.UserKind).WithName(user)
	binding := rbacv1ac.ClusterRoleBinding(bindingName(user)).WithRoleRef(role).WithSubjects(subject)

	return workload.Apply(ctx, binding, client.FieldOwner(config.Operator), client.ForceOwnership)
}
