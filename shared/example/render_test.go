package main

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"
)

func TestRenderPrintsTheChildren(t *testing.T) {
	g := NewWithT(t)
	output, err := execute(t.Context(), "", "render", "-f", "website.yaml", "-n", "blue")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(output).To(MatchRegexp(`(?s)<h1>Hello</h1>.*kind: ConfigMap.*kind: Deployment.*namespace: blue.*replicas: 2.*kind: Service`))
}

func TestRenderAppliesDefaultsAndFindsReferencesInTheFile(t *testing.T) {
	g := NewWithT(t)
	output, err := execute(t.Context(),
		manifest("{pageFrom: source}")+"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: source}, data: {index.html: referred}}", "render", "-f", "-")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(output).To(And(ContainSubstring("index.html: referred"), ContainSubstring("replicas: 1")))
}

func TestRenderReadsFilesAsPeopleSaveThem(t *testing.T) {
	g := NewWithT(t)
	data, err := os.ReadFile("website.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	plain := string(data)
	want, err := execute(t.Context(), plain, "render", "-f", "-")
	g.Expect(err).NotTo(HaveOccurred())
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	g.Expect(err).NotTo(HaveOccurred())
	json, err := yaml.YAMLToJSON(data)
	g.Expect(err).NotTo(HaveOccurred())

	for name, variant := range map[string]string{
		"CRLF":            strings.ReplaceAll("---\n"+plain+"---\n", "\n", "\r\n"),
		"byte-order mark": "\uFEFF---\n" + plain,
		"UTF-16":          wide,
		"empty documents": "# A comment\n---\n---\n" + plain + "---\n",
		"JSON":            string(json),
		"a list":          `{"apiVersion": "v1", "kind": "List", "items": [` + string(json) + `]}`,
		"with a status":   plain + "status: {observedGeneration: 3}\n",
	} {
		g.Expect(execute(t.Context(), variant, "render", "-f", "-")).To(Equal(want), name)
	}
}

func TestRenderNamesWhatIsWrong(t *testing.T) {
	for input, complaint := range map[string]string{
		manifest("{page: a, replica: 2}"):        "spec.replica: unknown field",
		manifest("{page: a, replicas: two}"):     "spec.replicas",
		manifest("{page: a, replicas: 0}"):       "spec.replicas",
		manifest("{page: a, page: b}"):           `key "page" already set`,
		manifest("{page: a, pageFrom: b}"):       "set either page or pageFrom",
		manifest("{pageFrom: missing}"):          "spec.pageFrom: there is no ConfigMap missing",
		manifest("{page: a}") + "---\nname: x\n": "document 2: it is not a Kubernetes object",
		manifest("{page: a}") + "---\n" + strings.Replace(manifest("{page: b}"), "v1alpha1", "v1", 1): "Website hello: write it as kind Website with apiVersion",
		manifest("{page: a"): "document 1",
		strings.Replace(manifest("{}"), "hello", "Hello", 1): "metadata.name",
		"":                          "found no kind Website with apiVersion example.quartet.dev/v1alpha1",
		strings.Repeat("#", 17<<20): "larger than 16 MiB",
	} {
		output, err := execute(t.Context(), input, "render", "-f", "-")
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(complaint)))
		NewWithT(t).Expect(output).To(BeEmpty())
	}
}
