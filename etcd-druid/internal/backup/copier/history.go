package copier

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// checkSameHistory returns a permanent error unless the target is empty, or is an earlier copy of the source.
func checkSameHistory(source, target format.Catalog) error {
	for _, era := range target.Eras {
		if !hasEra(source, era) {
			return anotherHistory(era.Key())
		}
	}

	// Several files of the source can have the same key in the target.
	sourceSizes := map[string][]int64{}

	for _, file := range source.Files {
		key := targetKey(file)
		sourceSizes[key] = append(sourceSizes[key], file.Size)
	}

	sharesAFile := slices.ContainsFunc(target.Files, func(file format.File) bool {
		_, inSource := sourceSizes[targetKey(file)]
		return inSource
	})
	isEarlierCopy := sharesAFile || len(target.Eras) > 0

	newest, _ := newestFull(source)

	for _, file := range target.Files {
		sizes, inSource := sourceSizes[targetKey(file)]
		if inSource && !slices.Contains(sizes, file.Size) {
			return permanentf(
				"the target's %s has %d bytes, and the source's %d; nothing is overwritten. "+
					"Remove the wrong one, or choose an empty target",
				file.Key(), file.Size, sizes[0])
		}

		// The source may have deleted a file since it was copied, but only one from before its newest backup.
		isOld := file.Last <= newest.Last && !file.Taken.After(newest.Taken)
		mayHaveBeenDeleted := isEarlierCopy && isOld

		if !inSource && !mayHaveBeenDeleted {
			return anotherHistory(file.Key())
		}
	}

	return nil
}

func anotherHistory(key string) error {
	return permanentf("the target holds another history: its %s is not the source's. Choose an empty target", key)
}

// hasEra reports whether a catalog has the era. It ignores the field Etcd, which a copy leaves out.
func hasEra(catalog format.Catalog, era format.Era) bool {
	return slices.ContainsFunc(catalog.Eras, func(other format.Era) bool {
		hasSameRevisions := other.Kept == era.Kept && other.First == era.First

		return other.Key() == era.Key() && hasSameRevisions && other.Began.Equal(era.Began)
	})
}
