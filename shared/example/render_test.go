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
	g.Expect(output).To(MatchRegexp(
		`(?s)<h1>Hello</h1>.*kind: ConfigMap.*kind: Deployment.*namespace: blue.*replicas: 2.*kind: Service`))
}

func TestRenderAppliesDefaultsAndFindsReferencesInTheFile(t *testing.T) {
	g := NewWithT(t)

	const source = `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: source}, data: {index.html: referred}}`

	output, err := execute(t.Context(), manifest("{pageFrom: source}")+source, "render", "-f", "-")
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

	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	g.Expect(err).NotTo(HaveOccurred())

	asJSON, err := yaml.YAMLToJSON(data)
	g.Expect(err).NotTo(HaveOccurred())

	variants := map[string]string{
		"CRLF":            strings.ReplaceAll("---\n"+plain+"---\n", "\n", "\r\n"),
		"byte-order mark": "\uFEFF---\n" + plain,
		"UTF-16":          utf16,
		"empty documents": "# A comment\n---\n---\n" + plain + "---\n",
		"JSON":            string(asJSON),
		"a list":          `{"apiVersion": "v1", "kind": "List", "items": [` + string(asJSON) + `]}`,
		"with a status":   plain + "status: {observedGeneration: 3}\n",
	}

	for name, variant := range variants {
		g.Expect(execute(t.Context(), variant, "render", "-f", "-")).To(Equal(want), name)
	}
}

func TestRenderNamesWhatIsWrong(t *testing.T) {
	wrongVersion := strings.Replace(manifest("{page: b}"), "v1alpha1", "v1", 1)
	capitalisedName := strings.Replace(manifest("{}"), "hello", "Hello", 1)

	tests := []struct{ input, complaint string }{
		{input: manifest("{page: a, replica: 2}"), complaint: "spec.replica: unknown field"},
		{input: manifest("{page: a, replicas: two}"), complaint: "spec.replicas"},
		{input: manifest("{page: a, replicas: 0}"), complaint: "spec.replicas"},
		{input: manifest("{page: a, page: b}"), complaint: `key "page" already set`},
		{input: manifest("{page: a, pageFrom: b}"), complaint: "set either page or pageFrom"},
		{input: manifest("{pageFrom: missing}"), complaint: "spec.pageFrom: there is no ConfigMap missing"},
		{input: manifest("{page: a}") + "---\nname: x\n", complaint: "document 2: it is not a Kubernetes object"},
		{
			input:     manifest("{page: a}") + "---\n" + wrongVersion,
			complaint: "Website hello: write it as kind Website with apiVersion",
		},
		{input: manifest("{page: a"), complaint: "document 1"},
		{input: capitalisedName, complaint: "metadata.name"},
		{input: "", complaint: "found no kind Website with apiVersion example.quartet.dev/v1alpha1"},
		{input: strings.Repeat("#", 17<<20), complaint: "larger than 16 MiB"},
	}

	for _, test := range tests {
		output, err := execute(t.Context(), test.input, "render", "-f", "-")

		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(test.complaint)))
		NewWithT(t).Expect(output).To(BeEmpty())
	}
}
