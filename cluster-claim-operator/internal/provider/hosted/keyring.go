package hosted

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/pki"
)

const (
	keyringSecret = "keyring"
	keysFile      = "keys.json"
)

// keys are all the private keys and certificates of one control plane. They are stored as one JSON value, so that
// each change is atomic. Every later release must read it.
type keys struct {
	Cluster    pki.Keyring `json:"cluster"`
	FrontProxy pki.Keyring `json:"frontProxy"`
	// Tokens signs the tokens of service accounts, and never changes.
	Tokens []byte `json:"tokens"`
}

// readKeys returns the keys, and the Secret that holds them. If that does not exist, the keys are empty, and the Secret
// has only its name.
func readKeys(ctx context.Context, reader client.Reader, namespace string) (keys, *corev1.Secret, error) {
	keyring := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: keyringSecret}}
	key := client.ObjectKeyFromObject(keyring)

	err := reader.Get(ctx, key, keyring)
	if apierrors.IsNotFound(err) {
		return keys{}, keyring, nil
	}

	if err != nil {
		return keys{}, nil, fmt.Errorf("reading Secret %s: %w", key, err)
	}

	// The decoder's error is left out, since it could quote a key.
	var stored keys
	if err := json.Unmarshal(keyring.Data[keysFile], &stored); err != nil {
		return keys{}, nil, fmt.Errorf("the Secret %s is damaged. Delete it, and the operator puts its own copy back", key)
	}

	return stored, keyring, nil
}

// writeKeyring fails if the Secret has been created or changed since it was read.
func writeKeyring(ctx context.Context, writer client.Writer, keyring *corev1.Secret, content []byte) error {
	// The label puts the Secret in the operator's cache. It is no child, since nothing could render it again.
	keyring.Labels = map[string]string{"app.kubernetes.io/managed-by": config.Operator}
	keyring.Data = map[string][]byte{keysFile: content}

	if keyring.UID == "" {
		return writer.Create(ctx, keyring)
	}

	return writer.Update(ctx, keyring)
}

// keyringCopyKey names a Secret in the operator's namespace, so that the keys outlive the control plane's namespace.
func (s State) keyringCopyKey() client.ObjectKey {
	return client.ObjectKey{Namespace: s.operatorNamespace, Name: s.ownNamespace + "-" + keyringSecret}
}

func (s State) renderKeyringCopy() []runtime.ApplyConfiguration {
	// Empty keys must never overwrite the copy.
	if s.keys.Tokens == nil {
		return nil
	}

	key := s.keyringCopyKey()
	data := map[string][]byte{keysFile: []byte(asjson.Text(s.keys))}

	return []runtime.ApplyConfiguration{corev1ac.Secret(key.Name, key.Namespace).WithData(data)}
}

// readKeyringCopy returns nil if there is none.
func (s State) readKeyringCopy(ctx context.Context, live client.Reader) (*corev1.Secret, error) {
	keyringCopy := &corev1.Secret{}

	err := live.Get(ctx, s.keyringCopyKey(), keyringCopy)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}

	if err != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", s.keyringCopyKey(), err)
	}

	return keyringCopy, nil
}

// filesOf returns all the files that one container may read. Only the controller manager gets the CA's key.
func (s State) filesOf(container string) map[string][]byte {
	cluster := s.keys.Cluster
	files := map[string][]byte{"ca.crt": cluster.Bundle()}

	addPair := func(name string, pair pki.Pair) {
		files[name+".crt"] = pair.Cert
		files[name+".key"] = pair.Key
	}

	addKubeconfig := func(host string) {
		server := serverURL(host, apiPort)
		files["kubeconfig"] = access.Kubeconfig(container, server, cluster.Bundle(), cluster.Leaves[container])
	}

	switch container {
	case apiServer:
		addPair("serving", cluster.Leaves[servingLeaf])
		addPair("kubelet", cluster.Leaves[kubeletClientLeaf])
		addPair("proxy", s.keys.FrontProxy.Leaves[frontProxyLeaf])
		files["proxy-ca.crt"] = s.keys.FrontProxy.Bundle()
		files["tokens.key"] = s.keys.Tokens
		files[egressFile] = []byte(egressConfiguration)
	case controllerManager:
		addKubeconfig(serviceHost(s.ownNamespace))
		addPair("signer", cluster.Signer)
		files["tokens.key"] = s.keys.Tokens
	case scheduler:
		addKubeconfig(serviceHost(s.ownNamespace))
	case tunnelServer:
		addKubeconfig("localhost")
		addPair("serving", cluster.Leaves[tunnelServingLeaf])
	}

	return files
}

// ReadCredentials returns the credentials of the cluster with that provider.ClusterID. Their address works only
// from inside the hosting cluster.
func ReadCredentials(ctx context.Context, live client.Reader, clusterID string) (access.Credentials, error) {
	namespace := NamespaceFor(clusterID)

	stored, _, err := readKeys(ctx, live, namespace)
	if err != nil {
		return access.Credentials{}, err
	}

	login := stored.Cluster.Leaves[adminLeaf]
	admin := &rest.Config{
		Host: serverURL(serviceHost(namespace), apiPort),
		TLSClientConfig: rest.TLSClientConfig{
			CAData:   stored.Cluster.Bundle(),
			CertData: login.Cert,
			KeyData:  login.Key,
		},
	}

	return access.Credentials{Admin: admin, Signer: stored.Cluster.Signer}, nil
}
