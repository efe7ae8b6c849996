package volume

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/client/pkg/v3/fileutil"
	"go.etcd.io/etcd/server/v3/storage/wal"
	"go.etcd.io/etcd/server/v3/storage/wal/walpb"
	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Identity says whose data a volume holds.
type Identity struct {
	ID        member.ID
	ClusterID member.ID
}

// segments lists the files of the write-ahead log, oldest first.
func (v Volume) segments() ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(v.walDir())
	if err != nil {
		return nil, unlessAbsent(err)
	}

	var segments []fs.FileInfo
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".wal" {
			continue
		}

		// A running etcd purges old segments.
		if info, err := entry.Info(); err == nil {
			segments = append(segments, info)
		} else if unlessAbsent(err) != nil {
			return nil, err
		}
	}

	return segments, nil
}

// identity takes the first segment that will tell, since each begins with the same metadata.
func (v Volume) identity(segments []fs.FileInfo) (Identity, error) {
	for _, segment := range slices.Backward(segments) {
		records, err := v.head(segment, 2)
		if isSystemError(unlessAbsent(err)) {
			return Identity{}, err
		}

		var metadata etcdserverpb.Metadata
		if err == nil && records[1].GetType() == wal.MetadataType && proto.Unmarshal(records[1].GetData(), &metadata) == nil {
			return Identity{ID: member.ID(metadata.GetNodeID()), ClusterID: member.ID(metadata.GetClusterID())}, nil
		}
	}

	return Identity{}, nil
}

// logIsBlank reports whether the log holds only what etcd creates it with: a checksum, the
// metadata and a snapshot marker at index zero.
func (v Volume) logIsBlank(segments []fs.FileInfo) bool {
	const preamble = 3
	records, err := v.head(segments[0], preamble+1)

	return len(segments) == 1 && len(records) == preamble && errors.Is(err, io.EOF)
}

// head returns a segment's first n records, or fewer and the reason.
func (v Volume) head(segment fs.FileInfo, n int) ([]*walpb.Record, error) {
	file, err := os.Open(filepath.Join(v.walDir(), segment.Name()))
	if err != nil {
		return nil, err
	}
	defer file.Close()

	decoder := wal.NewDecoder(fileutil.NewFileReader(file))
	var records []*walpb.Record
	for range n {
		record := &walpb.Record{}
		if err := decoder.Decode(record); err != nil {
			return records, err
		}

		if record.GetType() == wal.CrcType {
			decoder.UpdateCRC(record.GetCrc())
		}

		records = append(records, record)
	}

	return records, nil
}

// verifyLog reads the log as etcd does at start-up. Like etcd, it forgives a torn last record.
func (v Volume) verifyLog() error {
	snapshots, err := wal.ValidSnapshotEntries(zap.NewNop(), v.walDir())
	if err != nil {
		return err
	}

	from := &walpb.Snapshot{}
	if len(snapshots) > 0 {
		from = snapshots[len(snapshots)-1]
	}

	_, err = wal.Verify(zap.NewNop(), v.walDir(), from)

	return err
}

// isSystemError tells a file that could not be read from one that was read and made no sense.
func isSystemError(err error) bool {
	_, ok := errors.AsType[syscall.Errno](err)
	return ok
}
