package main

import (
	"errors"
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
	s := newSeries(t)
	etcd := stocketcd.NewEtcd(t, "3.6")

	// This stands for a proxy that takes the first connection, and cannot pass it on yet.
	early, err := (&net.ListenConfig{}).Listen(t.Context(), "tcp", unusedOf(etcd))
	g.Expect(err).NotTo(HaveOccurred())

	report := make(chan string, 1)
	go func() { report <- s.run(unusedOf(etcd), "--network-wait=2m") }()

	first, err := early.Accept()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(errors.Join(first.Close(), early.Close())).To(Succeed())

	etcd.Found(t.TempDir(), "--listen-client-urls", endpointOf(etcd)+",http://"+unusedOf(etcd))
	g.Expect(<-report).To(stored)
}

func TestAStoreIsAwaitedOnlyWhileItCannotBeReached(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)

	// The client itself tries twice.
	const dropped = 3

	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) <= dropped {
			panic(http.ErrAbortHandler)
		}

		response.WriteHeader(http.StatusForbidden)
	}))
	defer server.Close()

	credentials := t.TempDir()
	for _, key := range []string{"region", "accessKeyID", "secretAccessKey"} {
		g.Expect(os.WriteFile(filepath.Join(credentials, key), []byte("test"), 0o600)).To(Succeed())
	}

	bucket, err := connect.Open(t.Context(), store.Location{
		Provider:  store.S3,
		Container: "backups",
		Endpoint:  server.URL,
	}, credentials)

	g.Expect(err).NotTo(HaveOccurred())

	wait := networkWait{limit: time.Minute}
	wait.awaitStore(t.Context(), bucket)

	g.Expect(requests.Load()).To(BeNumerically("~", dropped+2, 1), "a refusal ends the wait")
}
