package format

import (
	"io"
	"sync"
)

// blocksAhead lets the unpacking go on while a restore commits a transaction.
const blocksAhead = 24

var blockPool = sync.Pool{New: func() any { return new([blockSize]byte) }}

// readAhead unpacks and hashes on a second processor, while the first parses and writes.
type readAhead struct {
	blocks  chan []byte
	quit    chan struct{}
	current []byte
	offset  int
	// end is set before blocks is closed.
	end error
}

func startReadAhead(r io.Reader) *readAhead {
	a := &readAhead{blocks: make(chan []byte, blocksAhead), quit: make(chan struct{})}
	go func() {
		defer close(a.blocks)

		for a.end == nil {
			block := blockPool.Get().(*[blockSize]byte)
			var n int
			n, a.end = fill(r, block[:])
			select {
			case a.blocks <- block[:n]:
			case <-a.quit:
				return
			}
		}
	}()

	return a
}

func (a *readAhead) Read(p []byte) (int, error) {
	for a.offset == len(a.current) {
		if a.current != nil {
			blockPool.Put((*[blockSize]byte)(a.current[:blockSize]))
		}

		a.current = <-a.blocks
		a.offset = 0
		if a.current == nil {
			return 0, a.end
		}
	}

	n := copy(p, a.current[a.offset:])
	a.offset += n

	return n, nil
}

// stop returns once the underlying reader is no longer in use.
func (a *readAhead) stop() {
	close(a.quit)

	for open := true; open; {
		_, open = <-a.blocks
	}
}
