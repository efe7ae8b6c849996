package volume

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/client/pkg/v3/fileutil"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.etcd.io/etcd/server/v3/storage/wal/walpb"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Summary describes a stopped member's data.
type Summary struct {
	// ClusterVersion is what the members last agreed on, such as 3.5.0, or nothing if they have not yet.
	ClusterVersion string
	// PeerURLs are the database's member list, which may trail the log by a moment.
	PeerURLs map[member.ID][]string
	// Damage is what etcd would start on, and then serve nothing.
	Damage string
}

func (v Volume) writeSummary(answer io.Writer) error {
	summary := Summary{PeerURLs: map[member.ID][]string{}}

	var applied uint64
	err := v.viewDatabase(func(tx *bolt.Tx) error {
		summary.ClusterVersion = string(lookUp(tx, "cluster", "clusterVersion"))

		if index := lookUp(tx, "meta", "consistent_index"); len(index) == 8 {
			applied = binary.BigEndian.Uint64(index)
		}

		return readMembers(tx, summary.PeerURLs)
	})
	if err != nil {
		return err
	}

	// With peers, the database may rightly be ahead of the log, and the leader fills that in.
	if len(summary.PeerURLs) == 1 {
		if last, err := v.lastLogIndex(); err == nil && last < applied {
			summary.Damage = fmt.Sprintf(
				"the write-ahead log has been cut short: it ends at entry %d, and the database is at %d",
				last, applied)
		}
	}

	return json.NewEncoder(answer).Encode(summary)
}

func lookUp(tx *bolt.Tx, bucket, key string) []byte {
	found := tx.Bucket([]byte(bucket))
	if found == nil {
		return nil
	}

	return found.Get([]byte(key))
}

func readMembers(tx *bolt.Tx, urls map[member.ID][]string) error {
	members := tx.Bucket([]byte("members"))
	if members == nil {
		return nil
	}

	return members.ForEach(func(_, text []byte) error {
		var entry struct {
			ID       uint64   `json:"id"`
			PeerURLs []string `json:"peerURLs"`
		}
		if err := json.Unmarshal(text, &entry); err != nil {
			return err
		}

		urls[member.ID(entry.ID)] = entry.PeerURLs

		return nil
	})
}

// lastLogIndex reads the log's records one at a time, as far as they are whole.
func (v Volume) lastLogIndex() (uint64, error) {
	segments, err := v.segments()
	if err != nil {
		return 0, err
	}

	// The last segment may have only just been begun.
	var readers []fileutil.FileReader
	for _, segment := range segments[max(0, len(segments)-2):] {
		file, err := os.Open(filepath.Join(v.walDir(), segment.Name()))
		if err != nil {
			return 0, err
		}
		defer file.Close()

		readers = append(readers, fileutil.NewFileReader(file))
	}

	var last uint64
	decoder := wal.NewDecoder(readers...)

	for {
		record := &walpb.Record{}
		err := decoder.Decode(record)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return last, nil
		}

		if err != nil {
			return 0, err
		}

		switch record.GetType() {
		case wal.CrcType:
			decoder.UpdateCRC(record.GetCrc())
		case wal.EntryType:
			last = max(last, wal.MustUnmarshalEntry(record.GetData()).GetIndex())
		case wal.SnapshotType:
			var mark walpb.Snapshot
			if err := proto.Unmarshal(record.GetData(), &mark); err != nil {
				return 0, err
			}

			last = max(last, mark.GetIndex())
		}
	}
}
