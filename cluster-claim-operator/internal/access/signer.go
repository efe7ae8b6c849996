package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	rbacv1ac "k8s.io/client-go/applyconfigurations/rbac/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"crypto/x509/pkix"

	certificatesv1 "k8s.io/api/certificates/v1"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

const (
	// SignerName is that of the CertificateSigningRequests which ask for an owner's certificate.
	SignerName = "claims.quartet.dev/owner"
	// ClusterAnnotation names the manager on such a request, as NAMESPACE/NAME.
	ClusterAnnotation = "claims.quartet.dev/cluster"
	// Longest is how long a certificate can last.
	Longest = 8 * time.Hour
)

// Signer answers those requests. The API server has put the requester's name in them, and their keys never
// leave the owner's machine.
type Signer struct {
	Client client.Client
	Live   client.Reader
	Key    seal.Key
	Open   func(context.Context, client.Reader, *clusterv1.ClusterManager, seal.Grant) (Door, error)
}

// SetupWithManager starts the controller.
func (s *Signer) SetupWithManager(mgr manager.Manager) error {
	return builder.ControllerManagedBy(mgr).Named("owneraccess").For(&certificatesv1.CertificateSigningRequest{}).Complete(s)
}

// Reconcile approves or denies a request, and then signs it.
func (s *Signer) Reconcile(ctx context.Context, key reconcile.Request) (reconcile.Result, error) {
	request := &certificatesv1.CertificateSigningRequest{}
	if err := s.Client.Get(ctx, key.NamespacedName, request); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}

	answered := len(request.Status.Certificate) > 0 || refusalOf(request) != nil
	if request.Spec.SignerName != SignerName || answered {
		return reconcile.Result{}, nil
	}

	return reconcile.Result{}, s.handle(ctx, request)
}

func (s *Signer) handle(ctx context.Context, request *certificatesv1.CertificateSigningRequest) error {
	cluster, err := s.clusterOf(ctx, request)
	if err != nil {
		return err
	}

	refusal, err := s.judge(ctx, request.Spec, cluster)
	if err != nil {
		return err
	}

	approved := len(request.Status.Conditions) > 0
	switch {
	case refusal == "" && approved:
		return s.sign(ctx, request, cluster)
	case refusal == "":
		return s.answer(ctx, request, certificatesv1.CertificateApproved, "the requester owns the cluster")
	case refusal == revoked && approved:
		// An earlier attempt to sign may have put the binding back after the revocation removed it.
		if err := s.revokeAgain(ctx, cluster); err != nil {
			return err
		}
	}

	return s.answer(ctx, request, certificatesv1.CertificateDenied, refusal)
}

// clusterOf returns an empty manager if the request names none.
func (s *Signer) clusterOf(
	ctx context.Context, request *certificatesv1.CertificateSigningRequest,
) (*clusterv1.ClusterManager, error) {
	cluster := &clusterv1.ClusterManager{}

	namespace, name, _ := strings.Cut(request.Annotations[ClusterAnnotation], "/")
	if len(validation.IsDNS1123Label(namespace)) > 0 || len(validation.IsDNS1123Subdomain(name)) > 0 {
		return cluster, nil
	}

	err := s.Live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, cluster)

	return cluster, client.IgnoreNotFound(err)
}

const revoked = "an administrator has revoked your access to this cluster"

// judge returns why the user may not have a certificate, or nothing.
func (s *Signer) judge(
	ctx context.Context, asked certificatesv1.CertificateSigningRequestSpec, cluster *clusterv1.ClusterManager,
) (string, error) {
	if len(s.Key) == 0 {
		return seal.Missing, nil
	}

	grant, granted := s.Key.Grant(cluster)
	if !granted || grant.Requester != asked.Username || cluster.DeletionTimestamp != nil {
		return asked.Username + " is not the owner of such a cluster", nil
	}

	if cluster.Annotations[clusterv1.RevokeAnnotation] == "true" {
		return revoked, nil
	}

	user := authenticationv1.UserInfo{
		Username: asked.Username,
		UID:      asked.UID,
		Groups:   asked.Groups,
		Extra:    map[string]authenticationv1.ExtraValue{},
	}

	for key, values := range asked.Extra {
		user.Extra[key] = authenticationv1.ExtraValue(values)
	}

	// An approver may read the manager too, so only the right to ask shows that somebody is in the team.
	member, err := Allowed(ctx, s.Client, user, authorizationv1.ResourceAttributes{
		Namespace: cluster.Namespace,
		Verb:      "create",
		Group:     claimv1.GroupVersion.Group,
		Resource:  "clusterclaims",
	})
	if err != nil || member {
		return "", err
	}

	return asked.Username + " may no longer create ClusterClaims in namespace " + cluster.Namespace + ", and access ends with that right", nil
}

func (s *Signer) sign(
	ctx context.Context, request *certificatesv1.CertificateSigningRequest, cluster *clusterv1.ClusterManager,
) error {
	certificate, failure := s.certificate(ctx, request.Spec, cluster)

	// A revocation that has come meanwhile may have missed the binding. The next attempt deals with it.
	now, err := s.clusterOf(ctx, request)
	if err != nil {
		return err
	}
	if now.Annotations[clusterv1.RevokeAnnotation] == "true" {
		return errors.New("access was revoked while a certificate was being signed")
	}

	if failure != nil {
		return s.answer(ctx, request, certificatesv1.CertificateFailed, "the cluster cannot be reached; see whether it is Ready: "+failure.Error())
	}

	request.Status.Certificate = certificate

	return s.Client.Status().Update(ctx, request)
}

func (s *Signer) certificate(
	ctx context.Context, asked certificatesv1.CertificateSigningRequestSpec, cluster *clusterv1.ClusterManager,
) ([]byte, error) {
	grant, _ := s.Key.Grant(cluster)

	door, err := s.Open(ctx, s.Live, cluster, grant)
	if err != nil {
		return nil, err
	}

	return door.admit(ctx, asked)
}

func (s *Signer) revokeAgain(ctx context.Context, cluster *clusterv1.ClusterManager) error {
	grant, _ := s.Key.Grant(cluster)

	door, err := s.Open(ctx, s.Live, cluster, grant)
	if err != nil {
		return err
	}

	return door.Revoke(ctx, grant.Requester)
}

func (s *Signer) answer(
	ctx context.Context,
	request *certificatesv1.CertificateSigningRequest,
	verdict certificatesv1.RequestConditionType,
	message string,
) error {
	part := "approval"
	if len(request.Status.Conditions) > 0 {
		verdict = certificatesv1.CertificateFailed
		part = "status"
	}

	request.Status.Conditions = append(request.Status.Conditions, certificatesv1.CertificateSigningRequestCondition{
		Type:    verdict,
		Status:  corev1.ConditionTrue,
		Reason:  "OwnerAccess",
		Message: message,
	})

	return s.Client.SubResource(part).Update(ctx, request)
}

func refusalOf(request *certificatesv1.CertificateSigningRequest) error {
	for _, condition := range request.Status.Conditions {
		if condition.Type != certificatesv1.CertificateApproved {
			return errors.New(condition.Message)
		}
	}

	return nil
}

// admit takes only the key from the request. The certificate has no group, so its rights are those of one
// binding, and end with it. The CAs to trust follow it.
func (d Door) admit(ctx context.Context, asked certificatesv1.CertificateSigningRequestSpec) ([]byte, error) {
	block, _ := pem.Decode(asked.Request)
	request, err := x509.ParseCertificateRequest(cmp.Or(block, &pem.Block{}).Bytes)
	signer, failure := tls.X509KeyPair(d.Signer.Cert, d.Signer.Key)
	workload, last := Connect(d.Admin)
	if err = cmp.Or(err, failure, last); err != nil {
		return nil, err
	}

	binding := rbacv1ac.ClusterRoleBinding(bindingName(asked.Username)).
		WithRoleRef(rbacv1ac.RoleRef().WithAPIGroup(rbacv1.GroupName).WithKind("ClusterRole").WithName("cluster-admin")).
		WithSubjects(rbacv1ac.Subject().WithAPIGroup(rbacv1.GroupName).WithKind(rbacv1.UserKind).WithName(asked.Username))
	if err := workload.Apply(ctx, binding, client.FieldOwner(config.Operator), client.ForceOwnership); err != nil {
		return nil, err
	}

	const clockSkew = 5 * time.Minute
	certificate, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject:     pkix.Name{CommonName: asked.Username},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
		NotBefore:   time.Now().Add(-clockSkew),
		NotAfter:    time.Now().Add(min(time.Duration(ptr.Deref(asked.ExpirationSeconds, 3600))*time.Second, Longest)),
	}, signer.Leaf, request.PublicKey, signer.PrivateKey)

	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), d.Admin.CAData...), err
}
