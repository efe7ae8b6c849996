package source

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

// These are values for the argument hasCertificates.
const (
	withCertificates    = true
	withoutCertificates = false
)

func TestEndpointsAreReadAsUsersTypeThem(t *testing.T) {
	g := NewWithT(t)
	untidy := "\ufeffA.example, HTTPS://b.example:1/,\r\n[::1]:2 a.example:2379,\n"

	endpoints, err := ParseEndpoints(untidy, withoutCertificates)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(Join(endpoints)).To(Equal("http://a.example:2379,https://b.example:1,http://[::1]:2"))

	endpoints, err = ParseEndpoints("a.example", withCertificates)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(Join(endpoints)).To(Equal("https://a.example:2379"))
}

func TestBadEndpointsAreRefusedWithoutQuotingAPassword(t *testing.T) {
	g := NewWithT(t)

	tests := []struct{ list, message string }{
		{list: ", ,", message: "1 to 32"},
		{list: strings.Repeat("a,", 33), message: "1 to 32"},
		{list: "a,b:0", message: "address 2 must have a port"},
		{list: "a:x", message: "host:port"},
		{list: "::1", message: "brackets"},
		{list: `["a"]`, message: "host:port"},
		{list: "unix://a", message: "must begin with"},
		{list: "https://root:hunter2@a", message: "no user"},
		{list: "a/v3", message: "path"},
		{list: "http://a", message: "unused"},
	}

	for _, test := range tests {
		_, err := ParseEndpoints(test.list, withCertificates)

		g.Expect(err).To(MatchError(ContainSubstring(test.message)), test.list)
		g.Expect(err.Error()).NotTo(ContainSubstring("hunter2"), test.list)
	}
}

func TestAnExpiredClientCertificateIsReported(t *testing.T) {
	g := NewWithT(t)
	issued := certs.NewAuthority(t).Issue(t, "client")
	data := map[string][]byte{CertKey: issued.Cert, PrivateKeyKey: issued.Key}

	_, problem := ParseClientCertificate(data, time.Now().Add(48*time.Hour))
	reported := ParseReport(problem.Report())

	g.Expect(reported.Reason).To(Equal(CertificateExpired))
	g.Expect(reported.Message).To(ContainSubstring("expired at"))
}
