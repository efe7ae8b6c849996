package scheduled

import (
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
)

// diagnoseTLSServer starts a server on 127.0.0.1 with a certificate for the given host, and returns the report of
// a client whose clock shows now.
func diagnoseTLSServer(t *testing.T, certificateHost string, now time.Time) string {
	g := NewWithT(t)
	ca := certs.NewAuthority(t)
	issued := ca.Issue(t, "server", certificateHost)

	certificate, err := tls.X509KeyPair(issued.Cert, issued.Key)
	g.Expect(err).NotTo(HaveOccurred())

	server := httptest.NewUnstartedServer(nil)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()

	authorities, _ := source.ParseCAs(map[string][]byte{"ca": ca.Cert}, "ca")
	run := Run{
		TLS:            &tls.Config{RootCAs: authorities, Time: func() time.Time { return now }},
		RequestTimeout: 10 * time.Second,
	}

	endpoint := source.Endpoint{Address: server.Listener.Addr().String(), Secure: true}
	problem := run.diagnose(t.Context(), endpoint, errors.New("closed"))

	return problem.Report()
}

func TestAnExpiredServerCertificateIsReported(t *testing.T) {
	report := diagnoseTLSServer(t, "127.0.0.1", time.Now().Add(48*time.Hour))

	NewWithT(t).Expect(report).To(HavePrefix(`CertificateExpired: the certificate of "server"`))
}

func TestAServerCertificateForAnotherHostIsReported(t *testing.T) {
	report := diagnoseTLSServer(t, "127.0.0.2", time.Now())

	NewWithT(t).Expect(report).To(MatchRegexp(`^CertificateMismatch: .*valid for 127.0.0.2, not 127.0.0.1`))
}
