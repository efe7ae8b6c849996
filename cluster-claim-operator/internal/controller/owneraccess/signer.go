package owneraccess

import (
	"context"
	"errors"
	"fmt"
	"strings"

	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
)

// Signer reconciles the CertificateSigningRequests that name access.SignerName.
type Signer struct {
	Client client.Client
	Live   client.Reader
	Key    seal.Key
	// ReadCredentials returns the credentials of the cluster that a ClusterManager describes.
	ReadCredentials func(context.Context, client.Reader, *clusterv1.ClusterManager) (access.Credentials, error)
}

// SetupWithManager starts the controller.
func (s *Signer) SetupWithManager(mgr manager.Manager) error {
	return builder.ControllerManagedBy(mgr).
		Named("owneraccess").
		For(&certificatesv1.CertificateSigningRequest{}).
		Complete(s)
}

// Reconcile implements reconcile.Reconciler.
func (s *Signer) Reconcile(ctx context.Context, key reconcile.Request) (reconcile.Result, error) {
	request := &certificatesv1.CertificateSigningRequest{}
	if err := s.Client.Get(ctx, key.NamespacedName, request); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}

	isAnswered := len(request.Status.Certificate) > 0 || access.RefusalOf(request) != nil
	if request.Spec.SignerName != access.SignerName || isAnswered {
		return reconcile.Result{}, nil
	}

	return reconcile.Result{}, s.answer(ctx, request)
}

func (s *Signer) answer(ctx context.Context, request *certificatesv1.CertificateSigningRequest) error {
	cluster, err := s.readCluster(ctx, request)
	if err != nil {
		return err
	}

	// An approval is never taken on trust, since somebody else may have written it, and rights may have changed.
	refusal, err := s.authorize(ctx, request.Spec, cluster)
	if err != nil {
		return err
	}

	isApproved := len(request.Status.Conditions) > 0

	switch {
	case refusal == "" && !isApproved:
		return s.decide(ctx, request, certificatesv1.CertificateApproved, "the requester owns the cluster")
	case refusal == "":
		return s.sign(ctx, request, cluster)
	case !isApproved:
		return s.decide(ctx, request, certificatesv1.CertificateDenied, refusal)
	}

	// An earlier attempt to sign may have put the binding back, after the revocation had removed it.
	if refusal == refusalRevoked {
		if err := s.revokeAgain(ctx, cluster); err != nil {
			return err
		}
	}

	return s.fail(ctx, request, refusal)
}

// readCluster returns the ClusterManager that a request names. It returns an empty one if there is none.
func (s *Signer) readCluster(
	ctx context.Context, request *certificatesv1.CertificateSigningRequest,
) (*clusterv1.ClusterManager, error) {
	cluster := &clusterv1.ClusterManager{}

	namespace, name, _ := strings.Cut(request.Annotations[access.ClusterAnnotation], "/")
	if len(validation.IsDNS1123Label(namespace)) > 0 || len(validation.IsDNS1123Subdomain(name)) > 0 {
		return cluster, nil
	}

	key := client.ObjectKey{Namespace: namespace, Name: name}
	if err := s.Live.Get(ctx, key, cluster); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading ClusterManager %s: %w", key, err)
	}

	return cluster, nil
}

func (s *Signer) sign(
	ctx context.Context, request *certificatesv1.CertificateSigningRequest, cluster *clusterv1.ClusterManager,
) error {
	certificate, issueErr := s.issue(ctx, request.Spec, cluster)

	// Even a failed attempt may have created the binding, which a revocation at the same time would have missed. So
	// this check comes first. The error causes another pass, which removes the binding.
	latest, err := s.readCluster(ctx, request)
	if err != nil {
		return err
	}

	if isRevoked(latest) {
		return errors.New("access was revoked while a certificate was being signed")
	}

	if issueErr != nil {
		return s.fail(ctx, request, "the cluster cannot be reached; see whether it is Ready: "+issueErr.Error())
	}

	request.Status.Certificate = certificate

	return s.Client.Status().Update(ctx, request)
}

func (s *Signer) issue(
	ctx context.Context, spec certificatesv1.CertificateSigningRequestSpec, cluster *clusterv1.ClusterManager,
) ([]byte, error) {
	credentials, err := s.ReadCredentials(ctx, s.Live, cluster)
	if err != nil {
		return nil, err
	}

	return credentials.Issue(ctx, spec)
}

func (s *Signer) revokeAgain(ctx context.Context, cluster *clusterv1.ClusterManager) error {
	credentials, err := s.ReadCredentials(ctx, s.Live, cluster)
	if err != nil {
		return err
	}

	// authorize has verified this grant.
	return credentials.Revoke(ctx, seal.UnverifiedGrant(cluster).Requester)
}

// decide approves or denies a request that has no condition yet.
func (s *Signer) decide(
	ctx context.Context,
	request *certificatesv1.CertificateSigningRequest,
	decision certificatesv1.RequestConditionType,
	message string,
) error {
	addCondition(request, decision, message)

	return s.Client.SubResource("approval").Update(ctx, request)
}

// fail ends a request that has been approved. Kubernetes does not let such a request be denied.
func (s *Signer) fail(ctx context.Context, request *certificatesv1.CertificateSigningRequest, message string) error {
	addCondition(request, certificatesv1.CertificateFailed, message)

	return s.Client.Status().Update(ctx, request)
}

func addCondition(
	request *certificatesv1.CertificateSigningRequest,
	conditionType certificatesv1.RequestConditionType,
	message string,
) {
	request.Status.Conditions = append(request.Status.Conditions, certificatesv1.CertificateSigningRequestCondition{
		Type:    conditionType,
		Status:  corev1.ConditionTrue,
		Reason:  "OwnerAccess",
		Message: message,
	})
}
