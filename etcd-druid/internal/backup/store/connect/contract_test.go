package connect_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

// commonChecks run on every provider.
var commonChecks = map[string]check{
	"round trips":      roundTrips,
	"sibling prefixes": siblingPrefixes,
	"missing bucket":   missingBucket,
	"failed uploads":   failedUploads,
	"damaged files":    damagedFiles,
}

// remoteChecks need the proxy, so they do not run on Local.
var remoteChecks = map[string]check{
	"pagination":     pagination,
	"credentials":    changingCredentials,
	"cut upload":     cutUpload,
	"altered upload": alteredUpload,
	"cut download":   cutDownload,
	"outage":         outage,
	"not a store":    notAStore,
}

var providerChecks = map[store.Provider]map[string]check{
	store.S3:    s3Checks,
	store.GCS:   gcsChecks,
	store.Azure: azureChecks,
}

// TestContract tests one provider at a time, because two of its checks cannot run in parallel with anything:
// one sets environment variables, and the other measures memory.
func TestContract(t *testing.T) {
	for _, provider := range []store.Provider{store.Local, store.S3, store.GCS, store.Azure} {
		t.Run(string(provider), func(t *testing.T) {
			server := objectstore.Start(t, provider)

			t.Run("environment", func(t *testing.T) { fromEnvironment(t, server) })
			t.Run("large upload", func(t *testing.T) { largeUpload(t, server) })

			runChecks(t, server, commonChecks)

			if server.Proxy != nil {
				runChecks(t, server, remoteChecks)
			}

			runChecks(t, server, providerChecks[provider])
		})
	}
}

func roundTrips(t *testing.T, g *WithT, server objectstore.Server) {
	ctx := t.Context()
	bucket := server.Open(t)
	g.Expect(keys(t, bucket, "")).To(BeEmpty())

	sizes := map[string]int{
		"v2/empty":        0,
		"v2/small":        1000,
		"v2/large":        twoParts,
		"v2/deep/ä b+c%d": 1,
	}

	for key, size := range sizes {
		content := randomBytes(size)
		put(t, bucket, key, content)

		// Hashes are compared, so that a failure does not print megabytes.
		stored, err := read(t, bucket, key)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(sha256.Sum256([]byte(stored))).To(Equal(sha256.Sum256(content)), key)
		g.Expect(bucket.List(ctx, "v2/")).To(ConsistOf(store.Object{Key: key, Size: int64(size)}))

		// Deleting an object that is gone also succeeds.
		g.Expect(bucket.Delete(ctx, key)).To(Succeed())
		g.Expect(bucket.Delete(ctx, key)).To(Succeed())

		g.Expect(read(t, bucket, key)).Error().To(MatchError(store.ErrNotFound))
	}

	g.Expect(bucket.Put(ctx, "../outside", contentOf("x"))).NotTo(Succeed())
}

func siblingPrefixes(t *testing.T, g *WithT, server objectstore.Server) {
	openAt := func(prefix string) store.Bucket {
		moved := server
		moved.Location.Prefix = prefix

		return moved.Open(t)
	}

	put(t, openAt("a/etcd-2"), "v2/theirs", "x")
	put(t, openAt("/a//etcd/"), "v2/ours", "x")
	put(t, openAt("a/etcd"), "v2x/other", "x")

	g.Expect(keys(t, openAt("a/etcd"), "")).To(ConsistOf("v2/ours", "v2x/other"))
	g.Expect(keys(t, openAt("a/etcd"), "v2/")).To(ConsistOf("v2/ours"))
	g.Expect(keys(t, openAt("a/etc"), "")).To(BeEmpty())
	g.Expect(keys(t, openAt(""), "")).To(ConsistOf("a/etcd-2/v2/theirs", "a/etcd/v2/ours", "a/etcd/v2x/other"))

	server.Location.Prefix = "a/etcd"

	byURL, err := connect.OpenURL(t.Context(), server.Location.String(), server.CredentialsDir)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(keys(t, byURL, "v2")).To(ConsistOf("v2/ours"))
}

func missingBucket(t *testing.T, g *WithT, server objectstore.Server) {
	server.Location.Container += "-missing"

	errs := tryEachOperation(t, server.Open(t))
	if server.Location.Provider == store.S3 {
		// SeaweedFS creates the bucket when an administrator uploads to it, so only List and Open fail.
		errs = errs[:2]
	}

	g.Expect(errs).To(HaveEach(MatchError(ContainSubstring("does not exist"))))
	g.Expect(errs).To(HaveEach(Not(MatchError(store.ErrNotFound))))
}

func failedUploads(t *testing.T, g *WithT, server objectstore.Server) {
	bucket := server.Open(t)

	shorterThanDeclared := io.NewSectionReader(bytes.NewReader(randomBytes(10)), 0, 20)
	g.Expect(bucket.Put(t.Context(), "v2/short", shorterThanDeclared)).NotTo(Succeed())

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	g.Expect(bucket.Put(cancelled, "v2/cancelled", contentOf("x"))).To(MatchError(context.Canceled))

	g.Expect(keys(t, bucket, "")).To(BeEmpty())
}

func damagedFiles(t *testing.T, g *WithT, server objectstore.Server) {
	bucket := server.Open(t)

	whole := fullSnapshot(g)
	truncated := whole[:len(whole)/2]
	altered := slices.Clone(whole)
	altered[len(altered)/2] ^= 1

	put(t, bucket, fullSnapshotKey(0), whole)
	put(t, bucket, fullSnapshotKey(1), truncated)
	put(t, bucket, fullSnapshotKey(2), altered)

	catalog, err := format.List(t.Context(), bucket)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(catalog.Files).To(HaveLen(3))
	g.Expect(format.Check(t.Context(), bucket, catalog.Files[0])).To(Succeed())

	for _, file := range catalog.Files[1:] {
		err := format.Check(t.Context(), bucket, file)
		g.Expect(err).To(MatchError(format.ErrDamaged))
		g.Expect(err).To(MatchError(ContainSubstring(file.Key())))
	}
}

func fullSnapshotKey(revision int64) string {
	name := format.Name{
		Kind:        format.Full,
		Last:        revision,
		Taken:       time.Unix(1e9, 0),
		Compression: format.Gzip,
	}

	return name.Key()
}

// fullSnapshot returns a file that passes format.Check. Its content is random, not a database.
func fullSnapshot(g *WithT) []byte {
	database := randomBytes(256 << 10)
	hash := sha256.Sum256(database)

	var compressed bytes.Buffer

	compressor := format.Compress(&compressed, format.Gzip)
	_, err := compressor.Write(slices.Concat(database, hash[:]))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(compressor.Close()).To(Succeed())

	return compressed.Bytes()
}

func pagination(t *testing.T, g *WithT, server objectstore.Server) {
	bucket := openWith(t, server, connect.Dialer{PageSize: 4})

	var expected []string

	for i := range 10 {
		key := fmt.Sprintf("v2/%d", i)
		put(t, bucket, key, "x")
		expected = append(expected, key)
	}

	requestsBefore := len(server.Proxy.Requests())
	g.Expect(keys(t, bucket, "v2/")).To(Equal(expected))

	requests := len(server.Proxy.Requests()) - requestsBefore
	g.Expect(requests).To(BeElementOf(3, 4, 5), "three pages, and up to two requests for an S3 bucket's settings")

	// If a later page fails, the whole listing fails.
	server.Proxy.Set(answering(http.StatusServiceUnavailable, "", "marker=", "continuation-token=", "pageToken="))

	g.Expect(bucket.List(t.Context(), "v2/")).Error().To(MatchError(ContainSubstring("HTTP 503")))
}
