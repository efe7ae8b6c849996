package restore

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// bbolt's file format. A page is a header, then elements that point at the keys and values behind them.
const (
	headerSize        = 16
	elementSize       = 16
	bucketSize        = 16
	branchPage        = 1
	leafPage          = 2
	bucketElement     = 1
	metaFreelistAt    = 48
	metaTransactionAt = 64
	deepestTree       = 64
)

var native = binary.NativeEndian

// checkPages makes it safe to open a database for writing. To find the free pages, bbolt walks the file
// in a goroutine of its own, where a bad page ends the whole process. Unless always is set, a database
// that has its free pages on record is not read.
func checkPages(path string, always bool) error {
	return withDatabase(path, bolt.Options{ReadOnly: true}, func(db *bolt.DB) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()

		info, err := file.Stat()
		if err != nil {
			return err
		}

		return db.View(func(tx *bolt.Tx) error {
			if tx.Size() > info.Size() {
				return fmt.Errorf("%w: it ends after %d of %d bytes", errCorrupt, info.Size(), tx.Size())
			}

			size := db.Info().PageSize
			t := tree{file: file, pageSize: size, visited: make([]bool, tx.Size()/int64(size))}
			if !always && t.recordsFreePages(uint64(tx.ID())) {
				return nil
			}

			return t.walk(uint64(tx.Cursor().Bucket().Root()), nil, nil, 0)
		})
	})
}

type tree struct {
	file     io.ReaderAt
	pageSize int
	visited  []bool
	buffers  [deepestTree][]byte
}

func (t *tree) recordsFreePages(transaction uint64) bool {
	meta := make([]byte, metaTransactionAt+8)
	for id := range 2 {
		if _, err := t.file.ReadAt(meta, int64(id*t.pageSize)); err == nil && native.Uint64(meta[metaTransactionAt:]) == transaction {
			return native.Uint64(meta[metaFreelistAt:]) != math.MaxUint64
		}
	}

	return false
}

// walk checks a page, whose keys must lie from low to before high, and all below it.
func (t *tree) walk(id uint64, low, high []byte, depth int) error {
	if depth == deepestTree {
		return badPage(id, "lies too deep")
	}

	page, err := t.read(id, 1, t.buffers[depth][:0])
	if err != nil {
		return err
	}
	if native.Uint64(page) != id {
		return badPage(id, "has another's number")
	}

	page, err = t.read(id+1, uint64(native.Uint32(page[12:])), page)
	if err != nil {
		return err
	}

	t.buffers[depth] = page

	return t.walkElements(id, page, low, high, depth)
}

func (t *tree) read(id, count uint64, to []byte) ([]byte, error) {
	total := uint64(len(t.visited))
	if id < 2 || id > total || count > total-id || slices.Contains(t.visited[id:id+count], true) {
		return nil, badPage(id, "is out of bounds, or used twice")
	}

	for i := range count {
		t.visited[id+i] = true
	}

	start := len(to)
	length := int(count) * t.pageSize
	to = slices.Grow(to, length)[:start+length]
	_, err := t.file.ReadAt(to[start:], int64(id)*int64(t.pageSize))

	return to, err
}

// walkElements slices without checking bounds: withDatabase turns the panic into an error.
func (t *tree) walkElements(id uint64, page, low, high []byte, depth int) (err error) {
	page = slices.Clip(page)
	kind := native.Uint16(page[8:])
	count := int(native.Uint16(page[10:]))
	if kind != leafPage && (kind != branchPage || count == 0) {
		return badPage(id, "is neither a branch nor a leaf")
	}

	for i := 0; i < count && err == nil; i++ {
		element := page[headerSize+i*elementSize:]
		key, value := contents(element, kind)
		order := bytes.Compare(key, low)
		if len(key) == 0 || order < 0 || order == 0 && i > 0 || high != nil && bytes.Compare(key, high) >= 0 {
			return badPage(id, "has keys out of order")
		}

		low = key

		switch {
		case kind == branchPage && i+1 < count:
			next, _ := contents(element[elementSize:], kind)
			err = t.walk(native.Uint64(element[8:]), key, next, depth+1)
		case kind == branchPage:
			err = t.walk(native.Uint64(element[8:]), key, high, depth+1)
		case native.Uint32(element)&bucketElement == 0:
		case native.Uint64(value) != 0:
			err = t.walk(native.Uint64(value), nil, nil, depth+1)
		default:
			// A small bucket has its one page inside its parent's.
			err = t.walkElements(id, value[bucketSize:], nil, nil, depth)
		}
	}

	return err
}

func contents(element []byte, kind uint16) (key, value []byte) {
	if kind == branchPage {
		return element[native.Uint32(element):][:native.Uint32(element[4:])], nil
	}

	both := element[native.Uint32(element[4:]):]
	keyLength := native.Uint32(element[8:])

	return both[:keyLength], both[keyLength:][:native.Uint32(element[12:])]
}

func badPage(id uint64, fault string) error {
	return fmt.Errorf("%w: page %d %s", errCorrupt, id, fault)
}
