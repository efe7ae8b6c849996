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

// bbolt's file format. A page has a header, then a table of elements, then the keys and values that the elements
// point at. A name that ends in At is the offset of a field. Numbers are in the byte order of the machine.
const (
	// The header of a page. Overflow is the number of further pages that belong to this one.
	pageIDAt       = 0  // uint64
	pageKindAt     = 8  // uint16
	pageCountAt    = 10 // uint16
	pageOverflowAt = 12 // uint32
	pageHeaderSize = 16

	// The kinds of page that a tree is made of.
	branchPage = 1
	leafPage   = 2

	elementSize = 16

	// An element of a branch page. The position of its key is relative to the element.
	branchKeyPositionAt = 0 // uint32
	branchKeySizeAt     = 4 // uint32
	branchChildAt       = 8 // uint64

	// An element of a leaf page. Its value follows its key.
	leafFlagsAt       = 0  // uint32
	leafKeyPositionAt = 4  // uint32
	leafKeySizeAt     = 8  // uint32
	leafValueSizeAt   = 12 // uint32

	// bucketFlag marks a leaf element whose value is a bucket.
	bucketFlag = 1

	// The header of a bucket. If its root is zero, the bucket's only page follows the header.
	bucketRootAt     = 0 // uint64
	bucketHeaderSize = 16

	// The file begins with two meta pages. The one with the current transaction's ID is valid.
	metaPages         = 2
	metaFreelistAt    = 48 // uint64
	metaTransactionAt = 64 // uint64
	metaFieldsEnd     = 72

	// noFreelist is the freelist's page ID in a database that does not store one.
	noFreelist = math.MaxUint64
)

// maxTreeDepth is far more than the depth of any real database.
const maxTreeDepth = 64

var byteOrder = binary.NativeEndian

// pageCheck says when checkPages reads a database's pages.
type pageCheck int

const (
	checkAlways pageCheck = iota
	// checkUnlessFreelistIsStored reads the pages only if bbolt would read them too.
	checkUnlessFreelistIsStored
)

// checkPages makes it safe to open a database for writing. If the database stores no freelist, bbolt builds one
// by walking the file in a separate goroutine. A bad page there ends the whole process, because that goroutine's
// panic cannot be recovered. So checkPages walks the file first, and returns errCorrupt for a bad page.
func checkPages(path string, when pageCheck) error {
	return viewDatabase(path, func(tx *bolt.Tx) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()

		info, err := file.Stat()
		if err != nil {
			return err
		}

		if tx.Size() > info.Size() {
			return fmt.Errorf("%w: it ends after %d of %d bytes", errCorrupt, info.Size(), tx.Size())
		}

		pageSize := tx.DB().Info().PageSize
		pageCount := tx.Size() / int64(pageSize)
		walker := pageWalker{file: file, pageSize: pageSize, visited: make([]bool, pageCount)}

		if when == checkUnlessFreelistIsStored && walker.storesFreelist(uint64(tx.ID())) {
			return nil
		}

		root := uint64(tx.Cursor().Bucket().Root())

		return walker.checkTree(root, keyRange{}, 0)
	})
}

// pageWalker checks the pages of a database's trees. It does not check the bounds of what it slices from a
// page: withDatabase turns such a panic into errCorrupt.
type pageWalker struct {
	file     io.ReaderAt
	pageSize int
	// visited has an entry for each page of the file.
	visited []bool
	// buffers has one reusable buffer for each depth, because a page is in use while its children are read.
	buffers [maxTreeDepth][]byte
}

// keyRange is the keys from low up to, but not including, high. A nil bound is no limit.
type keyRange struct {
	low, high []byte
}

// storesFreelist reports whether the meta page of the transaction points at a freelist.
func (w *pageWalker) storesFreelist(transactionID uint64) bool {
	meta := make([]byte, metaFieldsEnd)

	for id := range metaPages {
		if _, err := w.file.ReadAt(meta, int64(id*w.pageSize)); err != nil {
			continue
		}

		if byteOrder.Uint64(meta[metaTransactionAt:]) == transactionID {
			return byteOrder.Uint64(meta[metaFreelistAt:]) != noFreelist
		}
	}

	return false
}

// checkTree checks a page and all the pages below it. Their keys must be within the range.
func (w *pageWalker) checkTree(id uint64, keys keyRange, depth int) error {
	if depth == maxTreeDepth {
		return badPage(id, "lies too deep")
	}

	page, err := w.appendPages(w.buffers[depth][:0], id, 1)
	if err != nil {
		return err
	}

	if byteOrder.Uint64(page[pageIDAt:]) != id {
		return badPage(id, "has the ID of another page")
	}

	overflow := uint64(byteOrder.Uint32(page[pageOverflowAt:]))

	page, err = w.appendPages(page, id+1, overflow)
	if err != nil {
		return err
	}

	w.buffers[depth] = page

	return w.checkElements(id, page, keys, depth)
}

// appendPages reads count pages, beginning with the page id, and marks them as visited.
func (w *pageWalker) appendPages(buffer []byte, id, count uint64) ([]byte, error) {
	total := uint64(len(w.visited))

	// id+count is not computed before this check, because it could overflow.
	inBounds := id >= metaPages && id <= total && count <= total-id
	if !inBounds || slices.Contains(w.visited[id:id+count], true) {
		return nil, badPage(id, "is out of bounds, or used twice")
	}

	for i := range count {
		w.visited[id+i] = true
	}

	start := len(buffer)
	length := int(count) * w.pageSize

	buffer = slices.Grow(buffer, length)
	buffer = buffer[:start+length]

	if _, err := w.file.ReadAt(buffer[start:], int64(id)*int64(w.pageSize)); err != nil {
		return nil, err
	}

	return buffer, nil
}

// checkElements checks that a page's keys ascend within the range, and checks the pages that they lead to.
func (w *pageWalker) checkElements(id uint64, page []byte, keys keyRange, depth int) error {
	// Without spare capacity, slicing beyond the page panics instead of reading what an earlier page left.
	page = slices.Clip(page)

	kind := byteOrder.Uint16(page[pageKindAt:])
	count := int(byteOrder.Uint16(page[pageCountAt:]))

	isLeaf := kind == leafPage
	isBranch := kind == branchPage && count > 0

	if !isLeaf && !isBranch {
		return badPage(id, "is neither a branch nor a leaf")
	}

	previous := keys.low

	for i := range count {
		element := page[pageHeaderSize+i*elementSize:]
		key, value := elementContents(element, kind)

		// Only the first key may be equal to the lower bound.
		order := bytes.Compare(key, previous)
		isRepeated := order == 0 && i > 0
		isTooLow := len(key) == 0 || order < 0
		isTooHigh := keys.high != nil && bytes.Compare(key, keys.high) >= 0

		if isRepeated || isTooLow || isTooHigh {
			return badPage(id, "has keys out of order")
		}

		previous = key

		if isLeaf {
			if err := w.checkLeafValue(id, element, value, depth); err != nil {
				return err
			}

			continue
		}

		// A child's keys go from its own element's key up to the next element's.
		childKeys := keyRange{low: key, high: keys.high}
		if i+1 < count {
			childKeys.high, _ = elementContents(element[elementSize:], kind)
		}

		child := byteOrder.Uint64(element[branchChildAt:])
		if err := w.checkTree(child, childKeys, depth+1); err != nil {
			return err
		}
	}

	return nil
}

// checkLeafValue checks the pages of a value that is a bucket. Any other value needs no check.
func (w *pageWalker) checkLeafValue(id uint64, element, value []byte, depth int) error {
	isBucket := byteOrder.Uint32(element[leafFlagsAt:])&bucketFlag != 0
	if !isBucket {
		return nil
	}

	root := byteOrder.Uint64(value[bucketRootAt:])
	if root != 0 {
		return w.checkTree(root, keyRange{}, depth+1)
	}

	// A small bucket has its only page inside the value.
	return w.checkElements(id, value[bucketHeaderSize:], keyRange{}, depth)
}

// elementContents returns the key and the value that an element points at. A branch's element has no value.
func elementContents(element []byte, kind uint16) (key, value []byte) {
	if kind == branchPage {
		position := byteOrder.Uint32(element[branchKeyPositionAt:])
		keySize := byteOrder.Uint32(element[branchKeySizeAt:])
		fromKey := element[position:]

		return fromKey[:keySize], nil
	}

	position := byteOrder.Uint32(element[leafKeyPositionAt:])
	keySize := byteOrder.Uint32(element[leafKeySizeAt:])
	valueSize := byteOrder.Uint32(element[leafValueSizeAt:])

	fromKey := element[position:]
	fromValue := fromKey[keySize:]

	return fromKey[:keySize], fromValue[:valueSize]
}

func badPage(id uint64, problem string) error {
	return fmt.Errorf("%w: page %d %s", errCorrupt, id, problem)
}
