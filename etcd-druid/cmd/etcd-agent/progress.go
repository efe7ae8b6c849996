package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"
)

const barWidth = 30

// progressBar redraws one line on a terminal. Elsewhere it writes a line now and then.
type progressBar struct {
	out      io.Writer
	label    string
	terminal bool
	shown    time.Time
	line     string
}

func newProgressBar(out io.Writer, label string) *progressBar {
	file, isFile := out.(*os.File)
	return &progressBar{
		out:      out,
		label:    label,
		terminal: isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb",
	}
}

func (b *progressBar) show(done, total int64) {
	pause := 2 * time.Second
	if b.terminal {
		pause = 100 * time.Millisecond
	}

	if total <= 0 || done < total && time.Since(b.shown) < pause {
		return
	}

	line := fmt.Sprintf("%3d%%  %s of %s", 100*done/total, humanize.IBytes(uint64(done)), humanize.IBytes(uint64(total)))
	if line == b.line {
		return
	}

	b.shown = time.Now()
	b.line = line
	if b.terminal {
		fmt.Fprintf(b.out, "\r%s [%-*s] %s\x1b[K", b.label, barWidth, strings.Repeat("=", int(barWidth*done/total)), line)
	} else {
		fmt.Fprintln(b.out, b.label, line)
	}
}

// end takes the bar off a terminal, so that other text can follow.
func (b *progressBar) end() {
	if b.terminal && b.line != "" {
		fmt.Fprint(b.out, "\r\x1b[K")
		b.line = ""
	}
}
