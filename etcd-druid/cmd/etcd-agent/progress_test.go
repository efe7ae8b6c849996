package main

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestProgressIsABarOnlyOnATerminal(t *testing.T) {
	for terminal, expected := range map[bool]string{
		false: "Restoring  50%  1.0 KiB of 2.0 KiB\nRestoring 100%  2.0 KiB of 2.0 KiB\n",
		true: "\rRestoring [===============               ]  50%  1.0 KiB of 2.0 KiB\x1b[K" +
			"\rRestoring [==============================] 100%  2.0 KiB of 2.0 KiB\x1b[K\r\x1b[K",
	} {
		var output strings.Builder
		bar := newProgressBar(&output, "Restoring")
		bar.terminal = bar.terminal || terminal
		for _, done := range []int64{1024, 2048, 2048} {
			bar.show(done, 2048)
		}

		bar.end()
		NewWithT(t).Expect(output.String()).To(Equal(expected))
	}
}
