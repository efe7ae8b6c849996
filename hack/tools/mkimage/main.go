// Command mkimage packs static programs into an image archive that Docker and kind can load. It
// needs no daemon and no base image, and the same input gives the same bytes.
//
//	mkimage -tag NAME -output FILE [flags] SOURCE:DESTINATION...
package main

import (
	"archive/tar"
	"bytes"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

const caBundlePath = "etc/ssl/certs/ca-certificates.crt"

const (
	fileMode    = 0o644
	programMode = 0o755
)

type options struct {
	tag        string
	output     string
	arch       string
	user       string
	entrypoint string
	cmd        string
	// programs are the arguments, each of the form SOURCE:DESTINATION.
	programs []string
}

func main() {
	var opts options

	flag.StringVar(&opts.tag, "tag", "", "the image's name")
	flag.StringVar(&opts.output, "output", "", "the archive to write")
	flag.StringVar(&opts.arch, "arch", runtime.GOARCH, "the programs' architecture")
	flag.StringVar(&opts.user, "user", "", "the user to run as")
	flag.StringVar(&opts.entrypoint, "entrypoint", "", "the entry point")
	flag.StringVar(&opts.cmd, "cmd", "", "the default command")
	flag.Parse()

	opts.programs = flag.Args()

	if err := write(opts); err != nil {
		fmt.Fprintln(os.Stderr, "mkimage:", err)
		os.Exit(1)
	}
}

func write(opts options) error {
	tag, err := name.NewTag(opts.tag, name.StrictValidation)
	if err != nil {
		return fmt.Errorf("-tag: %w", err)
	}

	files, err := fileSystem(opts.programs)
	if err != nil {
		return err
	}

	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files)), nil }

	layer, err := tarball.LayerFromOpener(open, tarball.WithCompressedCaching)
	if err != nil {
		return err
	}

	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: opts.arch,
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User:       opts.user,
			Entrypoint: strings.Fields(opts.entrypoint),
			Cmd:        strings.Fields(opts.cmd),
			Env:        []string{"PATH=/usr/local/bin:/usr/bin:/bin"},
		},
	})
	if err != nil {
		return err
	}

	image, err = mutate.AppendLayers(image, layer)
	if err != nil {
		return err
	}

	return tarball.WriteToFile(opts.output, tag, image)
}

// fileSystem returns a tar archive of the programs and of Mozilla's root certificates.
func fileSystem(programs []string) ([]byte, error) {
	if len(programs) == 0 {
		return nil, errors.New("name at least one SOURCE:DESTINATION")
	}

	var buffer bytes.Buffer

	archive := tar.NewWriter(&buffer)

	if err := addFile(archive, caBundlePath, fileMode, rootCertificates()); err != nil {
		return nil, err
	}

	if err := addPrograms(archive, programs); err != nil {
		return nil, err
	}

	if err := archive.Close(); err != nil {
		return nil, err
	}

	return buffer.Bytes(), nil
}

// addPrograms stores each source once. Any further destination of the same source becomes a hard link.
func addPrograms(archive *tar.Writer, programs []string) error {
	storedAt := map[string]string{}

	for _, program := range programs {
		// This also cuts off the destination's leading slash, which paths in a layer do not have.
		source, destination, ok := strings.Cut(program, ":/")
		if !ok {
			return fmt.Errorf("%q is not SOURCE:DESTINATION with an absolute destination", program)
		}

		if first, found := storedAt[source]; found {
			link := &tar.Header{Name: destination, Mode: programMode, Typeflag: tar.TypeLink, Linkname: first}
			if err := archive.WriteHeader(link); err != nil {
				return err
			}

			continue
		}

		content, err := os.ReadFile(source)
		if err != nil {
			return err
		}

		if err := addFile(archive, destination, programMode, content); err != nil {
			return err
		}

		storedAt[source] = destination
	}

	return nil
}

func addFile(archive *tar.Writer, path string, mode int64, content []byte) error {
	header := &tar.Header{Name: path, Mode: mode, Size: int64(len(content))}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}

	_, err := archive.Write(content)

	return err
}

func rootCertificates() []byte {
	var roots []byte

	for root := range bundle.Roots() {
		// A PEM file cannot say that a root is only partly trusted.
		if root.Constraint == nil {
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}

	return roots
}
