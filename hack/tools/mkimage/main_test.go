package main

import (
	"archive/tar"
	"bytes"
	"crypto/x509"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}

	return value
}

func build(t *testing.T) string {
	t.Helper()

	dir := t.TempDir()
	program := filepath.Join(dir, "program")
	if err := os.WriteFile(program, []byte("code"), 0o600); err != nil {
		t.Fatal(err)
	}

	opts := options{
		tag:        "example.test/tool:1",
		output:     filepath.Join(dir, "image.tar"),
		arch:       "arm64",
		user:       "65532",
		entrypoint: "/bin/tool",
		programs:   []string{program + ":/bin/tool"},
	}
	if err := write(opts); err != nil {
		t.Fatal(err)
	}

	return opts.output
}

func TestImageHoldsProgramAndRoots(t *testing.T) {
	image := must(tarball.ImageFromPath(build(t), nil))
	if err := validate.Image(image); err != nil {
		t.Fatal(err)
	}

	file := must(image.ConfigFile())
	if file.Architecture != "arm64" || file.Config.User != "65532" {
		t.Errorf("the configuration is %+v", file)
	}

	if !slices.Equal(file.Config.Entrypoint, []string{"/bin/tool"}) {
		t.Errorf("the entry point is %q", file.Config.Entrypoint)
	}

	contents := map[string][]byte{}
	modes := map[string]int64{}
	files := tar.NewReader(mutate.Extract(image))

	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		}

		if err != nil {
			t.Fatal(err)
		}

		contents[header.Name] = must(io.ReadAll(files))
		modes[header.Name] = header.Mode
	}

	if string(contents["bin/tool"]) != "code" || modes["bin/tool"] != 0o755 {
		t.Errorf("bin/tool holds %q with mode %o", contents["bin/tool"], modes["bin/tool"])
	}

	if !x509.NewCertPool().AppendCertsFromPEM(contents[caBundlePath]) {
		t.Error("the image holds no root certificate")
	}
}

func TestImageIsReproducible(t *testing.T) {
	first := must(os.ReadFile(build(t)))
	second := must(os.ReadFile(build(t)))

	if !bytes.Equal(first, second) {
		t.Error("two builds of the same input differ")
	}
}
