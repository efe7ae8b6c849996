package format

import (
	"io"
	"sync"
)

// blocksAhead is how many blocks may wait for the consumer. It is enough for decompression to continue while
// a restore commits a transaction.
const blocksAhead = 24

var blockPool = sync.Pool{
	New: func() any { return new([blockSize]byte) },
}

// readAhead reads a stream in a goroutine of its own. One processor can then decompress and hash a delta,
// while another parses the events and writes them.
type readAhead struct {
	blocks chan []byte
	quit   chan struct{}

	// current is the block that Read is returning, and offset is how much of it has been returned.
	current []byte
	offset  int

	// finalErr is the error that ended the stream, such as io.EOF. Only the goroutine may use it until blocks
	// is closed.
	finalErr error
}

// startReadAhead starts to read r. The caller must call stop.
func startReadAhead(r io.Reader) *readAhead {
	ahead := &readAhead{
		blocks: make(chan []byte, blocksAhead),
		quit:   make(chan struct{}),
	}

	go ahead.produce(r)

	return ahead
}

func (a *readAhead) produce(r io.Reader) {
	defer close(a.blocks)

	for a.finalErr == nil {
		block := blockPool.Get().(*[blockSize]byte)

		n, err := readFull(r, block[:])
		a.finalErr = err

		select {
		case a.blocks <- block[:n]:
		case <-a.quit:
			return
		}
	}
}

func (a *readAhead) Read(p []byte) (int, error) {
	for a.offset == len(a.current) {
		a.releaseCurrent()

		block, open := <-a.blocks
		if !open {
			return 0, a.finalErr
		}

		a.current = block
	}

	n := copy(p, a.current[a.offset:])
	a.offset += n

	return n, nil
}

// releaseCurrent returns the current block, if there is one, to the pool.
func (a *readAhead) releaseCurrent() {
	if a.current == nil {
		return
	}

	// This conversion gives back the array that the slice was cut from. It does not copy.
	block := (*[blockSize]byte)(a.current[:blockSize])
	blockPool.Put(block)

	a.current = nil
	a.offset = 0
}

// stop ends the goroutine. When it returns, the underlying reader is no longer in use.
func (a *readAhead) stop() {
	close(a.quit)

	for {
		_, open := <-a.blocks
		if !open {
			return
		}
	}
}
