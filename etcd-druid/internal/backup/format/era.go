package format

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Era is the period in which one cluster owns a store. The store holds that cluster's history from revision
// First on, and the revisions between Kept and First are abandoned. An era's file is never changed, so eras
// work in an immutable bucket.
type Era struct {
	Number  int       `json:"number"`
	Cluster member.ID `json:"cluster"`
	// Etcd is the resource's namespace and name. It is empty in a copied store.
	Etcd string `json:"etcd,omitempty"`
	// Kept is the revision that was restored, and First is the revision that it was bumped to. Both are zero
	// for a cluster that was not created by a restore.
	Kept  int64     `json:"kept"`
	First int64     `json:"first"`
	Began time.Time `json:"began"`
	// Reached is the last revision that the replaced cluster wrote, if that is known.
	Reached int64 `json:"reached,omitempty"`
	// Task is the restore task that began the era, if one did.
	Task member.RestoreTask `json:"task,omitzero"`
}

const (
	// eraFolder is outside v2/, so upstream does not read it.
	eraFolder = "quartet/eras/"
	// eraFormat is the version of the era file that this program writes, and the only one that it reads.
	eraFormat      = 1
	maxEraFileSize = 64 << 10

	// byteOrderMark is what some editors put at the start of a file.
	byteOrderMark = "\ufeff"
)

var eraKeyPattern = regexp.MustCompile(`^` + eraFolder + `\d{6,}-[0-9a-f]{1,16}\.json$`)

// eraFile is the JSON document that stores an era.
type eraFile struct {
	Format int `json:"format"`
	Era
}

// Key returns the key under which the era is stored.
func (e Era) Key() string {
	return fmt.Sprintf("%s%06d-%s.json", eraFolder, e.Number, e.Cluster)
}

// Restored reports whether the era began with a restore that bumped the revision.
func (e Era) Restored() bool {
	return e.First > e.Kept
}

// WriteEra stores an era.
func WriteEra(ctx context.Context, bucket store.Bucket, era Era) error {
	text, err := json.MarshalIndent(eraFile{Format: eraFormat, Era: era}, "", "  ")
	if err != nil {
		return err
	}

	text = append(text, '\n')
	content := io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))

	if err := bucket.Put(ctx, era.Key(), content); err != nil {
		return fmt.Errorf("writing %s: %w", era.Key(), err)
	}

	return nil
}

// ListEras returns a store's eras, sorted by Number and then by Began. It fails if any era cannot be read,
// because abandoned history could then be mistaken for current history.
func ListEras(ctx context.Context, bucket store.Bucket) ([]Era, error) {
	objects, err := bucket.List(ctx, eraFolder)
	if err != nil {
		return nil, fmt.Errorf("listing eras: %w", err)
	}

	var eras []Era

	for _, object := range objects {
		if !eraKeyPattern.MatchString(object.Key) {
			continue
		}

		era, err := readEra(ctx, bucket, object)
		if err != nil {
			return nil, err
		}

		eras = append(eras, era)
	}

	slices.SortFunc(eras, compareEras)

	return eras, nil
}

func compareEras(a, b Era) int {
	return cmp.Or(
		cmp.Compare(a.Number, b.Number),
		a.Began.Compare(b.Began),
		cmp.Compare(a.Cluster, b.Cluster),
	)
}

func readEra(ctx context.Context, bucket store.Bucket, object store.Object) (Era, error) {
	source, err := startDownload(ctx, bucket, object)
	if err != nil {
		return Era{}, err
	}
	defer source.Close()

	text, err := io.ReadAll(io.LimitReader(source, maxEraFileSize))
	if err != nil {
		return Era{}, source.classify(err)
	}

	return parseEra(object.Key, text)
}

func parseEra(key string, text []byte) (Era, error) {
	text = bytes.TrimPrefix(text, []byte(byteOrderMark))

	var file eraFile
	err := json.Unmarshal(text, &file)

	// The version is checked before the error: a later format may have fields of other types, which is not damage.
	if file.Format > eraFormat {
		return Era{}, fmt.Errorf(
			"%s has format %d, and this program reads only %d; use a newer one",
			key, file.Format, eraFormat)
	}

	if err != nil {
		return Era{}, Damaged(key, err)
	}

	matchesKey := file.Format == eraFormat && file.Key() == key
	hasValidRevisions := file.Kept >= 0 && file.First >= 0

	if !matchesKey || !hasValidRevisions {
		return Era{}, Damaged(key, errWrongEra)
	}

	return file.Era, nil
}
