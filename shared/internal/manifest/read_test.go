package manifest_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/internal/manifest"
)

const (
	header    = "apiVersion: v1\nkind: ConfigMap\n"
	flowStyle = `{"apiVersion": "v1", "kind": "ConfigMap"}` + "\n"
)

// repeating returns a document with a text of that size, and that many aliases of the text.
func repeating(size, times int) string {
	return header + "text: &text " + strings.Repeat("x", size) + "\ncopies:\n" + strings.Repeat("- *text\n", times)
}

func TestEveryDocumentIsReadWhateverEndsTheLines(t *testing.T) {
	const text = header + "data:\n  conf: |\n    one\n    two\n---\n" + header

	for _, ending := range []string{"\n", "\r\n", "\r"} {
		g := NewWithT(t)

		objects, err := manifest.Read(strings.NewReader(strings.ReplaceAll(text, "\n", ending)))

		g.Expect(err).NotTo(HaveOccurred(), "%q", ending)
		g.Expect(objects).To(HaveLen(2), "%q", ending)
		g.Expect(objects[0].Object["data"]).To(HaveKeyWithValue("conf", "one\ntwo\n"))
	}
}

func TestOrdinaryAliasesAndEndMarkersAreRead(t *testing.T) {
	for _, text := range []string{
		repeating(1000, 1000),
		header + "one: &shared {a: b}\ntwo: {<<: *shared, c: d}\n",
		header + "...\n# The end\n",
	} {
		NewWithT(t).Expect(manifest.Read(strings.NewReader(text))).To(HaveLen(1))
	}
}

func TestAliasesCountTowardsTheLimit(t *testing.T) {
	for name, text := range map[string]string{
		"one long text":      repeating(1<<20, 2000),
		"several documents":  strings.Repeat(repeating(1<<20, 5)+"---\n", 3),
		"an alias in itself": header + "loop: &loop [*loop]\n",
	} {
		_, err := manifest.Read(strings.NewReader(text))

		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(
			"with its aliases written out, the file is larger than 16 MiB")), name)
	}
}

func TestTextAfterADocumentIsNotDropped(t *testing.T) {
	for _, text := range []string{flowStyle + flowStyle, flowStyle + header, header + "...\n" + header} {
		_, err := manifest.Read(strings.NewReader(text))

		NewWithT(t).Expect(err).To(MatchError(
			"document 1: more text follows its end; put a line with only --- between two objects"), text)
	}
}
