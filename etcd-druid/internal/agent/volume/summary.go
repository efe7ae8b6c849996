package volume

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"

	bolt "go.etcd.io/bbolt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Summary holds the facts from a stopped member's data that decide whether, and how, etcd may start.
type Summary struct {
	// ClusterVersion is the version that the members last agreed on, such as 3.5.0. It is empty until they have.
	ClusterVersion string
	// PeerURLs is the member list in the database, which may be a moment behind the log.
	PeerURLs map[member.ID][]string
	// Damage describes a fault with which etcd would start but never serve. It is empty if there is none.
	Damage string
}

func (v Volume) writeSummary(answer io.Writer) error {
	var summary Summary
	var appliedIndex uint64

	err := v.viewDatabase(func(tx *bolt.Tx) error {
		summary.ClusterVersion = string(readValue(tx, "cluster", "clusterVersion"))
		appliedIndex = readAppliedIndex(tx)

		var err error
		summary.PeerURLs, err = readPeerURLs(tx)

		return err
	})
	if err != nil {
		return err
	}

	// If the member has peers, its database may be ahead of its log, and the leader sends it the missing entries.
	// Nobody can do that for a single member.
	if len(summary.PeerURLs) == 1 {
		lastIndex, err := v.lastLogIndex()
		if err == nil && lastIndex < appliedIndex {
			summary.Damage = fmt.Sprintf(
				"the write-ahead log has been cut short: it ends at entry %d, and the database is at %d",
				lastIndex, appliedIndex)
		}
	}

	return json.NewEncoder(answer).Encode(summary)
}

// readValue returns nil if the bucket or the key does not exist.
func readValue(tx *bolt.Tx, bucketName, key string) []byte {
	bucket := tx.Bucket([]byte(bucketName))
	if bucket == nil {
		return nil
	}

	return bucket.Get([]byte(key))
}

// readAppliedIndex returns the index of the last Raft entry that the database contains, or zero if it has none.
func readAppliedIndex(tx *bolt.Tx) uint64 {
	const uint64Size = 8

	value := readValue(tx, "meta", "consistent_index")
	if len(value) != uint64Size {
		return 0
	}

	return binary.BigEndian.Uint64(value)
}

func readPeerURLs(tx *bolt.Tx) (map[member.ID][]string, error) {
	peerURLs := map[member.ID][]string{}

	members := tx.Bucket([]byte("members"))
	if members == nil {
		return peerURLs, nil
	}

	err := members.ForEach(func(_, value []byte) error {
		var entry struct {
			ID       uint64   `json:"id"`
			PeerURLs []string `json:"peerURLs"`
		}
		if err := json.Unmarshal(value, &entry); err != nil {
			return err
		}

		peerURLs[member.ID(entry.ID)] = entry.PeerURLs

		return nil
	})

	return peerURLs, err
}
