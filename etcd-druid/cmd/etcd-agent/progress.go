package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

const (
	barWidth = 30

	// The shortest time between two updates, on a terminal and in a log.
	terminalUpdatePeriod = 100 * time.Millisecond
	logUpdatePeriod      = 2 * time.Second

	// clearToEndOfLine is an ANSI escape sequence.
	clearToEndOfLine = "\x1b[K"
)

// progressBar shows how many bytes are done. On a terminal it redraws one line. Elsewhere it prints a new line every
// few seconds.
type progressBar struct {
	out        io.Writer
	label      string
	isTerminal bool

	lastText    string
	lastShownAt time.Time
}

func newProgressBar(out io.Writer, label string) *progressBar {
	return &progressBar{out: out, label: label, isTerminal: isTerminal(out)}
}

// isTerminal reports whether out is a terminal that can redraw a line.
func isTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	if !isFile {
		return false
	}

	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (b *progressBar) show(done, total int64) {
	if total <= 0 {
		return
	}

	// The end is always shown.
	if done < total && time.Since(b.lastShownAt) < b.updatePeriod() {
		return
	}

	percent := 100 * done / total
	text := fmt.Sprintf("%3d%%  %s of %s", percent, formatBytes(done), formatBytes(total))
	if text == b.lastText {
		return
	}

	b.lastShownAt = time.Now()
	b.lastText = text

	if !b.isTerminal {
		fmt.Fprintln(b.out, b.label, text)
		return
	}

	filled := strings.Repeat("=", int(barWidth*done/total))
	fmt.Fprintf(b.out, "\r%s [%-*s] %s%s", b.label, barWidth, filled, text, clearToEndOfLine)
}

func (b *progressBar) updatePeriod() time.Duration {
	if b.isTerminal {
		return terminalUpdatePeriod
	}

	return logUpdatePeriod
}

// erase removes the bar from a terminal, so that other text can follow. A later call of show draws it again.
func (b *progressBar) erase() {
	if b.isTerminal && b.lastText != "" {
		fmt.Fprint(b.out, "\r"+clearToEndOfLine)
		b.lastText = ""
	}
}
