package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"crypto/ecdsa"
	"crypto/elliptic"

	certificatesv1 "k8s.io/api/certificates/v1"
	wait "k8s.io/apimachinery/pkg/util/wait"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/pki"
)

// Request returns a kubeconfig for the calling user, if they own the cluster.
func Request(
	ctx context.Context, api client.Client, cluster *clusterv1.ClusterManager, lifetime time.Duration,
) ([]byte, error) {
	key := client.ObjectKeyFromObject(cluster)
	if cluster.Status.ControlPlaneEndpoint == "" {
		return nil, fmt.Errorf(
			"cluster %s has no API server yet. `%s status clustermanager/%[1]s` says why",
			key.Name, config.Operator)
	}

	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}

	asked, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, private)
	encoded, failure := x509.MarshalPKCS8PrivateKey(private)

	request := &certificatesv1.CertificateSigningRequest{
		ObjectMeta: metav1.ObjectMeta{
			// The label puts it in the operator's cache.
			GenerateName: "cluster-owner-",
			Labels:       map[string]string{"app.kubernetes.io/managed-by": config.Operator},
			Annotations:  map[string]string{ClusterAnnotation: key.String()},
		},
		Spec: certificatesv1.CertificateSigningRequestSpec{
			SignerName:        SignerName,
			Request:           pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: asked}),
			Usages:            []certificatesv1.KeyUsage{certificatesv1.UsageClientAuth},
			ExpirationSeconds: new(int32(lifetime.Seconds())),
		},
	}
	if err = cmp.Or(err, failure, api.Create(ctx, request)); err == nil {
		err = wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			err := api.Get(ctx, client.ObjectKeyFromObject(request), request)
			return len(request.Status.Certificate) > 0, cmp.Or(err, refusalOf(request))
		})
	}

	if wait.Interrupted(err) {
		return nil, errors.New("the operator has not answered within a minute. Is it running?")
	}

	if err != nil {
		return nil, err
	}

	own, bundle := pem.Decode(request.Status.Certificate)

	return Kubeconfig(key.Name, cluster.Status.ControlPlaneEndpoint, bundle, pki.Pair{
		Cert: pem.EncodeToMemory(own),
		Key:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}),
	}), nil
}
