package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
)

func TestASnapshotWaitsForTheNetwork(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	series := newSnapshotSeries(t)
	etcd := stocketcd.NewEtcd(t, "3.6")
	address := unusedAddress(etcd)

	// This listener stands for a proxy that accepts the first connection, and cannot forward it yet.
	proxy, err := (&net.ListenConfig{}).Listen(t.Context(), "tcp", address)
	g.Expect(err).NotTo(HaveOccurred())

	report := make(chan string, 1)
	go func() { report <- series.takeSnapshot(address, "--network-wait=2m") }()

	firstConnection, err := proxy.Accept()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(firstConnection.Close()).To(Succeed())
	g.Expect(proxy.Close()).To(Succeed())

	etcd.StartNewCluster(t.TempDir(), "--listen-client-urls", clientURL(etcd)+",http://"+address)

	g.Expect(<-report).To(reportSuccess())
}

func TestAStoreIsAwaitedOnlyWhileItCannotBeReached(t *testing.T) {
	// The store's client tries twice by itself, so three dropped requests need a retry from networkWait.
	const droppedRequests = 3

	t.Parallel()
	g := NewWithT(t)

	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, _ *http.Request) {
		number := requests.Add(1)
		if number <= droppedRequests {
			panic(http.ErrAbortHandler)
		}

		response.WriteHeader(http.StatusForbidden)
	}))
	defer server.Close()

	credentialsDir := t.TempDir()
	for _, key := range []string{"region", "accessKeyID", "secretAccessKey"} {
		g.Expect(os.WriteFile(filepath.Join(credentialsDir, key), []byte("test"), 0o600)).To(Succeed())
	}

	location := store.Location{Provider: store.S3, Container: "backups", Endpoint: server.URL}
	bucket, err := connect.Open(t.Context(), location, credentialsDir)
	g.Expect(err).NotTo(HaveOccurred())

	wait := networkWait{timeout: time.Minute}
	wait.awaitStore(t.Context(), bucket)

	g.Expect(requests.Load()).To(BeNumerically("~", droppedRequests+2, 1), "a refusal ends the wait")
}
