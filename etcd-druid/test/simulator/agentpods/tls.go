package agentpods

import (
	"crypto/tls"
	"os"
	"path/filepath"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

// EnableTLS turns TLS on for clients and peers, and returns the TLS configuration for a client. It supports three pods.
//
// Like most users' certificates, the server's does not name localhost, 127.0.0.1 or the pod's address.
func (c *Cluster) EnableTLS(ca *certs.Authority) *tls.Config {
	g := NewWithT(c.t)
	dir := c.t.TempDir()

	writeFile := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		g.Expect(os.WriteFile(path, content, 0o600)).To(Succeed())

		return path
	}

	server := ca.Issue(c.t, "server", "main-local")
	client := ca.Issue(c.t, "client")
	peer := ca.Issue(c.t, "peer", c.Subnet+"1", c.Subnet+"2", c.Subnet+"3")

	caFile := writeFile("ca.crt", ca.Cert)
	serverCertFile := writeFile("server.crt", server.Cert)

	c.Shared["client-transport-security"] = map[string]any{
		"cert-file":        serverCertFile,
		"key-file":         writeFile("server.key", server.Key),
		"trusted-ca-file":  caFile,
		"client-cert-auth": true,
	}

	c.Shared["peer-transport-security"] = map[string]any{
		"cert-file":        writeFile("peer.crt", peer.Cert),
		"key-file":         writeFile("peer.key", peer.Key),
		"trusted-ca-file":  caFile,
		"client-cert-auth": true,
		// Peers call from 127.0.0.1, so etcd accepts them only if it does not check their address.
		"skip-client-san-verification": true,
	}

	c.Config.Client.TLS = true
	c.Config.Peer.TLS = true
	c.Config.Credentials = &member.CredentialFiles{
		CA:         caFile,
		ServerCert: serverCertFile,
		Cert:       writeFile("client.crt", client.Cert),
		Key:        writeFile("client.key", client.Key),
	}

	credentials := member.Credentials{CA: ca.Cert, ServerCert: server.Cert, Cert: client.Cert, Key: client.Key}
	tlsConfig, err := credentials.TLSConfig()
	g.Expect(err).NotTo(HaveOccurred())

	return tlsConfig
}
