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

// TestContract takes one store at a time, because two of its checks can have nothing beside them.
func TestContract(t *testing.T) {
	own := map[store.Provider]map[string]check{store.S3: s3Checks, store.GCS: gcsChecks, store.Azure: azureChecks}
	for _, provider := range []store.Provider{store.Local, store.S3, store.GCS, store.Azure} {
		t.Run(string(provider), func(t *testing.T) {
			s := objectstore.Start(t, provider)
			t.Run("environment", func(t *testing.T) { fromEnvironment(t, s) })
			t.Run("large upload", func(t *testing.T) { largeUpload(t, s) })

			run(t, s, map[string]check{
				"round trips":    roundTrips,
				"siblings":       siblings,
				"missing bucket": missingBucket,
				"bad sources":    badSources,
				"damage":         damage,
			})

			if s.Proxy != nil {
				run(t, s, map[string]check{
					"pages":          pages,
					"credentials":    changingCredentials,
					"cut upload":     cutUpload,
					"altered upload": alteredUpload,
					"cut download":   cutDownload,
					"outage":         outage,
					"not a store":    notAStore,
				})
			}

			run(t, s, own[provider])
		})
	}
}

func roundTrips(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := s.Open(t)
	g.Expect(keys(t, bucket, "")).To(BeEmpty())

	for key, size := range map[string]int{"v2/empty": 0, "v2/small": 1000, "v2/large": twoParts, "v2/deep/ä b+c%d": 1} {
		content := noise(size)
		put(t, bucket, key, content)
		found, err := read(t, bucket, key)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(sha256.Sum256([]byte(found))).To(Equal(sha256.Sum256(content)), key)
		g.Expect(bucket.List(t.Context(), "v2/")).To(ConsistOf(store.Object{Key: key, Size: int64(size)}))

		g.Expect(bucket.Delete(t.Context(), key)).To(Succeed())
		g.Expect(bucket.Delete(t.Context(), key)).To(Succeed())
		g.Expect(read(t, bucket, key)).Error().To(MatchError(store.ErrNotFound))
	}

	g.Expect(bucket.Put(t.Context(), "../outside", section("x"))).NotTo(Succeed())
}

func siblings(t *testing.T, g *WithT, s objectstore.Server) {
	at := func(prefix string) store.Bucket {
		s.Location.Prefix = prefix
		return s.Open(t)
	}

	put(t, at("a/etcd-2"), "v2/theirs", "x")
	put(t, at("/a//etcd/"), "v2/ours", "x")
	put(t, at("a/etcd"), "v2x/other", "x")
	g.Expect(keys(t, at("a/etcd"), "")).To(ConsistOf("v2/ours", "v2x/other"))
	g.Expect(keys(t, at("a/etcd"), "v2/")).To(ConsistOf("v2/ours"))
	g.Expect(keys(t, at("a/etc"), "")).To(BeEmpty())
	g.Expect(keys(t, at(""), "")).To(ConsistOf("a/etcd-2/v2/theirs", "a/etcd/v2/ours", "a/etcd/v2x/other"))

	s.Location.Prefix = "a/etcd"
	byURL, err := connect.URL(t.Context(), s.Location.String(), s.CredentialsDir)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(keys(t, byURL, "v2")).To(ConsistOf("v2/ours"))
}

func missingBucket(t *testing.T, g *WithT, s objectstore.Server) {
	s.Location.Container += "-missing"
	found := failures(t, s.Open(t))
	if s.Location.Provider == store.S3 {
		// SeaweedFS lets an administrator's upload create the bucket.
		found = found[:2]
	}

	g.Expect(found).To(HaveEach(And(MatchError(ContainSubstring("does not exist")), Not(MatchError(store.ErrNotFound)))))
}

func badSources(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := s.Open(t)
	g.Expect(bucket.Put(t.Context(), "v2/short", io.NewSectionReader(bytes.NewReader(noise(10)), 0, 20))).NotTo(Succeed())
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	g.Expect(bucket.Put(cancelled, "v2/cancelled", section("x"))).To(MatchError(context.Canceled))
	g.Expect(keys(t, bucket, "")).To(BeEmpty())
}

func damage(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := s.Open(t)
	whole := fullSnapshot(g)
	altered := slices.Clone(whole)
	altered[len(altered)/2] ^= 1
	for revision, content := range [][]byte{whole, whole[:len(whole)/2], altered} {
		put(t, bucket, fullName(revision).Key(), content)
	}

	catalog, err := format.List(t.Context(), bucket)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(catalog.Files).To(HaveLen(3))
	g.Expect(format.Check(t.Context(), bucket, catalog.Files[0])).To(Succeed())

	for _, file := range catalog.Files[1:] {
		g.Expect(format.Check(t.Context(), bucket, file)).To(And(MatchError(format.ErrDamaged), MatchError(ContainSubstring(file.Key()))))
	}
}

func fullName(revision int) format.Name {
	return format.Name{
		Kind:        format.Full,
		Last:        int64(revision),
		Taken:       time.Unix(1e9, 0),
		Compression: format.Gzip,
	}
}

func fullSnapshot(g *WithT) []byte {
	var packed bytes.Buffer
	database := noise(256 << 10)
	packer := format.Compress(&packed, format.Gzip)
	sum := sha256.Sum256(database)
	g.Expect(packer.Write(append(database, sum[:]...))).Error().NotTo(HaveOccurred())
	g.Expect(packer.Close()).To(Succeed())

	return packed.Bytes()
}

func pages(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := dial(t, s, connect.Dialer{PageSize: 4})
	var expected []string
	for i := range 10 {
		expected = append(expected, fmt.Sprintf("v2/%d", i))
		put(t, bucket, expected[i], "x")
	}

	before := len(s.Proxy.Requests())
	g.Expect(keys(t, bucket, "v2/")).To(Equal(expected))
	g.Expect(len(s.Proxy.Requests())-before).To(BeElementOf(3, 4, 5), "three pages, and S3's settings")

	s.Proxy.Set(answering(http.StatusServiceUnavailable, "", "marker=", "continuation-token=", "pageToken="))
	g.Expect(bucket.List(t.Context(), "v2/")).Error().To(MatchError(ContainSubstring("HTTP 503")))
}
