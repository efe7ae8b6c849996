package golden

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

// Sample decodes a YAML or JSON file that a release wrote. A field that T no longer has fails the test.
func Sample[T any](t testing.TB, path string) *T {
	t.Helper()

	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}

	sample := new(T)
	if err := yaml.UnmarshalStrict(text, sample); err != nil {
		t.Fatalf("%s no longer opens: %v", path, err)
	}

	return sample
}

// Whole fails the test unless decoded, written as JSON again, says exactly what stored does.
func Whole(t testing.TB, stored []byte, decoded any) {
	t.Helper()

	again, err := json.Marshal(decoded)
	if err != nil {
		t.Fatal(err)
	}

	if diff := cmp.Diff(parse(t, stored), parse(t, again)); diff != "" {
		t.Errorf("a stored %T is not read whole (-stored +read):\n%s", decoded, diff)
	}
}

// WholeFile is Sample for a JSON file that must be read whole.
func WholeFile[T any](t testing.TB, path string) *T {
	t.Helper()

	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}

	sample := Sample[T](t, path)
	Whole(t, stored, sample)

	return sample
}

func parse(t testing.TB, text []byte) any {
	t.Helper()

	// A float64 would hide a change in the last digits of an ID or a revision.
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()

	var value any
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}

	return value
}
