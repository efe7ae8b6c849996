package restore

import (
	"slices"
	"sort"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// inventory holds the files that a restore may use, and what it has learnt by reading them.
type inventory struct {
	// fulls and deltas are the usable files, sorted by their last revision.
	fulls  []format.File
	deltas []format.File
	// excluded are the files that a user has tagged to be left out of restores.
	excluded []format.File

	// openedRevisions has the true revision of each full snapshot that has been opened, by key.
	openedRevisions map[string]int64
	// damage has the reason for each file that has been dropped.
	damage []error
}

func newInventory(catalog format.Catalog) *inventory {
	in := &inventory{openedRevisions: map[string]int64{}}

	for _, file := range catalog.Files {
		switch {
		case file.Excluded:
			in.excluded = append(in.excluded, file)
		case file.Kind == format.Full:
			in.fulls = append(in.fulls, file)
		default:
			in.deltas = append(in.deltas, file)
		}
	}

	return in
}

// dropDamaged removes a file from the usable ones, and keeps the reason for later messages.
func (in *inventory) dropDamaged(damaged format.File, reason error) {
	isDamaged := func(file format.File) bool {
		return file.Key() == damaged.Key()
	}

	in.fulls = slices.DeleteFunc(in.fulls, isDamaged)
	in.deltas = slices.DeleteFunc(in.deltas, isDamaged)
	in.damage = append(in.damage, reason)
}

func (in *inventory) damageMessages() []string {
	var messages []string
	for _, reason := range in.damage {
		messages = append(messages, reason.Error())
	}

	return messages
}

// damageWarnings returns a warning for each file that a successful restore had to do without.
func (in *inventory) damageWarnings() []string {
	var warnings []string
	for _, message := range in.damageMessages() {
		warnings = append(warnings, message+"; other files were used instead")
	}

	return warnings
}

// revisionOf returns the revision of a full snapshot. Until it has been opened, that is the one in its name.
func (in *inventory) revisionOf(full format.File) int64 {
	if revision, opened := in.openedRevisions[full.Key()]; opened {
		return revision
	}

	return full.Last
}

func (in *inventory) highestOpenedRevision() int64 {
	var highest int64
	for _, revision := range in.openedRevisions {
		highest = max(highest, revision)
	}

	return highest
}

// deltaWith returns a delta that holds the revision. Of several, it returns the one that ends first.
func (in *inventory) deltaWith(revision int64) (format.File, bool) {
	start := sort.Search(len(in.deltas), func(i int) bool {
		return in.deltas[i].Last >= revision
	})

	for _, delta := range in.deltas[start:] {
		if delta.First <= revision {
			return delta, true
		}
	}

	return format.File{}, false
}

// precedingDelta returns the last delta that begins at or before the revision, in the same era. The lineage must
// hold the revision.
func (in *inventory) precedingDelta(revision int64, lineage format.Lineage) (format.File, bool) {
	era := lineage[lineage.Find(revision)]

	for _, delta := range slices.Backward(in.deltas) {
		if era.First <= delta.First && delta.First <= revision {
			return delta, true
		}
	}

	return format.File{}, false
}
