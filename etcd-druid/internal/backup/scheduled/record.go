package scheduled

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	// recordFolder is outside v2/, so a restore does not read it.
	recordFolder  = "quartet/scheduled/"
	maxRecordSize = 1 << 20
)

// record is an object that is written before each snapshot. Its key names the snapshot, the cluster and the owner,
// so one listing shows whose each snapshot is. Its content is the snapshot's fingerprint.
//
// The key is quartet/scheduled/<snapshot name>_<cluster ID>_<owner>.json.
type record struct {
	key      string
	snapshot format.Name
	cluster  member.ID
	owner    string
}

// recordFile is the content of a record.
type recordFile struct {
	Fingerprint fingerprint `json:"witnesses"`
}

func newRecord(snapshot format.Name, cluster member.ID, owner string) record {
	return record{
		key:      fmt.Sprintf("%s%s_%s_%s.json", recordFolder, snapshot, cluster, escapeOwner(owner)),
		snapshot: snapshot,
		cluster:  cluster,
		owner:    owner,
	}
}

// parseRecord returns false for a key that is not that of a record.
func parseRecord(key string) (record, bool) {
	fileName := strings.TrimPrefix(key, recordFolder)

	text, isJSON := strings.CutSuffix(fileName, ".json")
	if !isJSON {
		return record{}, false
	}

	// The owner comes last, and may itself contain underscores.
	parts := strings.SplitN(text, "_", 3)
	if len(parts) != 3 {
		return record{}, false
	}

	snapshot, ok := format.ParseName(parts[0])
	if !ok {
		return record{}, false
	}

	cluster, err := strconv.ParseUint(parts[1], 16, 64)
	if err != nil {
		return record{}, false
	}

	owner, err := unescapeOwner(parts[2])
	if err != nil {
		return record{}, false
	}

	return record{key: key, snapshot: snapshot, cluster: member.ID(cluster), owner: owner}, true
}

// escapeOwner escapes as for a URL's query, but with = in place of %.
func escapeOwner(owner string) string {
	return strings.ReplaceAll(url.QueryEscape(owner), "%", "=")
}

func unescapeOwner(escaped string) (string, error) {
	return url.QueryUnescape(strings.ReplaceAll(escaped, "=", "%"))
}

func (r record) write(ctx context.Context, bucket store.Bucket, content fingerprint) error {
	text, err := json.Marshal(recordFile{Fingerprint: content})
	if err != nil {
		return err
	}

	return bucket.Put(ctx, r.key, io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text))))
}

func (r record) readFingerprint(ctx context.Context, bucket store.Bucket) (fingerprint, error) {
	body, err := bucket.Open(ctx, r.key)
	if err != nil {
		return nil, err
	}
	defer body.Close()

	decoder := json.NewDecoder(io.LimitReader(body, maxRecordSize))

	var file recordFile
	if err := decoder.Decode(&file); err != nil {
		return nil, fmt.Errorf(
			"reading %s: %w; if it is damaged, move it and its snapshot out of the store", r.key, err)
	}

	return file.Fingerprint, nil
}
