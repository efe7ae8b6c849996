package main

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/golden"
)

const revisionAnnotation = "doris.quartet.dev/revision"

// renderReleasedManifests renders each manifest that release 0.1.0 accepted, and returns the results by file name.
// It also passes in the StatefulSets that the release created, since the operator finds those after an upgrade.
func renderReleasedManifests(t *testing.T) map[string]output {
	t.Helper()
	g := NewWithT(t)

	manifests, err := filepath.Glob("testdata/v1/manifests/*.yaml")
	g.Expect(manifests, err).NotTo(BeEmpty())

	results := map[string]output{}

	for _, manifest := range manifests {
		name := filepath.Base(manifest)
		statefulSets := filepath.Join("testdata", "v1", "statefulsets", name)

		result, err := runRender(t, "", "-f", manifest, "-f", statefulSets, "-n", "default")
		g.Expect(err).NotTo(HaveOccurred(), manifest)

		results[name] = result
	}

	return results
}

func TestGoldenRenders(t *testing.T) {
	for name, result := range renderReleasedManifests(t) {
		golden.Check(t, filepath.Join("testdata", "golden", name), result.children)
	}
}

// The operator restarts a pod whose revision differs from its group's. So -update never rewrites revisions.yaml.
func TestUpgradingTheOperatorChangesNoPodRevision(t *testing.T) {
	g := NewWithT(t)

	text, err := os.ReadFile("testdata/v1/revisions.yaml")
	g.Expect(err).NotTo(HaveOccurred())

	var released map[string]string
	g.Expect(yaml.UnmarshalStrict(text, &released)).To(Succeed())

	revisions := map[string]string{}
	for _, result := range renderReleasedManifests(t) {
		for name, template := range result.podTemplates(t) {
			revisions[name] = template.Annotations[revisionAnnotation]
		}
	}

	g.Expect(revisions).To(Equal(released))
}
