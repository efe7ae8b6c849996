package source

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

func TestEndpointsAsPeopleTypeThem(t *testing.T) {
	g := NewWithT(t)
	endpoints, err := ParseEndpoints("\ufeffA.example, HTTPS://b.example:1/,\r\n[::1]:2 a.example:2379,\n", false)
	g.Expect(Join(endpoints), err).To(Equal("http://a.example:2379,https://b.example:1,http://[::1]:2"))
	endpoints, err = ParseEndpoints("a.example", true)
	g.Expect(Join(endpoints), err).To(Equal("https://a.example:2379"))

	for list, complaint := range map[string]string{
		", ,":                    "1 to 32",
		strings.Repeat("a,", 33): "1 to 32",
		"a,b:0":                  "address 2 must have a port",
		"a:x":                    "host:port",
		"::1":                    "brackets",
		`["a"]`:                  "host:port",
		"unix://a":               "must begin with",
		"https://root:hunter2@a": "no user",
		"a/v3":                   "path",
		"http://a":               "unused",
	} {
		_, err := ParseEndpoints(list, true)
		g.Expect(err).To(MatchError(And(ContainSubstring(complaint), Not(ContainSubstring("hunter2")))), list)
	}
}

func TestAnExpiredClientCertificate(t *testing.T) {
	pair := certs.NewAuthority(t).Issue(t, "client")
	_, problem := Identity(map[string][]byte{CertKey: pair.Cert, KeyKey: pair.Key}, time.Now().Add(48*time.Hour))
	NewWithT(t).Expect(ParseReport(problem.Report())).To(And(HaveField("Reason", CertificateExpired), HaveField("Message", ContainSubstring("expired at"))))
}
