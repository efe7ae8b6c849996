package capi

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/shared/pki"
)

// kubeconfigEntry is the key under which Cluster API stores a cluster's kubeconfig in a Secret.
const kubeconfigEntry = "value"

func (s State) key() client.ObjectKey {
	return client.ObjectKey{Namespace: s.Namespace, Name: s.Name}
}

func kubeconfigKey(cluster client.ObjectKey) client.ObjectKey {
	return client.ObjectKey{Namespace: cluster.Namespace, Name: cluster.Name + "-kubeconfig"}
}

// ReadCredentials returns a cluster's credentials from the Secrets that Cluster API keeps beside it. If the Secret
// with the CA is missing, they can administer the cluster, but cannot sign.
func ReadCredentials(ctx context.Context, live client.Reader, cluster client.ObjectKey) (access.Credentials, error) {
	kubeconfig := &corev1.Secret{}
	if err := live.Get(ctx, kubeconfigKey(cluster), kubeconfig); err != nil {
		return access.Credentials{}, err
	}

	caKey := client.ObjectKey{Namespace: cluster.Namespace, Name: cluster.Name + "-ca"}

	ca := &corev1.Secret{}
	if err := live.Get(ctx, caKey, ca); client.IgnoreNotFound(err) != nil {
		return access.Credentials{}, err
	}

	admin, err := access.FromKubeconfig(kubeconfig.Data[kubeconfigEntry])
	if err != nil {
		return access.Credentials{}, err
	}

	signer := pki.Pair{Cert: ca.Data[corev1.TLSCertKey], Key: ca.Data[corev1.TLSPrivateKeyKey]}

	return access.Credentials{Admin: admin, Signer: signer}, nil
}
