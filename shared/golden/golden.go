// Package golden compares what the code does today with files that are checked in.
//
// A golden file holds a render, which may change on purpose: `go test -update` rewrites it. A sample
// holds what a release stored, and is never rewritten.
package golden

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Check fails the test, with a diff, unless the file at path holds got.
func Check(t testing.TB, path, got string) {
	t.Helper()

	if *update {
		write(t, path, got)
		return
	}

	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; run the test with -update to create the file", err)
	}

	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs (-file +now). If that is intended, run the test with -update:\n%s", path, diff)
	}
}

func write(t testing.TB, path, text string) {
	t.Helper()

	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}

	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
