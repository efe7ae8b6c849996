package connect_test

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

var s3Checks = map[string]check{
	"object lock":     objectLock,
	"versions":        versions,
	"versioned pages": func(t *testing.T, g *WithT, s objectstore.Server) { pages(t, g, s.Locked(t)) },
	"few rights":      fewRights,
	"abandoned parts": abandonedParts,
	"TLS":             overTLS,
	"customer key":    customerKey,
	"role":            role,
	"compatibles":     compatibles,
}

func objectLock(t *testing.T, g *WithT, s objectstore.Server) {
	s = s.Locked(t)
	bucket := s.Open(t)
	name := &s.Location.Container
	key := new(s.Location.Prefix + "/v2/a")
	first, err := s.S3().PutObject(t.Context(), &s3.PutObjectInput{
		Bucket: name,
		Key:    key,
		Body:   strings.NewReader("original"),
	})

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(bucket.Delete(t.Context(), "v2/a")).To(MatchError(store.ErrLocked))

	put(t, bucket, "v2/a", "put on top")
	g.Expect(s.S3().DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: name, Key: key})).Error().NotTo(HaveOccurred())
	g.Expect(read(t, bucket, "v2/a")).To(Equal("original"))
	g.Expect(bucket.List(t.Context(), "")).To(ConsistOf(And(
		HaveField("Size", int64(len("original"))), HaveField("Excluded", false),
		HaveField("LockedUntil", BeTemporally("~", time.Now().Add(24*time.Hour), time.Hour)))))

	tags := &types.Tagging{TagSet: []types.Tag{{Key: new("x-etcd-snapshot-exclude"), Value: new("true")}}}
	g.Expect(s.S3().PutObjectTagging(t.Context(), &s3.PutObjectTaggingInput{
		Bucket:    name,
		Key:       key,
		VersionId: first.VersionId,
		Tagging:   tags,
	})).Error().NotTo(HaveOccurred())

	g.Expect(bucket.List(t.Context(), "")).To(ConsistOf(HaveField("Excluded", true)))
}

func versions(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := s.Open(t)
	name := &s.Location.Container
	put(t, bucket, "v2/before", "from before versions were kept")
	enabled := &types.VersioningConfiguration{Status: types.BucketVersioningStatusEnabled}
	g.Expect(s.S3().PutBucketVersioning(t.Context(), &s3.PutBucketVersioningInput{
		Bucket:                  name,
		VersioningConfiguration: enabled,
	})).Error().NotTo(HaveOccurred())

	for _, key := range []string{"v2/a", "v2/a", "v2/a.final"} {
		put(t, bucket, key, key)
	}

	g.Expect(s.S3().DeleteObject(t.Context(), &s3.DeleteObjectInput{
		Bucket: name,
		Key:    new(s.Location.Prefix + "/v2/a"),
	})).Error().NotTo(HaveOccurred())

	g.Expect(keys(t, bucket, "")).To(ConsistOf("v2/a", "v2/a.final", "v2/before"))

	g.Expect(bucket.Delete(t.Context(), "v2/a")).To(Succeed())
	g.Expect(bucket.Delete(t.Context(), "v2/before")).To(Succeed())
	g.Expect(read(t, bucket, "v2/a")).Error().To(MatchError(store.ErrNotFound))
	left, err := s.S3().ListObjectVersions(t.Context(), &s3.ListObjectVersionsInput{Bucket: name})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(left.DeleteMarkers).To(BeEmpty())
	g.Expect(left.Versions).To(ConsistOf(HaveField("Key", HaveValue(HaveSuffix("a.final")))))
}

func fewRights(t *testing.T, g *WithT, s objectstore.Server) {
	for _, denied := range [][]string{
		{"versioning"},
		{"versioning", "versions", "object-lock"},
		{"versioning", "versionId"},
	} {
		s.Proxy.Set(answering(http.StatusForbidden, xmlError("AccessDenied"), denied...))
		bucket := s.Open(t)
		put(t, bucket, "v2/a", "x")
		g.Expect(keys(t, bucket, "")).To(ConsistOf("v2/a"))
		g.Expect(read(t, bucket, "v2/a")).To(Equal("x"))
		g.Expect(bucket.Delete(t.Context(), "v2/a")).To(Succeed())
		g.Expect(keys(t, bucket, "")).To(BeEmpty())
	}

	put(t, s.Open(t), "v2/a", "x")
	s.Proxy.Set(answering(http.StatusForbidden, xmlError("AccessDenied"), "DELETE"))
	g.Expect(s.Open(t).Delete(t.Context(), "v2/a")).To(And(MatchError(ContainSubstring("HTTP 403 AccessDenied")), Not(MatchError(store.ErrLocked))))
}

func abandonedParts(t *testing.T, g *WithT, s objectstore.Server) {
	s.Proxy.Set(answering(http.StatusInsufficientStorage, xmlError("StorageFull"), "partNumber=2"))
	g.Expect(s.Open(t).Put(t.Context(), "v2/a", section(noise(twoParts)))).To(MatchError(ContainSubstring("StorageFull")))
	g.Expect(s.S3().ListMultipartUploads(t.Context(), &s3.ListMultipartUploadsInput{Bucket: &s.Location.Container})).To(HaveField("Uploads", BeEmpty()))
}

func overTLS(t *testing.T, g *WithT, s objectstore.Server) {
	s.Location.Endpoint = strings.Replace(s.Proxy.URL, "http", "https", 1)
	g.Expect(s.Open(t).List(t.Context(), "")).Error().To(MatchError(ContainSubstring("does not speak TLS")))

	front := httptest.NewUnstartedServer(s.Proxy)
	front.Config.ErrorLog = quiet
	front.StartTLS()
	defer front.Close()

	s.Location.Endpoint = front.URL
	bucket := s.Open(t)
	g.Expect(bucket.List(t.Context(), "")).Error().To(MatchError(ContainSubstring("trustedCaCert")))
	s.SetSecret(t, with(s.Secret, "insecureSkipVerify", "true\n"))
	g.Expect(keys(t, bucket, "")).To(BeEmpty())

	trusting := with(s.Secret, "trustedCaCert", string(pem.EncodeToMemory(&pem.Block{
		Type:  "CERTIFICATE",
		Bytes: front.Certificate().Raw,
	})))

	for _, choice := range []string{"when_required", "WHEN_SUPPORTED"} {
		s.SetSecret(t, with(with(trusting, "requestChecksumCalculation", choice), "responseChecksumValidation", choice))
		put(t, bucket, choice, "content")
		g.Expect(read(t, bucket, choice)).To(Equal("content"))
	}
}

func customerKey(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := s.Open(t)
	for _, size := range []int{100, twoParts} {
		key := fmt.Sprint(size)
		content := noise(size)
		s.SetSecret(t, with(s.Secret, "sseCustomerKey", strings.Repeat("k", 32)))
		put(t, bucket, key, content)
		found, err := read(t, bucket, key)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(sha256.Sum256([]byte(found))).To(Equal(sha256.Sum256(content)))
		s.SetSecret(t, s.Secret)
		g.Expect(read(t, bucket, key)).Error().To(HaveOccurred())
	}
}

func role(t *testing.T, g *WithT, s objectstore.Server) {
	s.Proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		switch {
		case r.URL.Path != "/":
			next.ServeHTTP(w, r)
		case r.PostFormValue("WebIdentityToken") != "fresh" || r.PostFormValue("RoleArn") != "arn:aws:iam::1:role/etcd":
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, "<ErrorResponse><Error><Code>ExpiredTokenException</Code></Error></ErrorResponse>")
		default:
			_, _ = fmt.Fprintf(w, `<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
				<AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey><SessionToken/><Expiration>2999-01-01T00:00:00Z</Expiration>
				</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`, s.Secret["accessKeyID"], s.Secret["secretAccessKey"])
		}
	})

	bucket := s.Open(t)
	secret := with(nil, "roleARN", "arn:aws:iam::1:role/etcd")
	s.SetSecret(t, with(secret, "token", "stale"))
	g.Expect(bucket.List(t.Context(), "")).Error().To(MatchError(HaveSuffix(
		"assuming the role: the store answered HTTP 400 ExpiredTokenException")))
	s.SetSecret(t, with(secret, "token", "fresh\n"))
	g.Expect(keys(t, bucket, "")).To(BeEmpty())
}

// compatibles shows that each one's keys reach the client.
func compatibles(t *testing.T, g *WithT, s objectstore.Server) {
	put(t, s.Open(t), "v2/a", "x")
	id := s.Secret["accessKeyID"]
	key := s.Secret["secretAccessKey"]
	for provider, file := range map[store.Provider]string{
		store.ECS: `{"endpoint": "http://%s", "accessKeyID": %q, "secretAccessKey": %q}`,
		store.OCS: `{"endpoint": "%s", "disableSSL": true, "region": "any", "accessKeyID": %q, "secretAccessKey": %q}`,
		store.OSS: `{"storageEndpoint": "http://%s", "accessKeyID": %q, "accessKeySecret": %q}`,
		store.COS: `{"endpoint": "http://%s", "secretID": %q, "secretKey": %q}`,
	} {
		s.Location.Provider = provider
		s.Location.Endpoint = ""
		s.SetSecret(t, with(nil, "secret.json", fmt.Sprintf(file, strings.TrimPrefix(s.Proxy.URL, "http://"), id, key)))
		g.Expect(keys(t, s.Open(t), "")).To(ConsistOf("v2/a"), string(provider))
	}
}
