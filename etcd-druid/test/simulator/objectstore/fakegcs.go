package objectstore

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2/jws" //nolint:staticcheck // It is what signs the assertions that are verified here.
)

// GCSToken is the access token that the stand-in for Google's token service grants.
const GCSToken = "test-access-token"

// gcsKeys are the service account's key, and one that has been revoked.
var gcsKeys = sync.OnceValue(func() (keys [2]*rsa.PrivateKey) {
	for i := range keys {
		keys[i], _ = rsa.GenerateKey(rand.Reader, 2048) // It fails only for too few bits.
	}

	return keys
})

type fakeGCS struct{ address string }

func startFakeGCS(t testing.TB) fakeGCS {
	t.Helper()
	return fakeGCS{program{
		name:  "fake-gcs-server",
		ports: 1,
		args: func(_ string, ports []string) []string {
			return []string{"-scheme=http", "-host=" + loopback, "-port=" + ports[0], "-backend=memory", "-log-level=error"}
		},
		ready: func(ctx context.Context, address string) error { return fakeGCS{address}.create(ctx, randomName()) },
	}.start(t)}
}

func (g fakeGCS) create(ctx context.Context, bucket string) error {
	return g.call(ctx, http.MethodPost, "/storage/v1/b", `{"name":"`+bucket+`"}`)
}

func (g fakeGCS) call(ctx context.Context, method, path, body string) error {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+g.address+path, strings.NewReader(body))
	if err != nil {
		return err
	}

	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", method, path, response.Status)
	}

	return nil
}

func (g fakeGCS) provide(t testing.TB, server *Server) {
	t.Helper()
	check(t, g.create(t.Context(), server.Location.Container))
	server.Proxy = newProxy(t, authenticated(forwardTo(g.address)))
	secret := func(key *rsa.PrivateKey) map[string][]byte {
		file, err := json.Marshal(map[string]string{
			"type":         "service_account",
			"client_email": "etcd@example.invalid",
			"token_uri":    server.Proxy.URL + "/token",
			"private_key": string(pem.EncodeToMemory(&pem.Block{
				Type:  "RSA PRIVATE KEY",
				Bytes: x509.MarshalPKCS1PrivateKey(key),
			})),
		})

		check(t, err)

		return map[string][]byte{"serviceaccount.json": file}
	}

	keys := gcsKeys()
	server.Secret = secret(keys[0])
	server.WrongSecret = secret(keys[1])
}

// authenticated adds what the emulator lacks: a token service, and the need for its token.
func authenticated(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token" && jws.Verify(r.PostFormValue("assertion"), &gcsKeys()[0].PublicKey) == nil:
			_, _ = fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer","expires_in":3600}`, GCSToken)
		case r.Header.Get("Authorization") == "Bearer "+GCSToken:
			next.ServeHTTP(w, r)
		default:
			http.Error(w, `{"error":"invalid_grant"}`, http.StatusUnauthorized)
		}
	})
}

// GCS makes an administrator's call to the JSON API, which goes round the proxy.
func (s Server) GCS(t testing.TB, method, path, body string) {
	t.Helper()
	check(t, s.service.(fakeGCS).call(t.Context(), method, path, body))
}
