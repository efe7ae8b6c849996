package restore

import (
	"errors"
	"slices"
	"sort"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// inventory is the files that a restore may use, and what reading them has shown.
type inventory struct {
	// fulls and deltas are sorted by their last revision.
	fulls, deltas []format.File
	// held is the true revision of each full snapshot that has been opened.
	held     map[string]int64
	damage   []damageError
	excluded []format.File
}

func newInventory(catalog format.Catalog) *inventory {
	in := &inventory{held: map[string]int64{}}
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

// noteDamage drops the file that err blames, if it blames one.
func (in *inventory) noteDamage(err error) bool {
	damage, ok := errors.AsType[damageError](err)
	if ok {
		same := func(file format.File) bool { return file.Key() == damage.file.Key() }
		in.fulls = slices.DeleteFunc(in.fulls, same)
		in.deltas = slices.DeleteFunc(in.deltas, same)
		in.damage = append(in.damage, damage)
	}

	return ok
}

func (in *inventory) fallbacks() (warnings []string) {
	for _, damage := range in.damage {
		warnings = append(warnings, damage.Error()+"; other files stood in for it")
	}

	return warnings
}

// revision goes by a full snapshot's name only until it has been opened.
func (in *inventory) revision(full format.File) int64 {
	if held, opened := in.held[full.Key()]; opened {
		return held
	}

	return full.Last
}

func (in *inventory) highestHeld() (highest int64) {
	for _, held := range in.held {
		highest = max(highest, held)
	}

	return highest
}

func (in *inventory) deltaWith(revision int64) (format.File, bool) {
	start := sort.Search(len(in.deltas), func(i int) bool { return in.deltas[i].Last >= revision })
	for _, delta := range in.deltas[start:] {
		if delta.First <= revision {
			return delta, true
		}
	}

	return format.File{}, false
}

// witness is the last delta that has revisions up to this one, in the same era.
func (in *inventory) witness(revision int64, lineage format.Lineage) (format.File, bool) {
	span := lineage[lineage.Find(revision)]

	for _, delta := range slices.Backward(in.deltas) {
		if span.First <= delta.First && delta.First <= revision {
			return delta, true
		}
	}

	return format.File{}, false
}
