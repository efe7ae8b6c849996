// Package stored has samples of what release 0.1.0 stored in a provider's cluster, a client's cluster and Ceph, once
// the client "shop" had both of its claims. Its tests check that this release still reads them, and the provider's
// upgrade test runs both programs on them.
//
// The files in testdata are never rewritten. The keys in them are valid nowhere outside these tests.
package stored

import (
	"embed"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

//go:embed testdata/v1
var samples embed.FS

// The names of the samples.
const (
	Provider = "provider.yaml"
	Client   = "client.yaml"
	// CephUsers is a keyring, with the users' caps.
	CephUsers = "ceph-users.txt"
)

// Text returns a sample as it was written.
func Text(t testing.TB, name string) string {
	t.Helper()

	text, err := samples.ReadFile("testdata/v1/" + name)
	if err != nil {
		t.Fatal(err)
	}

	return string(text)
}

// Objects returns the Kubernetes objects of a sample.
func Objects(t testing.TB, name string) []*unstructured.Unstructured {
	t.Helper()

	documents := strings.TrimPrefix(Text(t, name), "---\n")

	var objects []*unstructured.Unstructured
	for document := range strings.SplitSeq(documents, "\n---\n") {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(document), object); err != nil {
			t.Fatalf("reading %s: %v", name, err)
		}

		objects = append(objects, object)
	}

	return objects
}
