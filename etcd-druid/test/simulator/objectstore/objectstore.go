// Package objectstore runs real object stores, or their emulators, on loopback: SeaweedFS for S3, Azurite
// and fake-gcs-server. Only tests may import it.
package objectstore

import (
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
)

// Server is an empty bucket of its own, and the way to it.
type Server struct {
	Location store.Location
	// CredentialsDir is laid out as the kubelet would, and holds Secret. It is empty for Local.
	CredentialsDir string
	Secret         map[string][]byte
	// WrongSecret is well formed, and refused by the server.
	WrongSecret map[string][]byte
	// Proxy is what Location.Endpoint leads to. It is nil for Local.
	Proxy *Proxy

	service service
}

// service is a running program.
type service interface {
	// provide creates the server's bucket, and fills in its Proxy and Secrets.
	provide(t testing.TB, server *Server)
}

// Each runs a test on Local and on the three others, side by side.
func Each(t *testing.T, test func(t *testing.T, s Server)) {
	each(t, test, store.Local, store.S3, store.GCS, store.Azure)
}

// EachRemote is Each for the stores that have a Proxy.
func EachRemote(t *testing.T, test func(t *testing.T, s Server)) {
	each(t, test, store.S3, store.GCS, store.Azure)
}

func each(t *testing.T, test func(t *testing.T, s Server), providers ...store.Provider) {
	for _, provider := range providers {
		t.Run(string(provider), func(t *testing.T) {
			t.Parallel()
			test(t, Start(t, provider))
		})
	}
}

// Start runs Local, S3, GCS or Azure until the test ends. It skips the test if the program is missing.
// S3 takes a quarter of a minute, so start it once and use Fresh.
func Start(t testing.TB, provider store.Provider) Server {
	t.Helper()

	server := Server{Location: store.Location{Provider: provider}}
	switch provider {
	case store.Local:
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

// Fresh returns another bucket, proxy and credentials directory, which is quicker than another Start.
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

// Open connects as the agent does.
func (s Server) Open(t testing.TB) store.Bucket {
	t.Helper()
	bucket, err := connect.Open(t.Context(), s.Location, s.CredentialsDir)
	check(t, err)

	return bucket
}

// SetSecret changes what CredentialsDir holds, in the kubelet's way. With nil, the Secret is gone.
func (s Server) SetSecret(t testing.TB, secret map[string][]byte) {
	t.Helper()
	at := func(names ...string) string { return filepath.Join(s.CredentialsDir, filepath.Join(names...)) }
	version := ".." + randomName()
	check(t, os.Mkdir(at(version), 0o700))

	for key, value := range secret {
		check(t, os.WriteFile(at(version, key), value, 0o600))
	}

	check(t, os.Symlink(version, at("..data_tmp")))
	check(t, os.Rename(at("..data_tmp"), at("..data")))
	entries, err := os.ReadDir(s.CredentialsDir)
	check(t, err)

	unlinked := maps.Clone(secret)
	for _, entry := range entries {
		if _, kept := secret[entry.Name()]; !kept && entry.Name() != version && entry.Name() != "..data" {
			check(t, os.RemoveAll(at(entry.Name())))
		}

		delete(unlinked, entry.Name())
	}

	for key := range unlinked {
		check(t, os.Symlink(filepath.Join("..data", key), at(key)))
	}
}

func randomName() string { return "t" + strings.ToLower(rand.Text()[:12]) }

func check(t testing.TB, err error) {
	t.Helper()

	if err != nil {
		t.Fatal(err)
	}
}
