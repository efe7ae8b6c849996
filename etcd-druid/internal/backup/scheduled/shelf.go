package scheduled

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	// recordFolder is outside v2/, where no restore looks.
	recordFolder  = "quartet/scheduled/"
	largestRecord = 1 << 20
)

// record is written before each snapshot, and holds its witnesses. Its key has the rest, so that a listing
// tells whose each snapshot is.
type record struct {
	store.Object
	Snapshot format.Name
	Cluster  member.ID
	Owner    string
}

func newRecord(name format.Name, cluster member.ID, owner string) record {
	key := fmt.Sprintf("%s%s_%s_%s.json", recordFolder, name, cluster, strings.ReplaceAll(url.QueryEscape(owner), "%", "="))
	return record{Object: store.Object{Key: key}, Snapshot: name, Cluster: cluster, Owner: owner}
}

func parseRecord(object store.Object) (record, bool) {
	text, isJSON := strings.CutSuffix(strings.TrimPrefix(object.Key, recordFolder), ".json")
	parts := strings.SplitN(text, "_", 3)
	if !isJSON || len(parts) != 3 {
		return record{}, false
	}

	name, named := format.ParseName(parts[0])
	cluster, clusterErr := strconv.ParseUint(parts[1], 16, 64)
	owner, ownerErr := url.QueryUnescape(strings.ReplaceAll(parts[2], "=", "%"))

	return record{
		Object:   object,
		Snapshot: name,
		Cluster:  member.ID(cluster),
		Owner:    owner,
	}, named && clusterErr == nil && ownerErr == nil
}

// shelf is all that a store holds.
type shelf struct {
	format.Catalog
	records []record
}

// readShelf lists the records last, so that no snapshot is seen without its own.
func readShelf(ctx context.Context, bucket store.Bucket) (s shelf, err error) {
	s.Catalog, err = format.List(ctx, bucket)
	if err != nil {
		return s, err
	}

	objects, err := bucket.List(ctx, recordFolder)
	for _, object := range objects {
		if found, ok := parseRecord(object); ok {
			s.records = append(s.records, found)
		}
	}

	return s, err
}

func (s shelf) recordOf(file format.File) (record, bool) {
	i := slices.IndexFunc(s.records, func(r record) bool { return r.Snapshot.Key() == file.Key() })
	if i < 0 {
		return record{}, false
	}

	return s.records[i], true
}

// newest is the record of the snapshot that a restore would use.
func (s shelf) newest() (record, bool) {
	for _, file := range slices.Backward(s.Files) {
		if !file.Excluded {
			return s.recordOf(file)
		}
	}

	return record{}, false
}

type recordFile struct {
	Witnesses witnesses `json:"witnesses"`
}

func (r record) write(ctx context.Context, bucket store.Bucket, content witnesses) error {
	text, err := json.Marshal(recordFile{content})
	if err != nil {
		return err
	}

	return bucket.Put(ctx, r.Key, io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text))))
}

func (r record) read(ctx context.Context, bucket store.Bucket) (witnesses, error) {
	body, err := bucket.Open(ctx, r.Key)
	if err != nil {
		return nil, err
	}
	defer body.Close()

	var file recordFile
	if err := json.NewDecoder(io.LimitReader(body, largestRecord)).Decode(&file); err != nil {
		return nil, fmt.Errorf(
			"reading %s: %w; if it is damaged, move it and its snapshot out of the store", r.Key, err)
	}

	return file.Witnesses, nil
}
