package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/golden"
)

// renderReleasedManifests returns the children of each manifest that the first release accepted, by file name.
// It is given the StatefulSets that the release made of them, as the operator is after an upgrade.
func renderReleasedManifests(t *testing.T) map[string]string {
	t.Helper()
	g := NewWithT(t)

	files, err := filepath.Glob("testdata/v1/manifests/*.yaml")
	g.Expect(files, err).NotTo(BeEmpty())

	rendered := map[string]string{}
	for _, file := range files {
		sets := filepath.Join("testdata", "v1", "statefulsets", filepath.Base(file))
		children, _, err := render(t, "", "-f", file, "-f", sets, "-n", "default")
		g.Expect(err).NotTo(HaveOccurred(), file)

		rendered[filepath.Base(file)] = children
	}

	return rendered
}

func TestGoldenRenders(t *testing.T) {
	for name, children := range renderReleasedManifests(t) {
		golden.Check(t, filepath.Join("testdata", "golden", name), children)
	}
}

// A pod whose revision differs from its group's is restarted, so -update never rewrites these.
func TestUpgradingTheOperatorChangesNoPodRevision(t *testing.T) {
	g := NewWithT(t)

	text, err := os.ReadFile("testdata/v1/revisions.yaml")
	g.Expect(err).NotTo(HaveOccurred())

	var released map[string]string
	g.Expect(yaml.UnmarshalStrict(text, &released)).To(Succeed())

	revisions := map[string]string{}
	for _, children := range renderReleasedManifests(t) {
		for _, set := range childrenOfKind[appsv1.StatefulSet](t, children, "StatefulSet") {
			revisions[set.Name] = set.Spec.Template.Annotations["doris.quartet.dev/revision"]
		}
	}

	g.Expect(revisions).To(Equal(released))
}

// childrenOfKind picks objects out of what the render command has printed.
func childrenOfKind[T any](t *testing.T, children, kind string) []T {
	t.Helper()
	g := NewWithT(t)

	var objects []T
	for document := range strings.SplitSeq(children, "\n---\n") {
		var header metav1.TypeMeta
		g.Expect(yaml.Unmarshal([]byte(document), &header)).To(Succeed())

		if header.Kind != kind {
			continue
		}

		var object T
		g.Expect(yaml.Unmarshal([]byte(document), &object)).To(Succeed())
		objects = append(objects, object)
	}

	return objects
}
