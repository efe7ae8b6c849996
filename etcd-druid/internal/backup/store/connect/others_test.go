package connect_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

// Neither emulator has retention policies, so the proxy gives the answers that the providers document.
var (
	gcsChecks = map[string]check{
		"immutability":  gcsImmutability,
		"federation":    gcsFederation,
		"path":          gcsBelowAPath,
		"false answers": gcsFalseAnswers,
		"lost reply":    gcsLostReplyUnderRetention,
	}
	azureChecks = map[string]check{"immutability": azureImmutability}
)

func gcsImmutability(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := s.Open(t)
	put(t, bucket, "v2/a", "x")
	put(t, bucket, "v2/b", "x")
	object := "/storage/v1/b/" + s.Location.Container + "/o/" + url.PathEscape(s.Location.Prefix+"/v2/b")
	s.GCS(t, http.MethodPatch, object, `{"metadata": {"x-etcd-snapshot-exclude": "true"}}`)
	g.Expect(bucket.List(t.Context(), "")).
		To(HaveExactElements(HaveField("Excluded", false), HaveField("Excluded", true)))

	s.Proxy.Set(answering(http.StatusForbidden, `{"error": {"errors": [{"reason": "retentionPolicyNotMet"}]}}`, "DELETE"))
	g.Expect(bucket.Delete(t.Context(), "v2/a")).To(MatchError(store.ErrLocked))
	s.Proxy.Set(answering(http.StatusOK,
		`{"kind": "storage#objects", "items": [{"name": "team/etcd/a", "size": "3", "retentionExpirationTime": "2030-01-02T03:04:05Z"}]}`, "GET"))

	g.Expect(bucket.List(t.Context(), "")).To(ConsistOf(store.Object{
		Key:         "a",
		Size:        3,
		LockedUntil: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC),
	}))
}

// gcsLostReplyUnderRetention stores an upload and loses the reply. The bucket then refuses to replace the object.
func gcsLostReplyUnderRetention(t *testing.T, g *WithT, s objectstore.Server) {
	const retained = `{"error": {"errors": [{"reason": "retentionPolicyNotMet"}]}}`

	bucket := s.Open(t)
	refuseUploads := answering(http.StatusForbidden, retained, "uploadType")

	var isStored atomic.Bool

	s.Proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !objectstore.IsUpload(r) || isStored.Swap(true) {
			refuseUploads(w, r, next)
			return
		}

		next.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusServiceUnavailable)
	})

	g.Expect(bucket.Put(t.Context(), "v2/a", contentOf("x"))).To(Succeed())
	g.Expect(bucket.Put(t.Context(), "v2/a", contentOf("other"))).To(MatchError(store.ErrLocked))
	g.Expect(read(t, bucket, "v2/a")).To(Equal("x"))
}

// gcsBelowAPath has a reverse proxy serve the API only below /gcs.
func gcsBelowAPath(t *testing.T, g *WithT, s objectstore.Server) {
	s.Proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path != "/token" {
			next = http.StripPrefix("/gcs", next)
		}

		next.ServeHTTP(w, r)
	})
	s.Location.Endpoint = s.Proxy.URL + "/gcs"
	bucket := s.Open(t)

	put(t, bucket, "v2/a", "x")

	g.Expect(read(t, bucket, "v2/a")).To(Equal("x"))
}

func gcsFalseAnswers(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := s.Open(t)
	otherSum := `{"name": "` + s.Location.Prefix + `/v2/a", "md5Hash": "AAAAAAAAAAAAAAAAAAAAAA=="}`

	for _, answer := range []string{"", "null", "{}", "<html></html>", otherSum} {
		s.Proxy.Set(answering(http.StatusOK, answer, "uploadType"))

		err := bucket.Put(t.Context(), "v2/a", contentOf("x"))
		g.Expect(err).To(And(HaveOccurred(), Not(MatchError(store.ErrUnreachable))), answer)
	}

	for _, items := range []string{`[null]`, `[{"name": "a", "retentionExpirationTime": "soon"}]`} {
		s.Proxy.Set(answering(http.StatusOK, `{"kind": "storage#objects", "items": `+items+`}`, "GET"))

		g.Expect(bucket.List(t.Context(), "")).Error().To(HaveOccurred(), items)
	}
}

func gcsFederation(t *testing.T, g *WithT, s objectstore.Server) {
	s.Proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path == "/exchange" && r.PostFormValue("subject_token") == "the pod's token" {
			_, _ = io.WriteString(w, `{"access_token": "`+objectstore.GCSToken+`", "token_type": "Bearer", "expires_in": 3600}`)
		} else {
			next.ServeHTTP(w, r)
		}
	})

	file := fmt.Sprintf(`{"type": "external_account", "audience": "pool", "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
		"token_url": "%s/exchange", "credential_source": {"file": %q}}`, s.Proxy.URL, filepath.Join(t.TempDir(), "elsewhere"))
	secret := with(with(nil, "serviceaccount.json", file), "storageAPIEndpoint", s.Proxy.URL+"/storage/v1/\n")
	s.SetSecret(t, with(secret, "token", "the pod's token"))
	s.Location.Endpoint = ""
	g.Expect(keys(t, s.Open(t), "")).To(BeEmpty())
}

func azureImmutability(t *testing.T, g *WithT, server objectstore.Server) {
	bucket := server.Open(t)
	put(t, bucket, "v2/a", "x")
	put(t, bucket, "v2/b", "x")

	blob := server.Azure(t).NewBlobClient(server.Location.Prefix + "/v2/b")
	_, err := blob.SetTags(t.Context(), map[string]string{"x-etcd-snapshot-exclude": "true"}, nil)
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(bucket.List(t.Context(), "")).To(HaveExactElements(
		HaveField("Excluded", false),
		HaveField("Excluded", true),
	))

	server.Proxy.Set(answering(http.StatusConflict, xmlError("BlobImmutableDueToPolicy"), "DELETE"))
	g.Expect(bucket.Delete(t.Context(), "v2/a")).To(MatchError(store.ErrLocked))

	// An account that may not read tags can still list.
	server.Proxy.Set(answering(http.StatusForbidden, xmlError("AuthorizationPermissionMismatch"), "tags"))
	g.Expect(keys(t, bucket, "")).To(HaveLen(2))
}

// fromEnvironment opens a store without a Secret. It gives each SDK credentials that the SDK finds before it
// would ask a metadata service.
func fromEnvironment(t *testing.T, server objectstore.Server) {
	missingFile := filepath.Join(t.TempDir(), "missing")

	environment := map[string]string{
		"AWS_EC2_METADATA_DISABLED":      "true",
		"AWS_CONFIG_FILE":                missingFile,
		"AWS_SHARED_CREDENTIALS_FILE":    missingFile,
		"AWS_PROFILE":                    "",
		"AWS_SESSION_TOKEN":              "",
		"AWS_ACCESS_KEY_ID":              string(server.Secret["accessKeyID"]),
		"AWS_SECRET_ACCESS_KEY":          string(server.Secret["secretAccessKey"]),
		"GOOGLE_APPLICATION_CREDENTIALS": filepath.Join(server.CredentialsDir, "serviceaccount.json"),
		"AZURE_STORAGE_ACCOUNT":          string(server.Secret["storageAccount"]),
		"AZURE_STORAGE_KEY":              string(server.Secret["storageKey"]),
	}
	for name, value := range environment {
		t.Setenv(name, value)
	}

	server.CredentialsDir = ""

	put(t, server.Open(t), "v2/a", "x")
	NewWithT(t).Expect(keys(t, server.Open(t), "")).To(ConsistOf("v2/a"))
}
