package agentpods

import (
	"crypto/tls"
	"os"
	"path/filepath"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

// Secure turns TLS on. No certificate names localhost, 127.0.0.1, or the client port's address.
func (c *Cluster) Secure(ca *certs.Authority) *tls.Config {
	dir := c.t.TempDir()
	file := func(name string, content []byte) string {
		path := filepath.Join(dir, name)
		NewWithT(c.t).Expect(os.WriteFile(path, content, 0o600)).To(Succeed())

		return path
	}

	section := func(name string, pair certs.Pair) map[string]any {
		return map[string]any{
			"cert-file":        file(name+".crt", pair.Cert),
			"key-file":         file(name+".key", pair.Key),
			"trusted-ca-file":  file("ca.crt", ca.Cert),
			"client-cert-auth": true,
		}
	}

	server := ca.Issue(c.t, "server", "main-local")
	client := ca.Issue(c.t, "client")

	// Peers call from 127.0.0.1, so they get in only if etcd skips the check of their address.
	peers := section("peer", ca.Issue(c.t, "peer", c.Subnet+"1", c.Subnet+"2", c.Subnet+"3"))
	peers["skip-client-san-verification"] = true
	c.Shared["client-transport-security"] = section("server", server)
	c.Shared["peer-transport-security"] = peers

	c.Config.Client.TLS, c.Config.Peer.TLS = true, true
	c.Config.Credentials = &member.CredentialFiles{
		CA:         file("ca.crt", ca.Cert),
		ServerCert: file("server.crt", server.Cert),
		Cert:       file("client.crt", client.Cert),
		Key:        file("client.key", client.Key),
	}

	security, err := member.Credentials{
		CA:         ca.Cert,
		ServerCert: server.Cert,
		Cert:       client.Cert,
		Key:        client.Key,
	}.TLSConfig()

	NewWithT(c.t).Expect(err).NotTo(HaveOccurred())

	return security
}
