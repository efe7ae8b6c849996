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
	Name     string
	PeerURLs []string
	ID       member.ID
	Cluster  member.ID
}

// CreateDataDir turns a database into the data directory of a new cluster of one member. If revision is above zero, the
// database's revision is raised to it and marked as compacted.
//
// dataDir must not exist. It is synced, so the caller can rename it into place. The database is changed in place
// and linked into dataDir. The call can be repeated on the same database until an etcd has run on it.
func CreateDataDir(database, dataDir string, founder Member, revision int64) error {
	hasAddress := founder.Name != "" && len(founder.PeerURLs) > 0
	hasIDs := founder.ID != 0 && founder.Cluster != 0

	if !hasAddress || !hasIDs {
		return errors.New("a founding member needs a name, a peer URL, an ID and a cluster ID")
	}

	if err := os.Mkdir(dataDir, dirMode); err != nil {
		return err
	}

	if err := fillDataDir(database, dataDir, founder, revision); err != nil {
		removeErr := os.RemoveAll(dataDir)
		return errors.Join(fmt.Errorf("founding a cluster on %s: %w", database, err), removeErr)
	}

	return nil
}

func fillDataDir(database, dataDir string, founder Member, revision int64) error {
	clusterVersion, err := prepareDatabase(database, founder, revision)
	if err != nil {
		return err
	}

	memberDir := filepath.Join(dataDir, "member")
	snapDir := filepath.Join(memberDir, "snap")
	walDir := filepath.Join(memberDir, "wal")

	if err := os.MkdirAll(snapDir, dirMode); err != nil {
		return err
	}

	if err := linkOrCopy(database, filepath.Join(snapDir, "db")); err != nil {
		return err
	}

	if err := writeRaftSnapshot(snapDir, founder, clusterVersion); err != nil {
		return err
	}

	if err := writeWAL(walDir, founder); err != nil {
		return err
	}

	for _, dir := range []string{snapDir, memberDir, dataDir, filepath.Dir(dataDir)} {
		if err := syncDir(dir); err != nil {
			return err
		}
	}

	return nil
}

// prepareDatabase bumps the revision and replaces the cluster, in one transaction. It returns the version of the
// old cluster. The new cluster keeps that version, because it determines which etcd may read the data.
func prepareDatabase(database string, founder Member, revision int64) (string, error) {
	if err := checkPages(database, checkUnlessFreelistIsStored); err != nil {
		return "", err
	}

	var clusterVersion string

	update := func(tx *bolt.Tx) error {
		// This fails if the database is not etcd's.
		if _, err := headRevision(tx); err != nil {
			return err
		}

		if revision > 0 {
			if err := bumpRevision(tx, revision); err != nil {
				return err
			}
		}

		if err := forgetOldCluster(tx); err != nil {
			return err
		}

		clusterVersion = string(tx.Bucket(clusterBucket).Get(clusterVersionKey))

		return recordFounder(tx, founder)
	}

	err := withDatabase(database, bolt.Options{}, func(db *bolt.DB) error {
		return db.Update(update)
	})
	if err != nil {
		return "", err
	}

	return clusterVersion, nil
}

// forgetOldCluster removes the members, the alarms and any downgrade of the cluster that the data came from.
// Afterwards their buckets all exist.
func forgetOldCluster(tx *bolt.Tx) error {
	for _, name := range [][]byte{membersBucket, removedMembersBucket, alarmBucket} {
		if err := tx.DeleteBucket(name); err != nil && !errors.Is(err, bolterrors.ErrBucketNotFound) {
			return err
		}

		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}

	cluster, err := tx.CreateBucketIfNotExists(clusterBucket)
	if err != nil {
		return err
	}

	return cluster.Delete(downgradeKey)
}

// recordFounder makes the founder the only member, and sets the Raft position to that of the new log.
func recordFounder(tx *bolt.Tx, founder Member) error {
	members := tx.Bucket(membersBucket)
	if err := members.Put([]byte(founder.ID.String()), founder.record()); err != nil {
		return err
	}

	meta := tx.Bucket(metaBucket)
	if err := meta.Put(consistentIndexKey, binary.BigEndian.AppendUint64(nil, initialIndex)); err != nil {
		return err
	}

	if err := meta.Put(termKey, binary.BigEndian.AppendUint64(nil, initialTerm)); err != nil {
		return err
	}

	confState, err := json.Marshal(founder.confState())
	if err != nil {
		return err
	}

	return meta.Put(confStateKey, confState)
}

// linkOrCopy makes a hard link. Where that fails, as it does across file systems, it copies the file.
func linkOrCopy(from, to string) error {
	if err := os.Link(from, to); err == nil {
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

	if err := dir.Sync(); err != nil {
		_ = dir.Close()
		return err
	}

	return dir.Close()
}
