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

// inMemoryClient returns a client whose connections lead to the handler through a pipe. With no real network,
// synctest can simulate time.
func inMemoryClient(t *testing.T, handler func(*http.Request, net.Conn)) *http.Client {
	transport := newTransport(store.Settings{}, defaultStallTimeout)
	transport.Proxy = nil

	transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		clientSide, serverSide := net.Pipe()
		t.Cleanup(func() { _ = serverSide.Close() })

		go func() {
			request, err := http.ReadRequest(bufio.NewReader(serverSide))
			if err != nil {
				return
			}

			handler(request, serverSide)
		}()

		return clientSide, nil
	}

	return transport.client()
}

const slowChunkSize = 32 << 10

// serveSlowly reads a request slowly. It then sends 10 bytes of an 11-byte response, each just before the
// timeout, and stalls.
func serveSlowly(request *http.Request, connection net.Conn) {
	const pause = defaultStallTimeout - time.Second

	for {
		time.Sleep(pause / 3)

		if _, err := io.CopyN(io.Discard, request.Body, 2*slowChunkSize); err != nil {
			break
		}
	}

	_, _ = io.WriteString(connection, "HTTP/1.1 200 OK\r\nContent-Length: 11\r\n\r\n")

	for range 10 {
		time.Sleep(pause)

		_, _ = io.WriteString(connection, "x")
	}
}

func TestASlowTransferContinuesAndAStalledOneEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		client := inMemoryClient(t, serveSlowly)
		body := iotest.HalfReader(strings.NewReader(strings.Repeat("x", 100*slowChunkSize)))

		began := time.Now()
		response, err := client.Post("http://127.0.0.1/", "", body)
		g.Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()

		g.Expect(time.Since(began)).To(BeNumerically(">", 10*defaultStallTimeout))

		_, err = io.CopyN(io.Discard, response.Body, 5)
		g.Expect(err).NotTo(HaveOccurred())

		// A pause by the reader does not count as a stall.
		time.Sleep(time.Hour)

		_, err = io.CopyN(io.Discard, response.Body, 5)
		g.Expect(err).NotTo(HaveOccurred())

		// The last byte never comes.
		began = time.Now()
		g.Expect(io.Copy(io.Discard, response.Body)).Error().To(MatchError(errStalled))
		g.Expect(time.Since(began)).To(Equal(defaultStallTimeout))
	})
}
