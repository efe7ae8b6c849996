package connect_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store/connect"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

func changingCredentials(t *testing.T, g *WithT, s objectstore.Server) {
	s.SetSecret(t, s.WrongSecret)
	bucket := s.Open(t)
	first := failures(t, bucket)
	g.Expect(first).To(HaveEach(MatchError(MatchRegexp("access was refused|no access token was granted"))))

	for i, again := range failures(t, bucket) {
		g.Expect(again).To(MatchError(first[i].Error()))

		for _, value := range s.WrongSecret {
			g.Expect(again.Error()).NotTo(ContainSubstring(string(value)))
		}
	}

	s.SetSecret(t, s.Secret)
	put(t, bucket, "v2/a", "x")

	requests := len(s.Proxy.Requests())
	s.SetSecret(t, map[string][]byte{"unrelated": []byte("x")})
	g.Expect(failures(t, bucket)).To(HaveEach(MatchError(ContainSubstring("is missing or empty"))))
	s.SetSecret(t, nil)
	g.Expect(failures(t, bucket)).To(HaveEach(MatchError(ContainSubstring("there are no credentials"))))
	g.Expect(os.RemoveAll(s.CredentialsDir)).To(Succeed())
	g.Expect(failures(t, bucket)).To(HaveEach(MatchError(ContainSubstring("there are no credentials"))))
	g.Expect(s.Proxy.Requests()).To(HaveLen(requests), "nothing is tried with another identity")

	g.Expect(os.Mkdir(s.CredentialsDir, 0o700)).To(Succeed())
	s.SetSecret(t, s.Secret)
	g.Expect(keys(t, bucket, "")).To(ConsistOf("v2/a"))
}

func cutUpload(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := s.Open(t)
	for size, cut := range map[int]int64{1 << 20: 1 << 19, twoParts: twoParts - 1<<19} {
		s.Proxy.CutUploads(cut)
		g.Expect(bucket.Put(t.Context(), "v2/a", section(noise(size)))).To(MatchError(HaveSuffix("the connection was cut off")))
		g.Expect(keys(t, bucket, "")).To(BeEmpty())
		g.Expect(read(t, bucket, "v2/a")).Error().To(MatchError(store.ErrNotFound))
	}

	// Only S3 keeps the parts of an upload until it is aborted.
	if s.Location.Provider == store.S3 {
		g.Expect(s.Proxy.Requests()).To(ContainElement(MatchRegexp(`^DELETE .*uploadId=`)))
	}

	s.Proxy.Heal()
	put(t, bucket, "v2/a", "whole")
	g.Expect(read(t, bucket, "v2/a")).To(Equal("whole"))
}

func alteredUpload(t *testing.T, g *WithT, s objectstore.Server) {
	s.Proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if objectstore.IsUpload(r) {
			content, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(content, []byte("precious"), []byte("tampered"))))
		}

		next.ServeHTTP(w, r)
	})

	g.Expect(s.Open(t).Put(t.Context(), "v2/a", section("precious"))).NotTo(Succeed())
	g.Expect(keys(t, s.Open(t), "")).To(BeEmpty())
}

func cutDownload(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := s.Open(t)
	content := fullSnapshot(g)
	put(t, bucket, fullName(1).Key(), content)
	s.Proxy.CutDownloads(int64(len(content) / 2))
	catalog, err := format.List(t.Context(), bucket)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(format.Check(t.Context(), bucket, catalog.Files[0])).To(And(
		MatchError(HaveSuffix("the connection was cut off")), Not(MatchError(format.ErrDamaged)), Not(MatchError(io.ErrUnexpectedEOF))))

	s.Proxy.CutDownloads(20)
	g.Expect(bucket.List(t.Context(), "v2/")).Error().To(HaveOccurred())
}

func outage(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := s.Open(t)
	put(t, bucket, "v2/a", "x")
	s.Proxy.Refuse()
	g.Expect(failures(t, bucket)).To(HaveEach(MatchError(HaveSuffix("the connection was cut off"))))

	s.Proxy.Hang()
	g.Expect(failures(t, dial(t, s, connect.Dialer{Patience: 50 * time.Millisecond}))).To(HaveEach(MatchError(HaveSuffix("the store has stopped answering"))))
	hurried, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()

	g.Expect(s.Open(t).List(hurried, "")).Error().To(MatchError(context.DeadlineExceeded))

	s.Proxy.Heal()
	g.Expect(keys(t, bucket, "")).To(ConsistOf("v2/a"))
}

// notAStore is an endpoint that leads to a web server, or to a portal in between.
func notAStore(t *testing.T, g *WithT, s objectstore.Server) {
	bucket := s.Open(t)
	put(t, bucket, "v2/a", "x")

	for _, page := range []string{"", "{}", "<html><body>Welcome</body></html>"} {
		for _, status := range []int{http.StatusOK, http.StatusNotFound, http.StatusFound} {
			s.Proxy.Set(answering(status, page, "GET"))
			g.Expect(bucket.List(t.Context(), "v2/")).Error().To(HaveOccurred(), "%d %s", status, page)
		}

		s.Proxy.Set(answering(http.StatusNotFound, page, "GET"))
		g.Expect(read(t, bucket, "v2/a")).Error().NotTo(Or(Succeed(), MatchError(store.ErrNotFound)))
	}
}
