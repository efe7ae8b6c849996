package sidecar

import (
	"bufio"
	"errors"
	"hash/crc32"
	"io"
	"os"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

const spoolBufferSize = 256 << 10

// spool compresses a snapshot into a temporary file, so that etcd never has to wait for an upload. The data passes
// from compressor through buffer to file.
type spool struct {
	compressor io.WriteCloser
	buffer     *bufio.Writer
	file       *spoolFile
	// progress is called while the content is uploaded and read back.
	progress func()
}

func newSpool(dir string, compression format.Compression) (*spool, error) {
	file, err := newSpoolFile(dir)
	if err != nil {
		return nil, err
	}

	buffer := bufio.NewWriterSize(file, spoolBufferSize)

	return &spool{
		compressor: format.Compress(buffer, compression),
		buffer:     buffer,
		file:       file,
		progress:   func() {},
	}, nil
}

func (s *spool) Write(data []byte) (int, error) {
	return s.compressor.Write(data)
}

// finish writes the rest of the data to the file. Only after it are the file's size and checksum final.
func (s *spool) finish() error {
	if err := s.compressor.Close(); err != nil {
		return err
	}

	return s.buffer.Flush()
}

// reader returns a new reader for the compressed content of a finished spool.
func (s *spool) reader() *io.SectionReader {
	content := progressReaderAt{reader: s.file.handle, progress: s.progress}

	return io.NewSectionReader(content, 0, s.file.size)
}

// discard frees the spool's space on disk.
func (s *spool) discard() {
	_ = s.file.handle.Close()
}

// spoolFile is a temporary file that knows the size and checksum of its content. It is never synced, because it does
// not outlive the process.
type spoolFile struct {
	handle *os.File
	// disk is the directory that holds the file.
	disk     volume.Volume
	size     int64
	checksum uint32
}

func newSpoolFile(dir string) (*spoolFile, error) {
	handle, err := os.CreateTemp(dir, "snapshot")
	if err != nil {
		return nil, err
	}

	// The open file stays usable without its name, and a crash cannot leave it behind.
	if err := os.Remove(handle.Name()); err != nil {
		closeErr := handle.Close()
		return nil, errors.Join(err, closeErr)
	}

	return &spoolFile{handle: handle, disk: volume.Volume(dir)}, nil
}

func (f *spoolFile) Write(data []byte) (int, error) {
	// A backup must fail before it takes the space that etcd needs.
	if err := f.disk.CheckReserve(); err != nil {
		return 0, err
	}

	n, err := f.handle.Write(data)
	f.size += int64(n)
	f.checksum = crc32.Update(f.checksum, crc32.IEEETable, data[:n])

	return n, err
}
