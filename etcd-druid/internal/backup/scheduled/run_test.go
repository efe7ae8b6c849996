package scheduled

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
)

// unsound is a store that garbles the snapshots that it is given, or refuses every deletion.
type unsound struct {
	store.Bucket
	garbles, locks bool
}

func (b unsound) Put(ctx context.Context, key string, content *io.SectionReader) error {
	if b.garbles && strings.HasPrefix(key, "v2/") {
		content = io.NewSectionReader(bytes.NewReader(make([]byte, content.Size())), 0, content.Size())
	}

	return b.Bucket.Put(ctx, key, content)
}

func (b unsound) Delete(ctx context.Context, key string) error {
	if b.locks && strings.HasPrefix(key, "v2/") {
		return store.ErrLocked
	}

	return b.Bucket.Delete(ctx, key)
}

func TestNothingOldGoesUntilTheNewIsVerified(t *testing.T) {
	g := NewWithT(t)
	ctx := t.Context()
	bucket := store.Dir(t.TempDir())
	endpoints, err := source.ParseEndpoints(strings.Replace(stocketcd.NewEtcd(t, "3.6").Found(t.TempDir()).PeerURL, ":21380", ":21379", 1), false)
	g.Expect(err).NotTo(HaveOccurred())
	run := Run{Endpoints: endpoints, Bucket: bucket, Owner: "my_team/nightly.1", Keep: 1, Patience: 10 * time.Second}
	g.Expect(run.Do(ctx)).To(HaveSuffix("deleted: 0"))
	before, err := bucket.List(ctx, "v2/")
	g.Expect(before, err).To(HaveLen(1))

	run.Bucket = unsound{Bucket: bucket, garbles: true}
	_, err = run.Do(ctx)
	g.Expect(ProblemOf(err).Report()).To(HavePrefix("StoreFailed: reading the snapshot back"))
	g.Expect(bucket.List(ctx, "v2/")).To(Equal(before))

	run.Bucket = unsound{Bucket: bucket, locks: true}
	g.Expect(run.Do(ctx)).To(HaveSuffix("deleted: 0"))
	run.Bucket = bucket
	g.Expect(run.Do(ctx)).To(HaveSuffix("deleted: 2"))
}

func TestRetentionSparesWhatItMust(t *testing.T) {
	g := NewWithT(t)
	now := time.Unix(2e9, 0).UTC()
	var s shelf
	for revision := range int64(8) {
		name := format.Name{Kind: format.Full, Last: revision, Taken: now.Add(-48 * time.Hour)}
		s.records = append(s.records, newRecord(name, 1, ""))
		s.Files = append(s.Files, format.File{Name: name, Object: store.Object{Key: name.Key()}})
	}

	s.records[0].Cluster, s.Files[2].LockedUntil, s.Files[3].Excluded = 2, now.Add(time.Hour), true
	verified := s.Files[5].Name
	s.Files = s.Files[:7]
	snapshots, records := expired(s, verified, 2, now)
	g.Expect(snapshots).To(Equal([]store.Object{s.Files[1].Object}))
	g.Expect(records).To(Equal([]store.Object{s.records[1].Object, s.records[7].Object}))
}

func TestAServersCertificateIsJudged(t *testing.T) {
	g := NewWithT(t)
	ca := certs.NewAuthority(t)
	reportOn := func(host string, now time.Time) string {
		issued := ca.Issue(t, "server", host)
		pair, err := tls.X509KeyPair(issued.Cert, issued.Key)
		g.Expect(err).NotTo(HaveOccurred())
		server := httptest.NewUnstartedServer(nil)
		server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		defer server.Close()

		pool, _ := source.Authorities(map[string][]byte{"ca": ca.Cert}, "ca")
		run := Run{TLS: &tls.Config{RootCAs: pool, Time: func() time.Time { return now }}, Patience: 10 * time.Second}

		return run.diagnose(t.Context(), source.Endpoint{
			Address: server.Listener.Addr().String(),
			Secure:  true,
		}, errors.New("closed")).Report()
	}

	g.Expect(reportOn("127.0.0.1", time.Now().Add(48*time.Hour))).To(HavePrefix(`CertificateExpired: the certificate of "server"`))
	g.Expect(reportOn("127.0.0.2", time.Now())).To(MatchRegexp(`^CertificateMismatch: .*valid for 127.0.0.2, not 127.0.0.1`))
}
