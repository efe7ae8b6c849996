package connect_test

import (
	"bytes"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

// twoParts is the size of an object that is uploaded in two parts.
const twoParts = 17<<20 + 5

// randomBytes returns content that does not compress. It is the same for the same size.
func randomBytes(size int) []byte {
	seed := [32]byte{byte(size)}
	content := make([]byte, size)
	_, _ = rand.NewChaCha8(seed).Read(content)

	return content
}

func contentOf[T string | []byte](content T) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader([]byte(content)), 0, int64(len(content)))
}

func put[T string | []byte](t *testing.T, bucket store.Bucket, key string, content T) {
	t.Helper()

	err := bucket.Put(t.Context(), key, contentOf(content))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
}

func read(t *testing.T, bucket store.Bucket, key string) (string, error) {
	body, err := bucket.Open(t.Context(), key)
	if err != nil {
		return "", err
	}
	defer body.Close()

	content, err := io.ReadAll(body)

	return string(content), err
}

// keys returns the keys of the objects below a folder.
func keys(t *testing.T, bucket store.Bucket, folder string) []string {
	t.Helper()

	objects, err := bucket.List(t.Context(), folder)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	var listed []string
	for _, object := range objects {
		listed = append(listed, object.Key)
	}

	return listed
}

// tryEachOperation returns the errors of List, Open, Put and Delete, in that order.
func tryEachOperation(t *testing.T, bucket store.Bucket) []error {
	_, listErr := bucket.List(t.Context(), "v2/")
	_, openErr := read(t, bucket, "v2/a")
	putErr := bucket.Put(t.Context(), "v2/a", contentOf("a"))
	deleteErr := bucket.Delete(t.Context(), "v2/a")

	return []error{listErr, openErr, putErr, deleteErr}
}

func openWith(t *testing.T, server objectstore.Server, dialer connect.Dialer) store.Bucket {
	t.Helper()

	bucket, err := dialer.Open(t.Context(), server.Location, server.CredentialsDir)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return bucket
}

// answering returns a fault that gives a fixed response to each request whose method or URL contains any of
// the patterns. Other requests reach the store.
func answering(status int, body string, patterns ...string) objectstore.Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		requestLine := r.Method + " " + r.URL.RequestURI()

		for _, pattern := range patterns {
			if strings.Contains(requestLine, pattern) {
				w.WriteHeader(status)
				_, _ = io.WriteString(w, body)

				return
			}
		}

		next.ServeHTTP(w, r)
	}
}

// xmlError returns the body of an error response from S3 or Azure.
func xmlError(code string) string {
	return `<?xml version="1.0"?><Error><Code>` + code + `</Code><Message>No.</Message></Error>`
}

// check is one test of TestContract.
type check func(*testing.T, *WithT, objectstore.Server)

// runChecks runs checks in parallel, each with its own bucket.
func runChecks(t *testing.T, server objectstore.Server, checks map[string]check) {
	for name, check := range checks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, NewWithT(t), server.Fresh(t))
		})
	}
}

// with returns a copy of a Secret's data, in which one key is set.
func with(secret map[string][]byte, key, value string) map[string][]byte {
	changed := map[string][]byte{}
	maps.Copy(changed, secret)
	changed[key] = []byte(value)

	return changed
}
