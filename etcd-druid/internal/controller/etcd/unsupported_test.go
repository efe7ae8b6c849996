package etcd

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheManualListsEveryUnsupportedField(t *testing.T) {
	g := NewWithT(t)

	manual, err := os.ReadFile("../../../../docs/etcd-druid/compatibility.md")
	g.Expect(err).NotTo(HaveOccurred())

	_, fromHeading, _ := strings.Cut(string(manual), "\n## Unsupported fields\n")
	section, _, _ := strings.Cut(fromHeading, "\n## ")
	inManual := regexp.MustCompile("`spec(\\.\\w+)+`").FindAllString(section, -1)

	var inCode []string
	for _, rule := range slices.Concat(ignoredFields, refusedFields) {
		inCode = append(inCode, "`"+rule.Path+"`")
	}

	g.Expect(inManual).To(ConsistOf(inCode))
}
