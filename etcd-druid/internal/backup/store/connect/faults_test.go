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

func changingCredentials(t *testing.T, g *WithT, server objectstore.Server) {
	server.SetSecret(t, server.WrongSecret)
	bucket := server.Open(t)

	firstErrs := tryEachOperation(t, bucket)
	g.Expect(firstErrs).To(HaveEach(MatchError(MatchRegexp("access was refused|no access token was granted"))))

	// The messages are the same at the next attempt, and quote nothing from the Secret.
	for i, err := range tryEachOperation(t, bucket) {
		g.Expect(err).To(MatchError(firstErrs[i].Error()))

		for _, value := range server.WrongSecret {
			g.Expect(err.Error()).NotTo(ContainSubstring(string(value)))
		}
	}

	server.SetSecret(t, server.Secret)
	put(t, bucket, "v2/a", "x")

	// Without a usable Secret, no request is sent.
	requestsBefore := len(server.Proxy.Requests())

	server.SetSecret(t, map[string][]byte{"unrelated": []byte("x")})
	g.Expect(tryEachOperation(t, bucket)).To(HaveEach(MatchError(ContainSubstring("is missing or empty"))))

	server.SetSecret(t, nil)
	g.Expect(tryEachOperation(t, bucket)).To(HaveEach(MatchError(ContainSubstring("there are no credentials"))))

	g.Expect(os.RemoveAll(server.CredentialsDir)).To(Succeed())
	g.Expect(tryEachOperation(t, bucket)).To(HaveEach(MatchError(ContainSubstring("there are no credentials"))))

	g.Expect(server.Proxy.Requests()).To(HaveLen(requestsBefore), "nothing is tried with another identity")

	// The bucket works again when the Secret returns.
	g.Expect(os.Mkdir(server.CredentialsDir, 0o700)).To(Succeed())
	server.SetSecret(t, server.Secret)
	g.Expect(keys(t, bucket, "")).To(ConsistOf("v2/a"))
}

func cutUpload(t *testing.T, g *WithT, server objectstore.Server) {
	const halfMebibyte = 1 << 19

	bucket := server.Open(t)

	for _, size := range []int{1 << 20, twoParts} {
		server.Proxy.CutUploads(int64(size - halfMebibyte))

		err := bucket.Put(t.Context(), "v2/a", contentOf(randomBytes(size)))
		g.Expect(err).To(MatchError(HaveSuffix("the connection was cut off")))
		g.Expect(keys(t, bucket, "")).To(BeEmpty())

		g.Expect(read(t, bucket, "v2/a")).Error().To(MatchError(store.ErrNotFound))
	}

	// Only S3 keeps the parts of an upload until it is aborted.
	if server.Location.Provider == store.S3 {
		g.Expect(server.Proxy.Requests()).To(ContainElement(MatchRegexp(`^DELETE .*uploadId=`)))
	}

	server.Proxy.Heal()
	put(t, bucket, "v2/a", "whole")
	g.Expect(read(t, bucket, "v2/a")).To(Equal("whole"))
}

func alteredUpload(t *testing.T, g *WithT, server objectstore.Server) {
	server.Proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if objectstore.IsUpload(r) {
			content, _ := io.ReadAll(r.Body)
			altered := bytes.ReplaceAll(content, []byte("precious"), []byte("tampered"))
			r.Body = io.NopCloser(bytes.NewReader(altered))
		}

		next.ServeHTTP(w, r)
	})

	err := server.Open(t).Put(t.Context(), "v2/a", contentOf("precious"))

	g.Expect(err).To(HaveOccurred())
	g.Expect(keys(t, server.Open(t), "")).To(BeEmpty())
}

func cutDownload(t *testing.T, g *WithT, server objectstore.Server) {
	bucket := server.Open(t)
	content := fullSnapshot(g)
	put(t, bucket, fullSnapshotKey(1), content)

	server.Proxy.CutDownloads(int64(len(content) / 2))

	catalog, err := format.List(t.Context(), bucket)
	g.Expect(err).NotTo(HaveOccurred())

	err = format.Check(t.Context(), bucket, catalog.Files[0])
	g.Expect(err).To(MatchError(HaveSuffix("the connection was cut off")))
	g.Expect(err).NotTo(MatchError(format.ErrDamaged))
	g.Expect(err).NotTo(MatchError(io.ErrUnexpectedEOF))

	// A listing that is cut off fails too.
	server.Proxy.CutDownloads(20)

	g.Expect(bucket.List(t.Context(), "v2/")).Error().To(HaveOccurred())
}

func outage(t *testing.T, g *WithT, server objectstore.Server) {
	const shortTimeout = 50 * time.Millisecond

	bucket := server.Open(t)
	put(t, bucket, "v2/a", "x")

	server.Proxy.Refuse()
	g.Expect(tryEachOperation(t, bucket)).To(HaveEach(MatchError(HaveSuffix("the connection was cut off"))))

	server.Proxy.Hang()

	errs := tryEachOperation(t, openWith(t, server, connect.Dialer{StallTimeout: shortTimeout}))
	g.Expect(errs).To(HaveEach(MatchError(HaveSuffix("the store has stopped answering"))))

	// The caller's own deadline is reported as such.
	ctx, cancel := context.WithTimeout(t.Context(), shortTimeout)
	defer cancel()

	g.Expect(server.Open(t).List(ctx, "")).Error().To(MatchError(context.DeadlineExceeded))

	server.Proxy.Heal()
	g.Expect(keys(t, bucket, "")).To(ConsistOf("v2/a"))
}

// notAStore simulates an endpoint that leads to a web server or a login portal. Its responses must be taken
// neither for an empty listing nor for a missing object.
func notAStore(t *testing.T, g *WithT, server objectstore.Server) {
	bucket := server.Open(t)
	put(t, bucket, "v2/a", "x")

	for _, page := range []string{"", "{}", "<html><body>Welcome</body></html>"} {
		for _, status := range []int{http.StatusOK, http.StatusNotFound, http.StatusFound} {
			server.Proxy.Set(answering(status, page, "GET"))

			g.Expect(bucket.List(t.Context(), "v2/")).Error().To(HaveOccurred(), "%d %s", status, page)
		}

		server.Proxy.Set(answering(http.StatusNotFound, page, "GET"))

		content, err := read(t, bucket, "v2/a")
		g.Expect(content).To(BeEmpty())
		g.Expect(err).To(HaveOccurred())
		g.Expect(err).NotTo(MatchError(store.ErrNotFound))
	}
}
