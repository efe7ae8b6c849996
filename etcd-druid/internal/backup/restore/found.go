package restore

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Member is the only member of a new cluster.
type Member struct {
	Name        string
	PeerURLs    []string
	ID, Cluster member.ID
}

// Found turns a database into the data directory of a new cluster of one member. If revision is above
// zero, the head moves there and is marked compacted.
//
// dataDir must not exist. It is synced, for the caller to rename into place. The database is changed in
// place and linked into dataDir, so Found can be repeated on it until an etcd has run there.
func Found(database, dataDir string, m Member, revision int64) error {
	if m.Name == "" || len(m.PeerURLs) == 0 || m.ID == 0 || m.Cluster == 0 {
		return errors.New("a founding member needs a name, a peer URL, an ID and a cluster ID")
	}

	if err := os.Mkdir(dataDir, dirMode); err != nil {
		return err
	}

	if err := found(database, dataDir, m, revision); err != nil {
		return errors.Join(fmt.Errorf("founding a cluster on %s: %w", database, err), os.RemoveAll(dataDir))
	}

	return nil
}

func found(database, dataDir string, m Member, revision int64) error {
	if err := checkPages(database, false); err != nil {
		return err
	}

	var version string
	err := withDatabase(database, bolt.Options{}, func(db *bolt.DB) error {
		return db.Update(func(tx *bolt.Tx) (err error) {
			_, err = head(tx)
			if err == nil && revision > 0 {
				err = bump(tx, revision)
			}

			if err == nil {
				version, err = replaceCluster(tx, m)
			}

			return err
		})
	})
	if err != nil {
		return err
	}

	snapDir := filepath.Join(dataDir, "member", "snap")
	walDir := filepath.Join(dataDir, "member", "wal")

	if err := os.MkdirAll(snapDir, dirMode); err != nil {
		return err
	}

	if err := errors.Join(link(database, filepath.Join(snapDir, "db")), writeSnap(snapDir, m, version), writeLog(walDir, m)); err != nil {
		return err
	}

	return errors.Join(syncDir(snapDir), syncDir(filepath.Dir(snapDir)), syncDir(dataDir), syncDir(filepath.Dir(dataDir)))
}

// replaceCluster forgets the cluster that the data came from, all but its version. That says which etcd
// may read the data, and is returned.
func replaceCluster(tx *bolt.Tx, m Member) (version string, err error) {
	for _, name := range [][]byte{membersBucket, removedBucket, alarmBucket} {
		if err := tx.DeleteBucket(name); err != nil && !errors.Is(err, bolterrors.ErrBucketNotFound) {
			return "", err
		}

		if _, err := tx.CreateBucket(name); err != nil {
			return "", err
		}
	}

	cluster, err := tx.CreateBucketIfNotExists(clusterBucket)
	if err != nil {
		return "", err
	}

	meta := tx.Bucket(metaBucket)
	voters, err := json.Marshal(m.voters())

	return string(cluster.Get([]byte("clusterVersion"))), errors.Join(
		err,
		cluster.Delete([]byte("downgrade")),
		tx.Bucket(membersBucket).Put([]byte(m.ID.String()), m.record()),
		meta.Put([]byte("consistent_index"), binary.BigEndian.AppendUint64(nil, foundingIndex)),
		meta.Put([]byte("term"), binary.BigEndian.AppendUint64(nil, foundingTerm)),
		meta.Put([]byte("confState"), voters),
	)
}

func link(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}

	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()

	return durable.Write(to, file, fileMode)
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}

	return errors.Join(dir.Sync(), dir.Close())
}
