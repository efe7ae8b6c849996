// Package access leads into a cluster: for the operator, and with short-lived certificates for its owner.
package access

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/quartet-operators/quartet/shared/pki"
)

// Door is what it takes to administer one cluster, and to let others in.
type Door struct {
	Admin *rest.Config
	// Signer is the cluster's CA.
	Signer pki.Pair
}

// FromKubeconfig takes only what is written in it. Whoever can write that Secret must not have the operator run
// a plugin, or read one of its own files.
func FromKubeconfig(text []byte) (*rest.Config, error) {
	file, err := clientcmd.Load(text)
	if err != nil || file.Contexts[file.CurrentContext] == nil {
		return nil, errors.New("it is no kubeconfig with a current context")
	}

	current := file.Contexts[file.CurrentContext]
	cluster := file.Clusters[current.Cluster]
	user := file.AuthInfos[current.AuthInfo]
	if cluster == nil || user == nil || !strings.HasPrefix(cluster.Server, "https://") || len(cluster.CertificateAuthorityData) == 0 {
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

// largestReply is ten times the largest object that etcd stores by default.
const largestReply = 16 << 20

// Connect returns a client whose calls end soon and take bounded memory, whatever the cluster's owner has it answer.
func Connect(admin *rest.Config) (client.Client, error) {
	admin = rest.CopyConfig(admin)
	admin.Timeout = 10 * time.Second
	admin.Wrap(func(next http.RoundTripper) http.RoundTripper { return boundedReplies{next} })

	return client.New(admin, client.Options{})
}

type boundedReplies struct{ next http.RoundTripper }

func (b boundedReplies) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := b.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}

	response.Body = http.MaxBytesReader(nil, response.Body, largestReply)

	return response, nil
}

// Kubeconfig is one for a certificate.
func Kubeconfig(name, server string, bundle []byte, user pki.Pair) []byte {
	text, _ := clientcmd.Write(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{name: {Server: server, CertificateAuthorityData: bundle}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{name: {
			ClientCertificateData: user.Cert,
			ClientKeyData:         user.Key,
		}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	})

	return text
}

// SteadyMessage leaves out the ports and URLs around a network error, which differ on every call.
func SteadyMessage(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}

	return err.Error()
}
