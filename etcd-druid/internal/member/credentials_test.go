package member_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

func TestServerIsVerifiedUnderANameItHas(t *testing.T) {
	ca := certs.NewAuthority(t)
	client := ca.Issue(t, "client")
	for host, name := range map[string]string{
		"main-client":        "main-client",
		"*.main-peer.ns.svc": "member.main-peer.ns.svc",
		"10.0.0.1":           "10.0.0.1",
	} {
		server := ca.Issue(t, "server", host)

		// Some tools put the key first in a combined file.
		bundle := slices.Concat(server.Key, server.Cert)
		config, err := member.Credentials{
			CA:         ca.Cert,
			ServerCert: bundle,
			Cert:       client.Cert,
			Key:        client.Key,
		}.TLSConfig()

		NewWithT(t).Expect(config, err).To(And(HaveField("ServerName", name), HaveField("InsecureSkipVerify", false)))
	}
}

func TestBadCredentialsSayWhichPart(t *testing.T) {
	ca := certs.NewAuthority(t)
	client := ca.Issue(t, "client")
	server := ca.Issue(t, "server", "main-client")
	for message, credentials := range map[string]member.Credentials{
		"CA bundle": {
			CA:         client.Key,
			ServerCert: server.Cert,
			Cert:       client.Cert,
			Key:        client.Key,
		},
		"client certificate":              {CA: ca.Cert, ServerCert: server.Cert, Cert: client.Cert, Key: server.Key},
		"server certificate: it holds no": {CA: ca.Cert, ServerCert: server.Key, Cert: client.Cert, Key: client.Key},
		"no subject alternative name":     {CA: ca.Cert, ServerCert: client.Cert, Cert: client.Cert, Key: client.Key},
	} {
		NewWithT(t).Expect(credentials.TLSConfig()).Error().To(MatchError(ContainSubstring(message)))
	}
}
