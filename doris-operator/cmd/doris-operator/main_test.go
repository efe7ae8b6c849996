package main

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/cli"
)

// The tests of this package run the render command, which needs no API server. This file has their helpers.

// output is what the render command has printed.
type output struct {
	children string
	warnings string
}

func runRender(t *testing.T, stdin string, args ...string) (output, error) {
	t.Helper()

	var stdout, stderr bytes.Buffer

	command := cli.Command(operator())
	command.SetArgs(append([]string{"render"}, args...))
	command.SetIn(strings.NewReader(stdin))
	command.SetOut(&stdout)
	command.SetErr(&stderr)

	err := command.ExecuteContext(t.Context())

	return output{children: stdout.String(), warnings: stderr.String()}, err
}

// render renders a manifest that must be valid.
func render(t *testing.T, manifest string, args ...string) output {
	t.Helper()

	result, err := runRender(t, manifest, append([]string{"-f", "-"}, args...)...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return result
}

// expectRefused checks that rendering a manifest fails, with the text in the error.
func expectRefused(t *testing.T, manifest, text string) {
	t.Helper()

	_, err := runRender(t, manifest, "-f", "-")
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring(text)), manifest)
}

// podTemplates returns the templates of the rendered StatefulSets, by the StatefulSets' names.
func (o output) podTemplates(t *testing.T) map[string]corev1.PodTemplateSpec {
	t.Helper()
	g := NewWithT(t)

	templates := map[string]corev1.PodTemplateSpec{}

	for document := range strings.SplitSeq(o.children, "\n---\n") {
		var header metav1.TypeMeta
		g.Expect(yaml.Unmarshal([]byte(document), &header)).To(Succeed())

		if header.Kind != "StatefulSet" {
			continue
		}

		var set appsv1.StatefulSet
		g.Expect(yaml.Unmarshal([]byte(document), &set)).To(Succeed())

		templates[set.Name] = set.Spec.Template
	}

	return templates
}

// classicManifest returns a DorisCluster called "db".
func classicManifest(spec string) string {
	return namedClassicManifest("db", spec)
}

func namedClassicManifest(name, spec string) string {
	const format = "{apiVersion: doris.selectdb.com/v1, kind: DorisCluster, metadata: {name: %s}, spec: %s}\n"

	return fmt.Sprintf(format, name, spec)
}

// disaggregatedManifest returns a DorisDisaggregatedCluster called "db". It has a meta service, and the given fields
// in its spec.
func disaggregatedManifest(fields string) string {
	return namedDisaggregatedManifest("db", fields)
}

func namedDisaggregatedManifest(name, fields string) string {
	const format = `
apiVersion: disaggregated.cluster.doris.com/v1
kind: DorisDisaggregatedCluster
metadata: {name: %s}
spec: {metaService: {image: ms, fdb: {address: 'a:b@fdb:4501'}}, %s}
`

	return fmt.Sprintf(format, name, fields)
}

// withConf adds the ConfigMap "c" to a manifest. It has one file.
func withConf(manifest, fileName, text string) string {
	const format = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {%s: %q}}"

	return manifest + fmt.Sprintf(format, fileName, text)
}

// withFEConf returns a DorisCluster whose FEs have the given fe.conf.
func withFEConf(text string) string {
	manifest := classicManifest("{feSpec: {image: fe, configMapInfo: {configMapName: c}}}")

	return withConf(manifest, "fe.conf", text)
}
