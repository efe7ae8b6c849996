package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/certs"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
)

const successPrefix = "stored and verified"

func reportSuccess() OmegaMatcher {
	return HavePrefix(successPrefix)
}

// snapshotSeries is one store that the command snapshot writes to.
type snapshotSeries struct {
	t *testing.T
	// store is a directory or a URL.
	store string
}

func newSnapshotSeries(t *testing.T) snapshotSeries {
	return snapshotSeries{t: t, store: t.TempDir()}
}

// takeSnapshot runs the command, and returns the report that the operator would read.
func (s snapshotSeries) takeSnapshot(endpoints string, extraFlags ...string) string {
	g := NewWithT(s.t)
	reportFile := filepath.Join(s.t.TempDir(), "report")
	flags := []string{"--endpoints", endpoints, "--store", s.store, "--report", reportFile, "--dial-timeout=2s"}

	_, commandErr := execute(s.t, snapshotCommand(), slices.Concat(flags, extraFlags)...)

	content, err := os.ReadFile(reportFile)
	g.Expect(err).NotTo(HaveOccurred())

	// The report must agree with the exit status.
	report := string(content)
	g.Expect(strings.HasPrefix(report, successPrefix)).To(Equal(commandErr == nil), "%s", report)

	return report
}

// revisions returns the revision of each snapshot in a local store.
func (s snapshotSeries) revisions() []int64 {
	catalog, err := format.List(s.t.Context(), store.Dir(s.store))
	NewWithT(s.t).Expect(err).NotTo(HaveOccurred())

	var revisions []int64
	for _, file := range catalog.Files {
		revisions = append(revisions, file.Last)
	}

	return revisions
}

// startRestored restores the store, and starts this version of etcd on the result.
func (s snapshotSeries) startRestored(version string, extraFlags ...string) *stocketcd.Etcd {
	etcd := stocketcd.NewEtcd(s.t, version)
	dataDir := filepath.Join(s.t.TempDir(), "restored")
	flags := []string{"--store", s.store, "--data-dir", dataDir, "--initial-advertise-peer-urls", etcd.PeerURL}

	output, err := execute(s.t, restoreCommand(), slices.Concat(flags, extraFlags)...)
	NewWithT(s.t).Expect(err).NotTo(HaveOccurred(), output)

	return etcd.Start(dataDir)
}

func foundEtcd(t *testing.T, flags ...string) *stocketcd.Etcd {
	return stocketcd.NewEtcd(t, "3.6").StartNewCluster(t.TempDir(), flags...)
}

func clientURL(etcd *stocketcd.Etcd) string {
	return strings.Replace(etcd.PeerURL, ":21380", ":21379", 1)
}

// unusedAddress returns a host and port on etcd's own IP address, where it listens only if a flag says so.
func unusedAddress(etcd *stocketcd.Etcd) string {
	url := strings.Replace(etcd.PeerURL, ":21380", ":21381", 1)

	return strings.TrimPrefix(url, "http://")
}

func putKeys(t *testing.T, etcd *stocketcd.Etcd, prefix string, count int) {
	for i := range count {
		put := &etcdserverpb.PutRequest{Key: fmt.Append(nil, prefix, i), Value: []byte(prefix)}
		stocketcd.Call(t.Context(), t, etcd.Put, put)
	}
}

// keysOf returns one line for each key that etcd has now.
func keysOf(t *testing.T, etcd *stocketcd.Etcd) []string {
	return etcd.State(t.Context(), 0).Lines()
}

func TestSnapshotsAreRetainedAndRestore(t *testing.T) {
	for _, version := range []string{"3.5", "3.6", "3.7"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			series := newSnapshotSeries(t)
			etcd := stocketcd.NewEtcd(t, version).StartNewCluster(t.TempDir())

			// The first endpoint is down, and the second is written carelessly.
			endpoints := unusedAddress(etcd) + ", " + clientURL(etcd) + "/"

			for _, writes := range []int{0, 3, 3, 0} {
				putKeys(t, etcd, "key", writes)
				g.Expect(series.takeSnapshot(endpoints, "--max-backups=3")).To(reportSuccess())
			}

			g.Expect(series.revisions()).To(Equal([]int64{4, 7, 7}))
			g.Expect(namesIn(filepath.Join(series.store, "quartet/scheduled"))).To(HaveLen(3))

			restoredKeys := keysOf(t, series.startRestored(version))
			g.Expect(restoredKeys).To(HaveLen(3))
			g.Expect(restoredKeys).To(Equal(keysOf(t, etcd)))
		})
	}
}

func TestSnapshotsGoOnAfterARestoreAndStopAfterAWipe(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	series := newSnapshotSeries(t)
	etcd := foundEtcd(t)

	for _, prefix := range []string{"early", "late"} {
		putKeys(t, etcd, prefix, 2)
		g.Expect(series.takeSnapshot(clientURL(etcd))).To(reportSuccess())
	}

	report := series.takeSnapshot(clientURL(etcd), "--owner=another/one")
	g.Expect(report).To(HavePrefix("ForeignStore: the store holds the snapshots of another owner"))

	// A wiped cluster at the same address gets the same cluster ID, and must be refused all the same.
	etcd.Stop()
	etcd.StartNewCluster(t.TempDir())
	report = series.takeSnapshot(clientURL(etcd), "--max-backups=1")
	g.Expect(report).To(HavePrefix("ForeignStore: the cluster is behind"))

	putKeys(t, etcd, "other", 9)
	report = series.takeSnapshot(clientURL(etcd), "--max-backups=1")
	g.Expect(report).To(HavePrefix("ForeignStore: the cluster's history is not"))

	otherCluster := foundEtcd(t)
	report = series.takeSnapshot(clientURL(otherCluster))
	g.Expect(report).To(HavePrefix("ForeignStore: the store holds the snapshots of cluster"))
	g.Expect(series.revisions()).To(Equal([]int64{3, 5}))

	// A cluster that was restored from the store continues the series.
	restored := series.startRestored("3.6", "--to-revision=3", "--bump-revision=100")
	for range 2 {
		putKeys(t, restored, "after", 1)
		g.Expect(series.takeSnapshot(clientURL(restored), "--max-backups=1")).To(reportSuccess())
	}

	g.Expect(series.revisions()).To(HaveExactElements(int64(5), BeNumerically(">", 100)),
		"the snapshot that the restore undid stays")

	restoredAgain := series.startRestored("3.6")
	g.Expect(keysOf(t, restoredAgain)).To(Equal(keysOf(t, restored)))
}

func TestSnapshotsLeaveOtherBackupsAlone(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	etcd := foundEtcd(t)

	withOtherFiles := newSnapshotSeries(t)
	storeWithOneChain(t, withOtherFiles.store)

	report := withOtherFiles.takeSnapshot(clientURL(etcd), "--max-backups=1")
	g.Expect(report).To(HavePrefix("ForeignStore: the store holds another writer's backup"))
	g.Expect(namesIn(withOtherFiles.store)).To(Equal([]string{"v2"}))

	withOtherEra := newSnapshotSeries(t)
	era := format.Era{Number: 1, Cluster: 7, Etcd: "team/db"}
	g.Expect(format.WriteEra(t.Context(), store.Dir(withOtherEra.store), era)).To(Succeed())

	report = withOtherEra.takeSnapshot(clientURL(etcd))
	g.Expect(report).To(HavePrefix("ForeignStore: the store holds the continuous backup of Etcd team/db"))
	g.Expect(withOtherEra.revisions()).To(BeEmpty())
}

func TestSnapshotsPreferAQuorum(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	series := newSnapshotSeries(t)

	original := foundEtcd(t)
	putKeys(t, original, "key", 2)
	g.Expect(series.takeSnapshot(clientURL(original))).To(reportSuccess())
	restored := series.startRestored("3.6")

	// A second voter that never starts takes the quorum away.
	addVoter := &etcdserverpb.MemberAddRequest{PeerURLs: []string{"http://" + unusedAddress(original)}}
	stocketcd.Call(t.Context(), t, original.MemberAdd, addVoter)

	report := series.takeSnapshot(clientURL(original), "--max-backups=1")
	g.Expect(report).To(reportSuccess())
	g.Expect(report).To(ContainSubstring("no member had a quorum"))
	g.Expect(series.revisions()).To(HaveLen(2))

	putKeys(t, restored, "key", 1)
	report = series.takeSnapshot(clientURL(original) + "," + clientURL(restored))
	g.Expect(report).To(ContainSubstring("from " + clientURL(restored)))
}

// writeTLSDir returns a directory with the files of a TLS Secret.
func writeTLSDir(t *testing.T, ca []byte, pair certs.Pair) string {
	dir := t.TempDir()

	files := map[string][]byte{"ca.crt": ca, "tls.crt": pair.Cert, "tls.key": pair.Key}
	for name, content := range files {
		NewWithT(t).Expect(os.WriteFile(filepath.Join(dir, name), content, 0o600)).To(Succeed())
	}

	return dir
}

func TestSnapshotsOverTLSNameWhatIsWrong(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	series := newSnapshotSeries(t)

	etcd := stocketcd.NewEtcd(t, "3.6")
	tlsAddress := unusedAddress(etcd)
	host, _, _ := strings.Cut(tlsAddress, ":")

	ca := certs.NewAuthority(t)
	otherCA := certs.NewAuthority(t)
	serverDir := writeTLSDir(t, ca.Cert, ca.Issue(t, "server", host))
	client := ca.Issue(t, "client")

	etcd.StartNewCluster(t.TempDir(),
		"--listen-client-urls", clientURL(etcd)+",https://"+tlsAddress,
		"--client-cert-auth",
		"--trusted-ca-file", serverDir+"/ca.crt",
		"--cert-file", serverDir+"/tls.crt",
		"--key-file", serverDir+"/tls.key")
	putKeys(t, etcd, "key", 2)

	// A byte order mark before the CA does no harm.
	goodDir := writeTLSDir(t, append([]byte("\ufeff"), ca.Cert...), client)
	g.Expect(series.takeSnapshot(tlsAddress, "--tls-dir", goodDir)).To(reportSuccess())
	restored := series.startRestored("3.6")
	g.Expect(keysOf(t, restored)).To(Equal(keysOf(t, etcd)))

	badSecrets := []struct {
		ca         []byte
		client     certs.Pair
		wantReport string
	}{
		{
			ca:         otherCA.Cert,
			client:     client,
			wantReport: `^CertificateMismatch: .*unknown authority`,
		},
		{
			ca:         ca.Cert,
			client:     otherCA.Issue(t, "client"),
			wantReport: `^CertificateMismatch: .*refuses the client certificate`,
		},
		{
			ca:         ca.Cert,
			client:     certs.Pair{Cert: client.Cert, Key: otherCA.Key},
			wantReport: `^CertificateMismatch: .*its own unencrypted key`,
		},
		{
			ca:         ca.Cert,
			wantReport: `^SecretKeyMissing: .*asks for a client certificate`,
		},
		{
			client:     client,
			wantReport: `^SecretKeyMissing: .*ca.crt is missing`,
		},
	}

	for _, test := range badSecrets {
		dir := writeTLSDir(t, test.ca, test.client)
		g.Expect(series.takeSnapshot(tlsAddress, "--tls-dir", dir)).To(MatchRegexp(test.wantReport))
	}

	withoutTLS := series.takeSnapshot(tlsAddress)
	g.Expect(withoutTLS).To(MatchRegexp(`^CertificateMismatch: .*speaks TLS`))

	toPlainPort := series.takeSnapshot(host+":21379", "--tls-dir", goodDir)
	g.Expect(toPlainPort).To(MatchRegexp(`^EndpointUnreachable: .*does not answer`))

	etcd.Stop()
	toStoppedEtcd := series.takeSnapshot(tlsAddress, "--tls-dir", goodDir)
	g.Expect(toStoppedEtcd).To(MatchRegexp(`^EndpointUnreachable: https://%s: .*refused`, tlsAddress))

	g.Expect(series.revisions()).To(HaveLen(1))
}

func TestSnapshotsUnderAuthenticationNeedRoot(t *testing.T) {
	t.Parallel()
	ctx := t.Context()

	etcd := foundEtcd(t, "--bcrypt-cost=4")
	stocketcd.Call(ctx, t, etcd.UserAdd, &etcdserverpb.AuthUserAddRequest{Name: "root", Password: "root"})
	stocketcd.Call(ctx, t, etcd.UserGrantRole, &etcdserverpb.AuthUserGrantRoleRequest{User: "root", Role: "root"})
	stocketcd.Call(ctx, t, etcd.AuthEnable, &etcdserverpb.AuthEnableRequest{})

	report := newSnapshotSeries(t).takeSnapshot(clientURL(etcd))

	NewWithT(t).Expect(report).To(HavePrefix("NotAuthorized"))
}

// COS uses the S3 protocol, so a local S3 server stands in for it. The Secret has the keys that an EtcdBackup makes
// from spec.cos.
func TestSnapshotsReachABucket(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	server := objectstore.Start(t, store.S3)
	etcd := foundEtcd(t)

	server.SetSecret(t, map[string][]byte{
		"secretId":  server.Secret["accessKeyID"],
		"secretKey": server.Secret["secretAccessKey"],
	})

	server.Location.Provider = store.COS
	server.Location.Region = "ap-beijing"
	server.Location.PathStyle = true
	series := snapshotSeries{t: t, store: server.Location.String()}

	for _, wantDeleted := range []string{"0", "1"} {
		putKeys(t, etcd, "key", 2)

		report := series.takeSnapshot(clientURL(etcd),
			"--credentials", server.CredentialsDir, "--owner=team/nightly", "--max-backups=1")
		g.Expect(report).To(HaveSuffix("deleted: " + wantDeleted))
	}

	restored := series.startRestored("3.6", "--credentials", server.CredentialsDir)
	g.Expect(keysOf(t, restored)).To(Equal(keysOf(t, etcd)))
}
