package connect_test

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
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
	"object lock":          objectLock,
	"versions":             versions,
	"versioned pagination": versionedPagination,
	"missing permissions":  missingPermissions,
	"aborted upload":       abortedUpload,
	"TLS":                  overTLS,
	"customer key":         customerKey,
	"role":                 assumeRole,
	"compatible providers": compatibleProviders,
}

func objectLock(t *testing.T, g *WithT, server objectstore.Server) {
	ctx := t.Context()
	server = server.Locked(t)
	bucket := server.Open(t)
	admin := server.S3()
	bucketName := &server.Location.Container
	objectName := new(server.Location.Prefix + "/v2/a")

	original, err := admin.PutObject(ctx, &s3.PutObjectInput{
		Bucket: bucketName,
		Key:    objectName,
		Body:   strings.NewReader("original"),
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(bucket.Delete(ctx, "v2/a")).To(MatchError(store.ErrLocked))

	// Neither a newer version nor a delete marker hides the original.
	put(t, bucket, "v2/a", "put on top")

	_, err = admin.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: bucketName, Key: objectName})
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(read(t, bucket, "v2/a")).To(Equal("original"))
	g.Expect(bucket.List(ctx, "")).To(ConsistOf(And(
		HaveField("Size", int64(len("original"))),
		HaveField("Excluded", false),
		HaveField("LockedUntil", BeTemporally("~", time.Now().Add(24*time.Hour), time.Hour)),
	)))

	// The tag excludes it.
	tag := types.Tag{Key: new("x-etcd-snapshot-exclude"), Value: new("true")}

	_, err = admin.PutObjectTagging(ctx, &s3.PutObjectTaggingInput{
		Bucket:    bucketName,
		Key:       objectName,
		VersionId: original.VersionId,
		Tagging:   &types.Tagging{TagSet: []types.Tag{tag}},
	})
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(bucket.List(ctx, "")).To(ConsistOf(HaveField("Excluded", true)))
}

func versions(t *testing.T, g *WithT, server objectstore.Server) {
	ctx := t.Context()
	bucket := server.Open(t)
	admin := server.S3()
	bucketName := &server.Location.Container

	put(t, bucket, "v2/before", "from before versions were kept")

	_, err := admin.PutBucketVersioning(ctx, &s3.PutBucketVersioningInput{
		Bucket:                  bucketName,
		VersioningConfiguration: &types.VersioningConfiguration{Status: types.BucketVersioningStatusEnabled},
	})
	g.Expect(err).NotTo(HaveOccurred())

	// v2/a gets two versions and a delete marker, and is a prefix of another key.
	for _, key := range []string{"v2/a", "v2/a", "v2/a.final"} {
		put(t, bucket, key, key)
	}

	_, err = admin.DeleteObject(ctx, &s3.DeleteObjectInput{
		Bucket: bucketName,
		Key:    new(server.Location.Prefix + "/v2/a"),
	})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(keys(t, bucket, "")).To(ConsistOf("v2/a", "v2/a.final", "v2/before"))

	// Delete removes every version and marker of its key, and nothing else.
	g.Expect(bucket.Delete(ctx, "v2/a")).To(Succeed())
	g.Expect(bucket.Delete(ctx, "v2/before")).To(Succeed())

	g.Expect(read(t, bucket, "v2/a")).Error().To(MatchError(store.ErrNotFound))

	remaining, err := admin.ListObjectVersions(ctx, &s3.ListObjectVersionsInput{Bucket: bucketName})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(remaining.DeleteMarkers).To(BeEmpty())
	g.Expect(remaining.Versions).To(ConsistOf(HaveField("Key", HaveValue(HaveSuffix("a.final")))))
}

func versionedPagination(t *testing.T, g *WithT, server objectstore.Server) {
	pagination(t, g, server.Locked(t))
}

func missingPermissions(t *testing.T, g *WithT, server objectstore.Server) {
	// Each entry lists the query parameters of the requests that an account may not make.
	accounts := [][]string{
		{"versioning"},
		{"versioning", "versions", "object-lock"},
		{"versioning", "versionId"},
	}

	for _, denied := range accounts {
		server.Proxy.Set(answering(http.StatusForbidden, xmlError("AccessDenied"), denied...))
		bucket := server.Open(t)

		put(t, bucket, "v2/a", "x")
		g.Expect(keys(t, bucket, "")).To(ConsistOf("v2/a"))
		g.Expect(read(t, bucket, "v2/a")).To(Equal("x"))

		g.Expect(bucket.Delete(t.Context(), "v2/a")).To(Succeed())
		g.Expect(keys(t, bucket, "")).To(BeEmpty())
	}

	// A missing permission to delete is not mistaken for a lock.
	put(t, server.Open(t), "v2/a", "x")
	server.Proxy.Set(answering(http.StatusForbidden, xmlError("AccessDenied"), "DELETE"))

	err := server.Open(t).Delete(t.Context(), "v2/a")
	g.Expect(err).To(MatchError(ContainSubstring("HTTP 403 AccessDenied")))
	g.Expect(err).NotTo(MatchError(store.ErrLocked))
}

func abortedUpload(t *testing.T, g *WithT, server objectstore.Server) {
	server.Proxy.Set(answering(http.StatusInsufficientStorage, xmlError("StorageFull"), "partNumber=2"))

	err := server.Open(t).Put(t.Context(), "v2/a", contentOf(randomBytes(twoParts)))
	g.Expect(err).To(MatchError(ContainSubstring("StorageFull")))

	request := &s3.ListMultipartUploadsInput{Bucket: &server.Location.Container}
	g.Expect(server.S3().ListMultipartUploads(t.Context(), request)).To(HaveField("Uploads", BeEmpty()))
}

func overTLS(t *testing.T, g *WithT, server objectstore.Server) {
	// The proxy itself has no TLS.
	server.Location.Endpoint = strings.Replace(server.Proxy.URL, "http", "https", 1)

	g.Expect(server.Open(t).List(t.Context(), "")).Error().To(MatchError(ContainSubstring("does not speak TLS")))

	tlsServer := httptest.NewUnstartedServer(server.Proxy)
	tlsServer.Config.ErrorLog = log.New(io.Discard, "", 0)
	tlsServer.StartTLS()
	defer tlsServer.Close()

	server.Location.Endpoint = tlsServer.URL
	bucket := server.Open(t)

	g.Expect(bucket.List(t.Context(), "")).Error().To(MatchError(ContainSubstring("trustedCaCert")))

	server.SetSecret(t, with(server.Secret, "insecureSkipVerify", "true\n"))
	g.Expect(keys(t, bucket, "")).To(BeEmpty())

	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: tlsServer.Certificate().Raw})

	for _, checksums := range []string{"when_required", "WHEN_SUPPORTED"} {
		secret := with(server.Secret, "trustedCaCert", string(certificate))
		secret = with(secret, "requestChecksumCalculation", checksums)
		secret = with(secret, "responseChecksumValidation", checksums)
		server.SetSecret(t, secret)

		put(t, bucket, checksums, "content")
		g.Expect(read(t, bucket, checksums)).To(Equal("content"))
	}
}

func customerKey(t *testing.T, g *WithT, server objectstore.Server) {
	bucket := server.Open(t)

	for _, size := range []int{100, twoParts} {
		key := strconv.Itoa(size)
		content := randomBytes(size)

		server.SetSecret(t, with(server.Secret, "sseCustomerKey", strings.Repeat("k", 32)))
		put(t, bucket, key, content)

		stored, err := read(t, bucket, key)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(sha256.Sum256([]byte(stored))).To(Equal(sha256.Sum256(content)))

		// The object cannot be read without the encryption key.
		server.SetSecret(t, server.Secret)

		g.Expect(read(t, bucket, key)).Error().To(HaveOccurred())
	}
}

const (
	roleARN = "arn:aws:iam::1:role/etcd"

	expiredTokenResponse = "<ErrorResponse><Error><Code>ExpiredTokenException</Code></Error></ErrorResponse>"

	assumeRoleResponse = `<AssumeRoleWithWebIdentityResponse>
		<AssumeRoleWithWebIdentityResult>
			<Credentials>
				<AccessKeyId>%s</AccessKeyId>
				<SecretAccessKey>%s</SecretAccessKey>
				<SessionToken/>
				<Expiration>2999-01-01T00:00:00Z</Expiration>
			</Credentials>
		</AssumeRoleWithWebIdentityResult>
	</AssumeRoleWithWebIdentityResponse>`
)

func assumeRole(t *testing.T, g *WithT, server objectstore.Server) {
	// The proxy acts as the token service, which is at the root path. It accepts only the token "fresh".
	server.Proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path != "/" {
			next.ServeHTTP(w, r)
			return
		}

		if r.PostFormValue("WebIdentityToken") != "fresh" || r.PostFormValue("RoleArn") != roleARN {
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, expiredTokenResponse)

			return
		}

		_, _ = fmt.Fprintf(w, assumeRoleResponse, server.Secret["accessKeyID"], server.Secret["secretAccessKey"])
	})

	bucket := server.Open(t)
	secret := with(nil, "roleARN", roleARN)

	server.SetSecret(t, with(secret, "token", "stale"))

	expired := HaveSuffix("assuming the role: the store answered HTTP 400 ExpiredTokenException")
	g.Expect(bucket.List(t.Context(), "")).Error().To(MatchError(expired))

	server.SetSecret(t, with(secret, "token", "fresh\n"))
	g.Expect(keys(t, bucket, "")).To(BeEmpty())
}

// compatibleProviders checks that the keys of each provider's Secret reach the S3 client.
func compatibleProviders(t *testing.T, g *WithT, server objectstore.Server) {
	put(t, server.Open(t), "v2/a", "x")

	address := strings.TrimPrefix(server.Proxy.URL, "http://")
	templates := map[store.Provider]string{
		store.ECS: `{"endpoint": "http://%s", "accessKeyID": %q, "secretAccessKey": %q}`,
		store.OCS: `{"endpoint": "%s", "disableSSL": true, "region": "any", "accessKeyID": %q, "secretAccessKey": %q}`,
		store.OSS: `{"storageEndpoint": "http://%s", "accessKeyID": %q, "accessKeySecret": %q}`,
		store.COS: `{"endpoint": "http://%s", "secretID": %q, "secretKey": %q}`,
	}

	for provider, template := range templates {
		file := fmt.Sprintf(template, address, server.Secret["accessKeyID"], server.Secret["secretAccessKey"])

		server.Location.Provider = provider
		server.Location.Endpoint = ""
		server.SetSecret(t, with(nil, "secret.json", file))

		g.Expect(keys(t, server.Open(t), "")).To(ConsistOf("v2/a"), string(provider))
	}
}
