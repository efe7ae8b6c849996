package member_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

func TestServerIsVerifiedUnderANameItHas(t *testing.T) {
	g := NewWithT(t)
	ca := certs.NewAuthority(t)
	client := ca.Issue(t, "client")

	tests := []struct {
		inCertificate string
		wantName      string
	}{
		{inCertificate: "main-client", wantName: "main-client"},
		{inCertificate: "*.main-peer.ns.svc", wantName: "member.main-peer.ns.svc"},
		{inCertificate: "10.0.0.1", wantName: "10.0.0.1"},
	}

	for _, test := range tests {
		server := ca.Issue(t, "server", test.inCertificate)

		// Some tools put the key first in a combined file.
		combined := slices.Concat(server.Key, server.Cert)
		credentials := member.Credentials{CA: ca.Cert, ServerCert: combined, Cert: client.Cert, Key: client.Key}

		config, err := credentials.TLSConfig()

		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(config.ServerName).To(Equal(test.wantName))
		g.Expect(config.InsecureSkipVerify).To(BeFalse())
	}
}

func TestBadCredentialsSayWhichPart(t *testing.T) {
	g := NewWithT(t)
	ca := certs.NewAuthority(t)
	client := ca.Issue(t, "client")
	server := ca.Issue(t, "server", "main-client")

	tests := []struct {
		spoil     func(*member.Credentials)
		wantError string
	}{
		{
			spoil:     func(credentials *member.Credentials) { credentials.CA = client.Key },
			wantError: "CA bundle",
		},
		{
			spoil:     func(credentials *member.Credentials) { credentials.Key = server.Key },
			wantError: "client certificate",
		},
		{
			spoil:     func(credentials *member.Credentials) { credentials.ServerCert = server.Key },
			wantError: "server certificate: it holds no",
		},
		{
			spoil:     func(credentials *member.Credentials) { credentials.ServerCert = client.Cert },
			wantError: "no subject alternative name",
		},
	}

	for _, test := range tests {
		credentials := member.Credentials{CA: ca.Cert, ServerCert: server.Cert, Cert: client.Cert, Key: client.Key}
		test.spoil(&credentials)

		g.Expect(credentials.TLSConfig()).Error().To(MatchError(ContainSubstring(test.wantError)))
	}
}
