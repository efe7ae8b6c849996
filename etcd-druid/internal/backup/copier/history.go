package copier

import (
	"errors"
	"fmt"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// ErrHopeless means that trying again will not help.
var ErrHopeless = errors.New("the copy cannot succeed")

type hopelessError struct{ error }

func (e hopelessError) Is(target error) bool { return target == ErrHopeless }
func (e hopelessError) Unwrap() error        { return e.error }

func hopeless(format string, args ...any) error {
	return hopelessError{fmt.Errorf(format, args...)}
}

// checkHistory passes a target that is empty, or an earlier copy of the source.
func checkHistory(source, target format.Catalog) error {
	foreign := func(key string) error {
		return hopeless("the target holds another history: its %s is not the source's. Choose an empty target", key)
	}
	for _, era := range target.Eras {
		if !hasEra(source, era) {
			return foreign(era.Key())
		}
	}

	sizes := map[string][]int64{}
	for _, file := range source.Files {
		sizes[copyKey(file)] = append(sizes[copyKey(file)], file.Size)
	}

	related := len(target.Eras) > 0 || slices.ContainsFunc(target.Files, func(file format.File) bool { return sizes[copyKey(file)] != nil })
	newest, _ := newestFull(source)
	for _, file := range target.Files {
		known := sizes[copyKey(file)]
		switch {
		case slices.Contains(known, file.Size):
		case known != nil:
			return hopeless(
				"the target's %s has %d bytes, and the source's %d; nothing is overwritten. "+
					"Remove the wrong one, or choose an empty target",
				file.Key(), file.Size, known[0])
		// The source may have collected a file since it was copied, but only one from before its newest backup.
		case !related || file.Last > newest.Last || file.Taken.After(newest.Taken):
			return foreign(file.Key())
		}
	}

	return nil
}

// hasEra overlooks whose the era is, which a copy leaves out.
func hasEra(catalog format.Catalog, era format.Era) bool {
	return slices.ContainsFunc(catalog.Eras, func(other format.Era) bool {
		return other.Key() == era.Key() && other.Kept == era.Kept && other.First == era.First && other.Began.Equal(era.Began)
	})
}
