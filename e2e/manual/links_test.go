package manual_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/manual"
)

const repository = "../.."

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	for _, pattern := range []string{"*.md", "*/*.md", "docs/*/*.md", "hack/*/*.md"} {
		pages, err := filepath.Glob(filepath.Join(repository, pattern))
		NewWithT(t).Expect(pages, err).NotTo(BeEmpty(), pattern)

		for _, path := range pages {
			for _, link := range manual.Links(read(t, path)) {
				if !leadsSomewhere(t, path, link) {
					t.Errorf("%s has a broken link to %s", path, link)
				}
			}
		}
	}
}

func leadsSomewhere(t *testing.T, from, link string) bool {
	file, anchor, hasAnchor := strings.Cut(link, "#")

	target := from
	if file != "" {
		target = filepath.Join(filepath.Dir(from), file)
	}

	if _, err := os.Stat(target); err != nil {
		return false
	}

	return !hasAnchor || slices.Contains(manual.Anchors(read(t, target)), anchor)
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return string(content)
}
