package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

const (
	// requireEnv turns the skip for a missing program into a failure.
	requireEnv = "QUARTET_REQUIRE_PROGRAMS"
	// referenceEnv names a directory of upstream schemas and examples, which is no part of the project.
	referenceEnv = "QUARTET_REFERENCE"
)

// Program returns the path that FindProgram finds. Without one it skips the test, or fails it if
// QUARTET_REQUIRE_PROGRAMS is set.
func Program(t testing.TB, name string) string {
	t.Helper()

	path, err := FindProgram(name)
	if err != nil {
		skipUnlessRequired(t, err)
	}

	return path
}

func skipUnlessRequired(t testing.TB, missing error) {
	t.Helper()

	if os.Getenv(requireEnv) != "" {
		t.Fatal(missing)
	}

	t.Skip(missing)
}

// FindProgram returns the path of a program such as "kube-apiserver", "etcd-3.6" or "helm". It looks
// in KUBEBUILDER_ASSETS, then in .cache/bin of the working directory and those above it, then on PATH.
func FindProgram(name string) (string, error) {
	var candidates []string
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		candidates = append(candidates, filepath.Join(assets, name))
	}

	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}

	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		candidates = append(candidates, filepath.Join(dir, ".cache", "bin", name))
	}

	for _, candidate := range append(candidates, name) {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}

	return "", fmt.Errorf("%s is not installed: run `make test` once, or `hack/install-tools %[1]s`", name)
}

// Reference returns the directory that QUARTET_REFERENCE names, and skips the test if it names none.
func Reference(t testing.TB) string {
	t.Helper()

	dir := os.Getenv(referenceEnv)
	if dir == "" {
		t.Skipf("set %s to a directory that holds upstream's schemas and examples", referenceEnv)
	}

	return dir
}
