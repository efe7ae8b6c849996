package access

import (
	"errors"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/quartet-operators/quartet/shared/pki"
)

// FromKubeconfig returns the server, the CA and the client certificate that are written in a kubeconfig, and ignores
// all else. Whoever can write the Secret that holds it must not be able to make the operator run a plugin, or read
// one of the operator's files.
func FromKubeconfig(text []byte) (*rest.Config, error) {
	file, err := clientcmd.Load(text)
	if err != nil || file.Contexts[file.CurrentContext] == nil {
		return nil, errors.New("it is no kubeconfig with a current context")
	}

	current := file.Contexts[file.CurrentContext]
	cluster := file.Clusters[current.Cluster]
	user := file.AuthInfos[current.AuthInfo]

	if user == nil || !isVerifiable(cluster) {
		return nil, errors.New("it has no https server with a CA, or no user")
	}

	return &rest.Config{
		Host: cluster.Server,
		TLSClientConfig: rest.TLSClientConfig{
			CAData:   cluster.CertificateAuthorityData,
			CertData: user.ClientCertificateData,
			KeyData:  user.ClientKeyData,
		},
	}, nil
}

func isVerifiable(cluster *clientcmdapi.Cluster) bool {
	if cluster == nil {
		return false
	}

	return strings.HasPrefix(cluster.Server, "https://") && len(cluster.CertificateAuthorityData) > 0
}

// Kubeconfig returns a kubeconfig that logs in with a client certificate. Its cluster, user and context have the name.
func Kubeconfig(name, server string, caBundle []byte, login pki.Pair) []byte {
	cluster := &clientcmdapi.Cluster{Server: server, CertificateAuthorityData: caBundle}
	user := &clientcmdapi.AuthInfo{ClientCertificateData: login.Cert, ClientKeyData: login.Key}

	// A kubeconfig without extensions is plain data, so this cannot fail.
	text, _ := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: cluster},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: user},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	})

	return text
}
