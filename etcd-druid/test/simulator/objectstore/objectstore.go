package objectstore

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
)

// Server is one empty bucket, with everything that a client needs to reach it.
type Server struct {
	Location store.Location
	// CredentialsDir holds Secret, in the layout that the kubelet uses. It is empty for Local.
	CredentialsDir string
	Secret         map[string][]byte
	// WrongSecret is well formed, but the server refuses it.
	WrongSecret map[string][]byte
	// Proxy is what Location.Endpoint leads to. It is nil for Local.
	Proxy *Proxy

	// service is nil for Local.
	service service
}

// service is a running object store.
type service interface {
	// provide creates the server's bucket, and sets its Proxy, Secret and WrongSecret.
	provide(t testing.TB, server *Server)
}

// EachRemote runs a test on S3, GCS and Azure, in parallel.
func EachRemote(t *testing.T, test func(t *testing.T, server Server)) {
	for _, provider := range []store.Provider{store.S3, store.GCS, store.Azure} {
		t.Run(string(provider), func(t *testing.T) {
			t.Parallel()
			test(t, Start(t, provider))
		})
	}
}

// Start runs Local, S3, GCS or Azure until the test ends. It skips the test if the program is not installed.
// S3 takes about 15 seconds to start, so start it once and then use Fresh.
func Start(t testing.TB, provider store.Provider) Server {
	t.Helper()

	server := Server{Location: store.Location{Provider: provider}}

	switch provider {
	case store.Local:
		// A directory needs no program.
	case store.S3:
		server.service = startSeaweed(t)
	case store.GCS:
		server.service = startFakeGCS(t)
	case store.Azure:
		server.service = startAzurite(t)
	default:
		t.Fatalf("there is no server for %s", provider)
	}

	return server.Fresh(t)
}

// Fresh returns a new bucket in the same running store, with its own proxy and credentials directory.
func (s Server) Fresh(t testing.TB) Server {
	t.Helper()

	fresh := Server{
		service:  s.service,
		Location: store.Location{Provider: s.Location.Provider, Container: randomName(), Prefix: "team/etcd"},
	}

	if s.service == nil {
		fresh.Location.Container = t.TempDir()
		return fresh
	}

	s.service.provide(t, &fresh)

	fresh.Location.Endpoint = fresh.Proxy.URL
	fresh.CredentialsDir = t.TempDir()
	fresh.SetSecret(t, fresh.Secret)

	return fresh
}

// Open connects to the bucket in the same way as the agent.
func (s Server) Open(t testing.TB) store.Bucket {
	t.Helper()

	bucket, err := connect.Open(t.Context(), s.Location, s.CredentialsDir)
	check(t, err)

	return bucket
}

// randomName returns a name that every provider accepts for a bucket.
func randomName() string {
	return "t" + strings.ToLower(rand.Text()[:12])
}

// check fails the test if err is not nil.
func check(t testing.TB, err error) {
	t.Helper()

	if err != nil {
		t.Fatal(err)
	}
}
