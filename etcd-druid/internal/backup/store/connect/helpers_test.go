package connect_test

import (
	"bytes"
	"io"
	"log"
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

// twoParts is a size that takes a multipart upload.
const twoParts = 17<<20 + 5

func noise(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(content)

	return content
}

func section[T string | []byte](content T) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader([]byte(content)), 0, int64(len(content)))
}

func put[T string | []byte](t *testing.T, bucket store.Bucket, key string, content T) {
	t.Helper()
	NewWithT(t).Expect(bucket.Put(t.Context(), key, section(content))).To(Succeed())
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

func keys(t *testing.T, bucket store.Bucket, folder string) (found []string) {
	t.Helper()
	objects, err := bucket.List(t.Context(), folder)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	for _, object := range objects {
		found = append(found, object.Key)
	}

	return found
}

// failures are those of each of the four operations.
func failures(t *testing.T, bucket store.Bucket) []error {
	_, listed := bucket.List(t.Context(), "v2/")
	_, opened := read(t, bucket, "v2/a")

	return []error{listed, opened, bucket.Put(t.Context(), "v2/a", section("a")), bucket.Delete(t.Context(), "v2/a")}
}

func dial(t *testing.T, s objectstore.Server, dialer connect.Dialer) store.Bucket {
	t.Helper()
	bucket, err := dialer.Open(t.Context(), s.Location, s.CredentialsDir)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return bucket
}

// answering gives a fixed answer to the requests whose method and URL hold any of the texts.
func answering(status int, body string, texts ...string) objectstore.Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		for _, text := range texts {
			if strings.Contains(r.Method+" "+r.URL.RequestURI(), text) {
				w.WriteHeader(status)
				_, _ = io.WriteString(w, body)

				return
			}
		}

		next.ServeHTTP(w, r)
	}
}

func xmlError(code string) string {
	return `<?xml version="1.0"?><Error><Code>` + code + `</Code><Message>No.</Message></Error>`
}

type check func(*testing.T, *WithT, objectstore.Server)

// run gives each check a bucket of its own.
func run(t *testing.T, s objectstore.Server, checks map[string]check) {
	for name, check := range checks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, NewWithT(t), s.Fresh(t))
		})
	}
}

var quiet = log.New(io.Discard, "", 0)

func with(secret map[string][]byte, key, value string) map[string][]byte {
	changed := map[string][]byte{}
	maps.Copy(changed, secret)
	changed[key] = []byte(value)

	return changed
}
