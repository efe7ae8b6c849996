package connect

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// piped is a client whose one connection is to the handler, in memory, so that time can be simulated.
func piped(t *testing.T, handler func(*http.Request, net.Conn)) *http.Client {
	transport := newTransport(store.Settings{}, defaultPatience)
	transport.Proxy = nil
	transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		t.Cleanup(func() { _ = far.Close() })

		go func() {
			if request, err := http.ReadRequest(bufio.NewReader(far)); err == nil {
				handler(request, far)
			}
		}()

		return near, nil
	}

	return transport.client()
}

func TestASlowTransferGoesOnAndAStalledOneEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)

		const (
			piece = 32 << 10
			pause = defaultPatience - time.Second
		)

		client := piped(t, func(request *http.Request, answer net.Conn) {
			for err := error(nil); err == nil; _, err = io.CopyN(io.Discard, request.Body, 2*piece) {
				time.Sleep(pause / 3)
			}

			_, _ = io.WriteString(answer, "HTTP/1.1 200 OK\r\nContent-Length: 11\r\n\r\n")

			for range 10 {
				time.Sleep(pause)
				_, _ = io.WriteString(answer, "x")
			}
		})

		began := time.Now()
		response, err := client.Post("http://127.0.0.1/", "", iotest.HalfReader(strings.NewReader(strings.Repeat("x", 100*piece))))
		g.Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()

		g.Expect(time.Since(began)).To(BeNumerically(">", 10*defaultPatience))

		g.Expect(io.CopyN(io.Discard, response.Body, 5)).Error().NotTo(HaveOccurred())
		time.Sleep(time.Hour) // The reader's own pause is not held against the store.
		g.Expect(io.CopyN(io.Discard, response.Body, 5)).Error().NotTo(HaveOccurred())

		began = time.Now()
		g.Expect(io.Copy(io.Discard, response.Body)).Error().To(MatchError(errStalled))
		g.Expect(time.Since(began)).To(Equal(defaultPatience))
	})
}

func TestSplitStaysWithinTheLimits(t *testing.T) {
	g := NewWithT(t)
	for _, size := range []int64{0, 1, partSize, partSize + 1, 8 << 30, partSize * mostParts, 1 << 40} {
		parts := split(io.NewSectionReader(nil, 0, size))
		total := int64(0)
		g.Expect(len(parts)).To(And(BeNumerically(">=", 1), BeNumerically("<=", mostParts)))

		for _, part := range parts {
			_, offset, length := part.Outer()
			g.Expect(offset == total && offset%partSize == 0).To(BeTrue())
			total += length
		}

		g.Expect(total).To(Equal(size))
	}
}

func TestWhereABucketsNameGoes(t *testing.T) {
	g := NewWithT(t)
	for endpoint, inPath := range map[string]bool{
		"":                                    false,
		"https://s3.example.com":              false,
		"https://s3.example.com:443":          false,
		"http://minio":                        true,
		"https://s3.example.com:9000":         true,
		"http://s3.storage.svc":               true,
		"http://s3.storage.svc.cluster.local": true,
		"http://[::1]":                        true,
	} {
		g.Expect(hasNoSubdomains(endpoint)).To(Equal(inPath), endpoint)
	}

	g.Expect(azureService("", "a")).To(Equal("https://a.blob.core.windows.net"))
	g.Expect(azureService("http://azurite:10000", "a")).To(Equal("http://azurite:10000/a"))
	g.Expect(azureService("http://azurite:10000/a", "a")).To(Equal("http://azurite:10000/a"))
	g.Expect(azureService("https://a.blob.example:8443", "a")).To(Equal("https://a.blob.example:8443"))
}
