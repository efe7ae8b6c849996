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

// Identity says which member's data a volume holds.
type Identity struct {
	ID        member.ID
	ClusterID member.ID
}

// logSegments lists the files of the write-ahead log, oldest first.
func (v Volume) logSegments() ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(v.walDir())
	if err != nil {
		return nil, ignoreNotExist(err)
	}

	var segments []fs.FileInfo
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".wal" {
			continue
		}

		info, err := entry.Info()
		if errors.Is(err, fs.ErrNotExist) {
			// A running etcd deletes old segments.
			continue
		}

		if err != nil {
			return nil, err
		}

		segments = append(segments, info)
	}

	return segments, nil
}

func (v Volume) segmentPath(segment fs.FileInfo) string {
	return filepath.Join(v.walDir(), segment.Name())
}

// readIdentity reads the identity from the newest segment that is intact at its start. Every segment has the same
// metadata. The identity is zero if no segment can be decoded.
func (v Volume) readIdentity(segments []fs.FileInfo) (Identity, error) {
	// A segment begins with a checksum record, and the metadata follows it.
	const metadataIndex = 1

	for _, segment := range slices.Backward(segments) {
		records, err := v.readFirstRecords(segment, metadataIndex+1)
		if isSystemError(ignoreNotExist(err)) {
			return Identity{}, err
		}

		if err != nil {
			// The segment is corrupt, or etcd has just deleted it.
			continue
		}

		record := records[metadataIndex]
		if record.GetType() != wal.MetadataType {
			continue
		}

		var metadata etcdserverpb.Metadata
		if err := proto.Unmarshal(record.GetData(), &metadata); err != nil {
			continue
		}

		return Identity{ID: member.ID(metadata.GetNodeID()), ClusterID: member.ID(metadata.GetClusterID())}, nil
	}

	return Identity{}, nil
}

// logIsBlank reports whether the log holds only the records that etcd creates it with: a checksum, the metadata and
// a snapshot marker at index zero.
func (v Volume) logIsBlank(segments []fs.FileInfo) bool {
	const initialRecords = 3

	if len(segments) != 1 {
		return false
	}

	records, err := v.readFirstRecords(segments[0], initialRecords+1)

	return len(records) == initialRecords && errors.Is(err, io.EOF)
}

// readFirstRecords returns the first count records of a segment. With an error, it returns those that it has read.
func (v Volume) readFirstRecords(segment fs.FileInfo, count int) ([]*walpb.Record, error) {
	file, err := os.Open(v.segmentPath(segment))
	if err != nil {
		return nil, err
	}
	defer file.Close()

	decoder := wal.NewDecoder(fileutil.NewFileReader(file))

	var records []*walpb.Record
	for range count {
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

// lastLogIndex returns the highest Raft index in the log's complete records.
func (v Volume) lastLogIndex() (uint64, error) {
	// The newest segment may have no entry yet, so the one before it is read too.
	const segmentsToRead = 2

	segments, err := v.logSegments()
	if err != nil {
		return 0, err
	}

	if len(segments) > segmentsToRead {
		segments = segments[len(segments)-segmentsToRead:]
	}

	var readers []fileutil.FileReader
	for _, segment := range segments {
		file, err := os.Open(v.segmentPath(segment))
		if err != nil {
			return 0, err
		}
		defer file.Close()

		readers = append(readers, fileutil.NewFileReader(file))
	}

	return highestIndex(wal.NewDecoder(readers...))
}

func highestIndex(decoder wal.Decoder) (uint64, error) {
	var highest uint64

	for {
		record := &walpb.Record{}
		err := decoder.Decode(record)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return highest, nil
		}

		if err != nil {
			return 0, err
		}

		switch record.GetType() {
		case wal.CrcType:
			decoder.UpdateCRC(record.GetCrc())
		case wal.EntryType:
			entry := wal.MustUnmarshalEntry(record.GetData())
			highest = max(highest, entry.GetIndex())
		case wal.SnapshotType:
			var snapshot walpb.Snapshot
			if err := proto.Unmarshal(record.GetData(), &snapshot); err != nil {
				return 0, err
			}

			highest = max(highest, snapshot.GetIndex())
		}
	}
}

// verifyLog reads the log as etcd does when it starts. Like etcd, it accepts a last record that is incomplete.
func (v Volume) verifyLog() error {
	snapshots, err := wal.ValidSnapshotEntries(zap.NewNop(), v.walDir())
	if err != nil {
		return err
	}

	start := &walpb.Snapshot{}
	if len(snapshots) > 0 {
		start = snapshots[len(snapshots)-1]
	}

	_, err = wal.Verify(zap.NewNop(), v.walDir(), start)

	return err
}

// isSystemError reports whether the operating system could not read a file. Unlike content that cannot be decoded,
// that is no evidence of corruption.
func isSystemError(err error) bool {
	_, isErrno := errors.AsType[syscall.Errno](err)

	return isErrno
}
