package sidecar_test

import (
	"archive/tar"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/stocketcd"
)

// The store and the volume in testdata were written by a released version, with one member. That member wrote key-01
// to key-20, each with as many bytes as its number. It was then recovered into a new cluster, which wrote five more
// keys. The volume is frozen for a second recovery.
const (
	released = "../../../testdata/v1/"

	releasedCluster  = member.ID(0xc1057e2)
	recoveredAt      = 1_000_000_100
	releasedRevision = recoveredAt + 5
)

func TestAReleasedStoreRestoresToAnyRevision(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	bucket := store.Dir(released + "store")

	catalog, err := format.List(t.Context(), bucket)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(catalog.Eras).To(HaveLen(2))

	for _, file := range catalog.Files {
		g.Expect(restore.Verify(t.Context(), bucket, file)).To(Succeed())
	}

	tests := map[string]struct {
		target member.Target
		keys   int
	}{
		"within the first deltas": {target: member.Target{Revision: 6}, keys: 5},
		"after a full snapshot":   {target: member.Target{Revision: 16}, keys: 15},
		"the latest":              {target: member.Target{}, keys: 25},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			database := filepath.Join(t.TempDir(), "db")
			g.Expect(restore.Replay(t.Context(), bucket, test.target, database, nil)).Error().NotTo(HaveOccurred())

			etcd := stocketcd.NewEtcd(t, defaultVersion)
			dataDir := filepath.Join(t.TempDir(), "data")
			founder := restore.Member{Name: "default", PeerURLs: []string{etcd.PeerURL}, ID: 1, Cluster: 1}
			g.Expect(restore.CreateDataDir(database, dataDir, founder, 0)).To(Succeed())

			stored := etcd.Start(dataDir).State(t.Context(), 0).KVs
			g.Expect(stored).To(HaveLen(test.keys))

			for i, entry := range stored {
				g.Expect(string(entry.Key)).To(Equal(fmt.Sprintf("key-%02d", i+1)))
				g.Expect(string(entry.Value)).To(Equal(strings.Repeat("v", i+1)))
			}
		})
	}
}

func TestAMemberResumesFromAReleasedVolumeAndStore(t *testing.T) {
	t.Parallel()
	g := agentpods.Patient(t)

	server := objectstore.Start(t, store.Local)
	storeDir := filepath.Join(server.Location.Container, server.Location.Prefix)
	g.Expect(os.CopyFS(storeDir, os.DirFS(released+"store"))).To(Succeed())

	pod := configureCluster(t, defaultVersion, server).Pod(0)
	g.Expect(unpack(released+"volume.tar.bz2", pod.Path("volume"))).To(Succeed())
	pod.Start()

	frozen := pod.Await(HaveField("Frozen", "second"), HaveField("Revision", int64(releasedRevision)))
	g.Expect(frozen.Running).To(BeFalse())
	g.Expect(frozen.ClusterID).To(Equal(releasedCluster))

	// The backup container is stopped, because it would delete the old data before the test has seen it.
	pod.Await(HaveField("Backup", Not(BeNil())))
	pod.StopBackup()

	setAside := pod.Path("volume/" + member.SetAsideDir("first"))
	pod.Order(member.Order{Verb: member.Thaw, Token: frozen.Token})
	pod.Await(HaveField("Serving()", true), HaveField("Chores.Saved.Round", "round-1"))
	g.Expect(pod.CountKeys()).To(Equal(25))
	g.Expect(setAside).To(BeADirectory())

	pod.StartBackup()
	pod.Await(backupIsCurrent())
	g.Eventually(setAside).ShouldNot(BeAnExistingFile())
	g.Expect(pod.Path("volume/" + member.SavedFile)).To(BeARegularFile())

	cluster := newBackedUpCluster(t, server, pod)
	cluster.putKey("after the upgrade", 1)
	cluster.expectRestorable()
	g.Expect(cluster.catalog().Eras).To(HaveLen(2), "the cluster continues in the era that it had")
}

// The operator records the tokens of the volumes that may found a cluster. With a new token, it would never be founded.
func TestAReleasedEmptyVolumeKeepsItsToken(t *testing.T) {
	t.Parallel()
	g := agentpods.Patient(t)

	pod := agentpods.NewCluster(t, defaultVersion).Pod(0)
	g.Expect(os.CopyFS(pod.Path("volume"), os.DirFS(released+"empty-volume"))).To(Succeed())
	ticket := strings.TrimSpace(string(pod.Read("volume/ticket")))
	pod.Start()

	g.Expect(pod.Await(HaveField("Volume", member.VolumeEmpty)).Token).To(Equal(ticket))
}

// unpack extracts a .tar.bz2 file. The released volume is an archive, because etcd's log is 64 MB of mostly zeros.
func unpack(archive, dir string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()

	entries := tar.NewReader(bzip2.NewReader(file))
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}

		if err != nil {
			return err
		}

		if err := unpackEntry(header, entries, filepath.Join(dir, header.Name)); err != nil {
			return err
		}
	}
}

func unpackEntry(header *tar.Header, content io.Reader, path string) error {
	if header.Typeflag == tar.TypeDir {
		return os.MkdirAll(path, 0o700)
	}

	file, err := os.Create(path)
	if err != nil {
		return err
	}

	_, copyErr := io.Copy(file, content)
	closeErr := file.Close()

	return errors.Join(copyErr, closeErr)
}
