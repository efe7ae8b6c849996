package copier

import (
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

const hoursPerDay = 24

// Limits say which backups to copy. A backup is a full snapshot and the deltas up to the next one. The newest
// backup is always copied, because a cluster would start with no data on an empty copy.
type Limits struct {
	// MaxBackups and MaxAgeDays are nil for no limit.
	MaxBackups *int
	MaxAgeDays *int
}

// allow reports whether a backup is within the limits. position counts from 1, for the newest backup.
func (l Limits) allow(position int, age time.Duration) bool {
	if l.MaxBackups != nil && position > *l.MaxBackups {
		return false
	}

	// The age is compared in hours, because a large number of days would overflow a Duration.
	if l.MaxAgeDays != nil && age.Hours() > hoursPerDay*float64(*l.MaxAgeDays) {
		return false
	}

	return true
}

// chooseBackups returns the files of each backup to copy, in the order in which they must be written. The newest
// backup comes first, and each backup has its full snapshot and then its deltas, oldest first. In this order,
// the target can be restored wherever the copy is interrupted.
func chooseBackups(source format.Catalog, limits Limits, now time.Time) [][]format.File {
	files := copyableFiles(source)

	var chosen [][]format.File

	// end is the index at which the last chosen backup begins.
	end := len(files)

	// abandoned has the files from an abandoned full snapshot up to end.
	var abandoned []format.File

	for i, file := range slices.Backward(files) {
		if file.Kind != format.Full {
			continue
		}

		// Abandoned files are copied with the backup before them, so that the user can still go back to them.
		if source.Abandoned(file) {
			abandoned = files[i:end]
			continue
		}

		isNewest := len(chosen) == 0
		if !isNewest && !limits.allow(len(chosen)+1, now.Sub(file.Taken)) {
			return chosen
		}

		chosen = append(chosen, files[i:end])
		end = i
		abandoned = nil
	}

	if len(chosen) == 0 || abandoned == nil {
		return chosen
	}

	// These abandoned files have no backup before them, so they count as one of their own.
	if limits.allow(len(chosen)+1, now.Sub(abandoned[0].Taken)) {
		chosen = append(chosen, abandoned)
	}

	return chosen
}

// copyableFiles leaves out excluded files, because their tag would not be copied. Of several files with the same
// key in the target, it keeps the first.
func copyableFiles(source format.Catalog) []format.File {
	var files []format.File

	seen := map[string]bool{}

	for _, file := range source.Files {
		key := targetKey(file)
		if file.Excluded || seen[key] {
			continue
		}

		seen[key] = true
		files = append(files, file)
	}

	return files
}

// targetKey returns the key of a file's copy. The copy is not marked as final, because the history continues in
// the target.
func targetKey(file format.File) string {
	name := file.Name
	name.Final = false

	return name.Key()
}

// newestFull returns the newest full snapshot that is neither excluded nor abandoned.
func newestFull(catalog format.Catalog) (format.File, bool) {
	for _, file := range slices.Backward(catalog.Files) {
		if file.Kind != format.Full {
			continue
		}

		if !file.Excluded && !catalog.Abandoned(file) {
			return file, true
		}
	}

	return format.File{}, false
}
