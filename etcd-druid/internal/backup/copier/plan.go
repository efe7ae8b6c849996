package copier

import (
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// Limits say which backups to copy. A backup is a full snapshot and the deltas up to the next. The newest
// is copied whatever they say: a cluster would start empty on the result of a copy of nothing.
type Limits struct {
	// MaxBackups and MaxAgeDays are nil for no limit.
	MaxBackups, MaxAgeDays *int
}

func (l Limits) admit(count int, taken, now time.Time) bool {
	return (l.MaxBackups == nil || count <= *l.MaxBackups) && (l.MaxAgeDays == nil || now.Sub(taken).Hours() <= 24*float64(*l.MaxAgeDays))
}

// backups are what to copy, in the order of writing: the newest backup first, and within each the full
// snapshot and then its deltas, oldest first. Wherever that is cut short, the target restores.
func backups(source format.Catalog, limits Limits, now time.Time) (chosen [][]format.File) {
	files := wanted(source)
	count := 0
	end := len(files)
	var abandoned []format.File
	for i, file := range slices.Backward(files) {
		if file.Kind != format.Full {
			continue
		}

		// What a restore has left behind goes along with the backup before it, so that it can still be gone back to.
		if source.Abandoned(file) {
			abandoned = files[i:end]
			continue
		}

		count++

		if count > 1 && !limits.admit(count, file.Taken, now) {
			return chosen
		}

		chosen = append(chosen, files[i:end])
		end = i
		abandoned = nil
	}

	if count > 0 && abandoned != nil && limits.admit(count+1, abandoned[0].Taken, now) {
		chosen = append(chosen, abandoned)
	}

	return chosen
}

// wanted leaves out excluded files, whose mark would not come along, and a second file of one name.
func wanted(source format.Catalog) []format.File {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(source.Files), func(file format.File) bool {
		if file.Excluded || seen[copyKey(file)] {
			return true
		}

		seen[copyKey(file)] = true

		return false
	})
}

// copyKey drops the mark of a final snapshot, since the history goes on at the target.
func copyKey(file format.File) string {
	file.Final = false
	return file.Name.Key()
}

// newestFull is the snapshot that the present history goes on from.
func newestFull(catalog format.Catalog) (format.File, bool) {
	for _, file := range slices.Backward(catalog.Files) {
		if file.Kind == format.Full && !file.Excluded && !catalog.Abandoned(file) {
			return file, true
		}
	}

	return format.File{}, false
}

// endsInFinal is false if the cluster has gone on to take another full snapshot.
func endsInFinal(catalog format.Catalog) bool {
	newest, found := newestFull(catalog)
	return found && slices.ContainsFunc(catalog.Files, func(file format.File) bool {
		// Of two taken in one second, neither is known to be the later.
		return file.Final && file.Last == newest.Last && file.Taken.Equal(newest.Taken)
	})
}
