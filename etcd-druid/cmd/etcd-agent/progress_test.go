package main

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// showHalfAndAll shows the end twice, which must be printed only once.
func showHalfAndAll(bar *progressBar) {
	bar.show(1024, 2048)
	bar.show(2048, 2048)
	bar.show(2048, 2048)
	bar.erase()
}

func TestProgressIsPlainLinesWithoutATerminal(t *testing.T) {
	var output strings.Builder

	showHalfAndAll(newProgressBar(&output, "Restoring"))

	NewWithT(t).Expect(output.String()).To(Equal(
		"Restoring  50%  1.0 KiB of 2.0 KiB\n" +
			"Restoring 100%  2.0 KiB of 2.0 KiB\n"))
}

func TestProgressIsABarOnATerminal(t *testing.T) {
	var output strings.Builder
	bar := newProgressBar(&output, "Restoring")
	bar.isTerminal = true

	showHalfAndAll(bar)

	NewWithT(t).Expect(output.String()).To(Equal(
		"\rRestoring [===============               ]  50%  1.0 KiB of 2.0 KiB\x1b[K" +
			"\rRestoring [==============================] 100%  2.0 KiB of 2.0 KiB\x1b[K" +
			"\r\x1b[K"))
}
