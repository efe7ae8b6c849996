package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
)

// series is one store, and the runs that write to it.
type series struct {
	t   *testing.T
	dir string
}

func newSeries(t *testing.T) series { return series{t, t.TempDir()} }

// run returns the report that the operator would read.
func (s series) run(endpoints string, args ...string) string {
	report := filepath.Join(s.t.TempDir(), "report")
	_, err := byHand(s.t, snapshotCommand(), append([]string{"--endpoints", endpoints, "--store", s.dir, "--report", report, "--dial-timeout=2s"}, args...)...)
	text, readErr := os.ReadFile(report)
	NewWithT(s.t).Expect(strings.HasPrefix(string(text), "stored and verified"), readErr).To(Equal(err == nil), "%s", text)

	return string(text)
}

func (s series) revisions() (revisions []int64) {
	catalog, err := format.List(s.t.Context(), store.Dir(s.dir))
	NewWithT(s.t).Expect(err).NotTo(HaveOccurred())

	for _, file := range catalog.Files {
		revisions = append(revisions, file.Last)
	}

	return revisions
}

func (s series) restored(version string, args ...string) *stocketcd.Etcd {
	etcd := stocketcd.NewEtcd(s.t, version)
	dataDir := filepath.Join(s.t.TempDir(), "restored")
	output, err := byHand(s.t, restoreCommand(), append([]string{"--store", s.dir, "--data-dir", dataDir, "--initial-advertise-peer-urls", etcd.PeerURL}, args...)...)
	NewWithT(s.t).Expect(err).NotTo(HaveOccurred(), output)

	return etcd.Start(dataDir)
}

func endpointOf(etcd *stocketcd.Etcd) string {
	return strings.Replace(etcd.PeerURL, ":21380", ":21379", 1)
}

// unusedOf is a port of the etcd's own address that it does not listen on unless told to.
func unusedOf(etcd *stocketcd.Etcd) string {
	return strings.TrimPrefix(strings.Replace(etcd.PeerURL, ":21380", ":21381", 1), "http://")
}

func putKeys(t *testing.T, etcd *stocketcd.Etcd, prefix string, count int) {
	for i := range count {
		stocketcd.Call(t.Context(), t, etcd.Put, &pb.PutRequest{Key: fmt.Append(nil, prefix, i), Value: []byte(prefix)})
	}
}

var stored = HavePrefix("stored and verified")

func TestSnapshotsAreRetainedAndRestore(t *testing.T) {
	for _, version := range []string{"3.5", "3.6", "3.7"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			s := newSeries(t)
			etcd := stocketcd.NewEtcd(t, version).Found(t.TempDir())
			for _, count := range []int{0, 3, 3, 0} {
				putKeys(t, etcd, "key", count)
				g.Expect(s.run(unusedOf(etcd)+", "+endpointOf(etcd)+"/", "--max-backups=3")).To(stored)
			}

			g.Expect(s.revisions()).To(Equal([]int64{4, 7, 7}))
			g.Expect(entriesOf(filepath.Join(s.dir, "quartet/scheduled"))).To(HaveLen(3))
			g.Expect(s.restored(version).State(t.Context(), 0).Lines()).To(And(HaveLen(3), Equal(etcd.State(t.Context(), 0).Lines())))
		})
	}
}

func TestSnapshotsGoOnAfterARestoreAndStopAfterAWipe(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	s := newSeries(t)
	etcd := stocketcd.NewEtcd(t, "3.6").Found(t.TempDir())
	for _, prefix := range []string{"early", "late"} {
		putKeys(t, etcd, prefix, 2)
		g.Expect(s.run(endpointOf(etcd))).To(stored)
	}

	g.Expect(s.run(endpointOf(etcd), "--owner=another/one")).To(HavePrefix(
		"ForeignStore: the store holds the snapshots of another owner"))

	// The same address gives the same cluster ID.
	etcd.Stop()
	etcd.Found(t.TempDir())
	g.Expect(s.run(endpointOf(etcd), "--max-backups=1")).To(HavePrefix("ForeignStore: the cluster is behind"))
	putKeys(t, etcd, "other", 9)
	g.Expect(s.run(endpointOf(etcd), "--max-backups=1")).To(HavePrefix("ForeignStore: the cluster's history is not"))
	g.Expect(s.run(endpointOf(stocketcd.NewEtcd(t, "3.6").Found(t.TempDir())))).To(HavePrefix(
		"ForeignStore: the store holds the snapshots of cluster"))
	g.Expect(s.revisions()).To(Equal([]int64{3, 5}))

	heir := s.restored("3.6", "--to-revision=3", "--bump-revision=100")
	for range 2 {
		putKeys(t, heir, "after", 1)
		g.Expect(s.run(endpointOf(heir), "--max-backups=1")).To(stored)
	}

	g.Expect(s.revisions()).To(HaveExactElements(int64(5), BeNumerically(">", 100)), "what the restore undid stays")
	g.Expect(s.restored("3.6").State(t.Context(), 0).Lines()).To(Equal(heir.State(t.Context(), 0).Lines()))
}

func TestSnapshotsLeaveOtherBackupsAlone(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	s := newSeries(t)
	etcd := stocketcd.NewEtcd(t, "3.6").Found(t.TempDir())
	oneChain(t, s.dir)
	g.Expect(s.run(endpointOf(etcd), "--max-backups=1")).To(HavePrefix(
		"ForeignStore: the store holds another writer's backup"))
	g.Expect(entriesOf(s.dir)).To(Equal([]string{"v2"}))

	s = newSeries(t)
	g.Expect(format.WriteEra(t.Context(), store.Dir(s.dir), format.Era{Number: 1, Cluster: 7, Etcd: "team/db"})).To(Succeed())
	g.Expect(s.run(endpointOf(etcd))).To(HavePrefix(
		"ForeignStore: the store holds the continuous backup of Etcd team/db"))
	g.Expect(s.revisions()).To(BeEmpty())
}

func TestSnapshotsPreferAQuorum(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	s := newSeries(t)
	lone := stocketcd.NewEtcd(t, "3.6").Found(t.TempDir())
	putKeys(t, lone, "key", 2)
	g.Expect(s.run(endpointOf(lone))).To(stored)
	heir := s.restored("3.6")

	// A second voter that never starts takes the quorum away.
	stocketcd.Call(t.Context(), t, lone.MemberAdd, &pb.MemberAddRequest{PeerURLs: []string{"http://" + unusedOf(lone)}})
	g.Expect(s.run(endpointOf(lone), "--max-backups=1")).To(And(stored, ContainSubstring("no member had a quorum")))
	g.Expect(s.revisions()).To(HaveLen(2))
	putKeys(t, heir, "key", 1)
	g.Expect(s.run(endpointOf(lone) + "," + endpointOf(heir))).To(ContainSubstring("from " + endpointOf(heir)))
}

func TestSnapshotsOverTLSNameWhatIsWrong(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	s := newSeries(t)
	etcd := stocketcd.NewEtcd(t, "3.6")

	secret := func(ca []byte, pair certs.Pair) string {
		dir := t.TempDir()
		for key, content := range map[string][]byte{"ca.crt": ca, "tls.crt": pair.Cert, "tls.key": pair.Key} {
			g.Expect(os.WriteFile(filepath.Join(dir, key), content, 0o600)).To(Succeed())
		}

		return dir
	}

	ca := certs.NewAuthority(t)
	other := certs.NewAuthority(t)
	address := unusedOf(etcd)
	host, _, _ := strings.Cut(address, ":")
	server := secret(ca.Cert, ca.Issue(t, "server", host))
	client := ca.Issue(t, "client")
	etcd.Found(t.TempDir(), "--listen-client-urls", endpointOf(etcd)+",https://"+address, "--client-cert-auth",
		"--trusted-ca-file", server+"/ca.crt", "--cert-file", server+"/tls.crt", "--key-file", server+"/tls.key")
	putKeys(t, etcd, "key", 2)
	good := secret(append([]byte("\ufeff"), ca.Cert...), client)
	g.Expect(s.run(address, "--tls-dir", good)).To(stored)
	g.Expect(s.restored("3.6").State(t.Context(), 0).Lines()).To(Equal(etcd.State(t.Context(), 0).Lines()))

	for dir, report := range map[string]string{
		secret(other.Cert, client):                                     `^CertificateMismatch: .*unknown authority`,
		secret(ca.Cert, other.Issue(t, "client")):                      `^CertificateMismatch: .*refuses the client certificate`,
		secret(ca.Cert, certs.Pair{Cert: client.Cert, Key: other.Key}): `^CertificateMismatch: .*its own unencrypted key`,
		secret(ca.Cert, certs.Pair{}):                                  `^SecretKeyMissing: .*asks for a client certificate`,
		secret(nil, client):                                            `^SecretKeyMissing: .*ca.crt is missing`,
	} {
		g.Expect(s.run(address, "--tls-dir", dir)).To(MatchRegexp(report))
	}

	g.Expect(s.run(address)).To(MatchRegexp(`^CertificateMismatch: .*speaks TLS`))
	g.Expect(s.run(host+":21379", "--tls-dir", good)).To(MatchRegexp(`^EndpointUnreachable: .*does not answer`))
	etcd.Stop()
	g.Expect(s.run(address, "--tls-dir", good)).To(MatchRegexp(`^EndpointUnreachable: https://%s: .*refused`, address))
	g.Expect(s.revisions()).To(HaveLen(1))
}

func TestSnapshotsUnderAuthenticationNeedRoot(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	ctx := t.Context()
	etcd := stocketcd.NewEtcd(t, "3.6").Found(t.TempDir(), "--bcrypt-cost=4")
	stocketcd.Call(ctx, t, etcd.UserAdd, &pb.AuthUserAddRequest{Name: "root", Password: "root"})
	stocketcd.Call(ctx, t, etcd.UserGrantRole, &pb.AuthUserGrantRoleRequest{User: "root", Role: "root"})
	stocketcd.Call(ctx, t, etcd.AuthEnable, &pb.AuthEnableRequest{})
	g.Expect(newSeries(t).run(endpointOf(etcd))).To(HavePrefix("NotAuthorized"))
}

// COS speaks S3, and its Secret is the one that an EtcdBackup makes of spec.cos.
func TestSnapshotsReachABucket(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	server := objectstore.Start(t, store.S3)
	etcd := stocketcd.NewEtcd(t, "3.6").Found(t.TempDir())

	server.SetSecret(t, map[string][]byte{
		"secretId":  server.Secret["accessKeyID"],
		"secretKey": server.Secret["secretAccessKey"],
	})

	server.Location.Provider = store.COS
	server.Location.Region = "ap-beijing"
	server.Location.PathStyle = true
	s := series{t, server.Location.String()}
	for _, deleted := range []string{"0", "1"} {
		putKeys(t, etcd, "key", 2)
		g.Expect(s.run(endpointOf(etcd), "--credentials", server.CredentialsDir, "--owner=team/nightly", "--max-backups=1")).To(HaveSuffix("deleted: " + deleted))
	}

	g.Expect(s.restored("3.6", "--credentials", server.CredentialsDir).State(t.Context(), 0).Lines()).To(Equal(etcd.State(t.Context(), 0).Lines()))
}
