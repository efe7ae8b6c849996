package access

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"time"

	certificatesv1 "k8s.io/api/certificates/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/pki"
)

const (
	// SignerName is that of the CertificateSigningRequests which ask for an owner's certificate.
	SignerName = "claims.quartet.dev/owner"
	// ClusterAnnotation names the ClusterManager on such a request, as NAMESPACE/NAME.
	ClusterAnnotation = "claims.quartet.dev/cluster"
)

const answerPollPeriod = 200 * time.Millisecond

// RequestKubeconfig returns a kubeconfig for the calling user, if they own the cluster. It runs on the user's machine,
// which the private key never leaves.
func RequestKubeconfig(
	ctx context.Context, api client.Client, manager *clusterv1.ClusterManager, lifetime time.Duration,
) ([]byte, error) {
	endpoint := manager.Status.ControlPlaneEndpoint
	if endpoint == "" {
		return nil, fmt.Errorf("cluster %s has no API server yet. `%s status clustermanager/%[1]s` says why",
			manager.Name, config.Operator)
	}

	keyPEM, requestPEM, err := newKeyAndRequest()
	if err != nil {
		return nil, fmt.Errorf("making a private key: %w", err)
	}

	request := &certificatesv1.CertificateSigningRequest{
		ObjectMeta: metav1.ObjectMeta{
			GenerateName: "cluster-owner-",
			// The label puts the request in the operator's cache.
			Labels:      map[string]string{"app.kubernetes.io/managed-by": config.Operator},
			Annotations: map[string]string{ClusterAnnotation: client.ObjectKeyFromObject(manager).String()},
		},
		Spec: certificatesv1.CertificateSigningRequestSpec{
			SignerName:        SignerName,
			Request:           requestPEM,
			Usages:            []certificatesv1.KeyUsage{certificatesv1.UsageClientAuth},
			ExpirationSeconds: new(int32(lifetime.Seconds())),
		},
	}

	if err := api.Create(ctx, request); err != nil {
		return nil, err
	}

	if err := awaitCertificate(ctx, api, request); err != nil {
		return nil, err
	}

	certificate, caBundle := pem.Decode(request.Status.Certificate)
	login := pki.Pair{Cert: pem.EncodeToMemory(certificate), Key: keyPEM}

	return Kubeconfig(manager.Name, endpoint, caBundle, login), nil
}

func newKeyAndRequest() (keyPEM, requestPEM []byte, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}

	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, nil, err
	}

	// The request names nobody. The operator takes the name from the API server.
	encodedRequest, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, key)
	if err != nil {
		return nil, nil, err
	}

	return encodePEM("PRIVATE KEY", encodedKey), encodePEM("CERTIFICATE REQUEST", encodedRequest), nil
}

// awaitCertificate reads the request again until it has been answered.
func awaitCertificate(ctx context.Context, api client.Client, request *certificatesv1.CertificateSigningRequest) error {
	isSigned := func(ctx context.Context) (bool, error) {
		if err := api.Get(ctx, client.ObjectKeyFromObject(request), request); err != nil {
			return false, err
		}

		if err := RefusalOf(request); err != nil {
			return false, err
		}

		return len(request.Status.Certificate) > 0, nil
	}

	const immediately = true

	err := wait.PollUntilContextTimeout(ctx, answerPollPeriod, time.Minute, immediately, isSigned)
	if wait.Interrupted(err) {
		return errors.New("the operator has not answered within a minute. Is it running?")
	}

	return err
}

// RefusalOf returns why a request was denied or has failed, or nil if neither has happened.
func RefusalOf(request *certificatesv1.CertificateSigningRequest) error {
	for _, condition := range request.Status.Conditions {
		if condition.Type != certificatesv1.CertificateApproved {
			return errors.New(condition.Message)
		}
	}

	return nil
}
