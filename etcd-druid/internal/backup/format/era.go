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

// Era says which cluster's history the store holds from revision First on. Revisions between Kept and
// First are abandoned. An era is never changed, so an immutable bucket takes it.
type Era struct {
	Number  int       `json:"number"`
	Cluster member.ID `json:"cluster"`
	// Etcd is the resource's namespace and name. It is empty in a copied store.
	Etcd string `json:"etcd,omitempty"`
	// Kept is the revision that was restored, and First the one that it was bumped to. Both are zero
	// for a cluster that no restore made.
	Kept  int64     `json:"kept"`
	First int64     `json:"first"`
	Began time.Time `json:"began"`
	// Reached is the last revision that the replaced cluster wrote, if that is known.
	Reached int64 `json:"reached,omitempty"`
	// Task is the restore task that began the era, if one did.
	Task member.RestoreTask `json:"task,omitzero"`
}

const (
	// eraFolder is outside v2/, where upstream's reader does not look.
	eraFolder  = "quartet/eras/"
	eraFormat  = 1
	largestEra = 64 << 10
)

var eraKeyPattern = regexp.MustCompile(`^` + eraFolder + `\d{6,}-[0-9a-f]{1,16}\.json$`)

type eraFile struct {
	Format int `json:"format"`
	Era
}

// Key is where the era is kept.
func (e Era) Key() string { return fmt.Sprintf("%s%06d-%s.json", eraFolder, e.Number, e.Cluster) }

// Restored reports whether the era began with a jump in revisions.
func (e Era) Restored() bool { return e.First > e.Kept }

// WriteEra stores an era.
func WriteEra(ctx context.Context, bucket store.Bucket, era Era) error {
	text, err := json.MarshalIndent(eraFile{Format: eraFormat, Era: era}, "", "  ")
	if err != nil {
		return err
	}

	text = append(text, '\n')
	if err := bucket.Put(ctx, era.Key(), io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))); err != nil {
		return fmt.Errorf("writing %s: %w", era.Key(), err)
	}

	return nil
}

// ListEras returns the eras by Number, and those that share one by Began. It fails if any cannot be
// read, since abandoned history could then pass for current.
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

	slices.SortFunc(eras, func(a, b Era) int {
		return cmp.Or(cmp.Compare(a.Number, b.Number), a.Began.Compare(b.Began), cmp.Compare(a.Cluster, b.Cluster))
	})

	return eras, nil
}

func readEra(ctx context.Context, bucket store.Bucket, object store.Object) (Era, error) {
	source, err := download(ctx, bucket, object)
	if err != nil {
		return Era{}, err
	}
	defer source.Close()

	text, err := io.ReadAll(io.LimitReader(source, largestEra))
	if err != nil {
		return Era{}, source.blame(err)
	}

	var file eraFile
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &file)
	switch {
	case file.Format > eraFormat:
		return Era{}, fmt.Errorf(
			"%s has format %d, and this program reads only %d; use a newer one",
			object.Key, file.Format, eraFormat)
	case err != nil:
		return Era{}, Damaged(object.Key, err)
	case file.Format != eraFormat || file.Key() != object.Key || file.Kept < 0 || file.First < 0:
		return Era{}, Damaged(object.Key, errNotItsEra)
	}

	return file.Era, nil
}
