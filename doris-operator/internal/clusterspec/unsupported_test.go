package clusterspec

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	disaggregatedv1 "github.com/quartet-operators/quartet/doris-operator/api/disaggregated/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

// tableRow matches a row that starts with a field in backquotes. It captures the field, and the rest of that cell.
var tableRow = regexp.MustCompile("(?m)^\\| `([^`]+)`([^|]*)\\|")

// fieldsInManual returns the fields in the manual's table. The manual gives only the last names of each path.
func fieldsInManual(t *testing.T) (always, withDisMS []string) {
	t.Helper()

	manual, err := os.ReadFile("../../../docs/doris-operator/compatibility.md")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	_, section, _ := strings.Cut(string(manual), "\n## Unsupported fields\n")
	section, _, _ = strings.Cut(section, "\n## ")

	for _, row := range tableRow.FindAllStringSubmatch(section, -1) {
		field := row[1]
		remark := row[2]

		if strings.Contains(remark, "with `disMS`") {
			withDisMS = append(withDisMS, field)
		} else {
			always = append(always, field)
		}
	}

	return always, withDisMS
}

// expectSameFields checks that each rule has a field in the manual, and each field in the manual a rule.
func expectSameFields(t *testing.T, rules []unsupported.Rule, fields []string) {
	t.Helper()
	g := NewWithT(t)

	var paths []string
	for _, rule := range rules {
		paths = append(paths, rule.Path)

		isListed := slices.ContainsFunc(fields, func(field string) bool {
			return strings.HasSuffix(rule.Path, "."+field)
		})
		g.Expect(isListed).To(BeTrue(), "the manual lacks %s", rule.Path)
	}

	for _, field := range fields {
		g.Expect(paths).To(ContainElement(HaveSuffix("."+field)), "no rule has the manual's %s", field)
	}
}

func TestTheManualListsEveryUnsupportedField(t *testing.T) {
	always, withDisMS := fieldsInManual(t)

	// A rule cannot name an annotation. checkPodMetadata reports this one.
	recovery := unsupported.Rule{Path: "spec.*.annotations." + doris.RecoveryAnnotation}

	expectSameFields(t, append(slices.Clone(unsupportedFields), recovery), always)
	expectSameFields(t, unsupportedWithDisMS, withDisMS)
}

func TestSomeFieldsAreUnsupportedOnlyWithDisMS(t *testing.T) {
	const spec = "spec: {feSpec: {electionNumber: 3}, computeClusters: [{name: a}, {name: b, noStoreLog: true}]}"

	g := NewWithT(t)

	resource := &disaggregatedv1.DorisDisaggregatedCluster{}
	g.Expect(yaml.UnmarshalStrict([]byte(spec), resource)).To(Succeed())

	noStoreLog := HaveField("Path", "spec.computeClusters[1].noStoreLog")
	electionNumber := HaveField("Path", "spec.feSpec.electionNumber")

	g.Expect(findUnsupported(resource, doris.Cloud)).To(ConsistOf(noStoreLog))
	g.Expect(findUnsupported(resource, doris.Registered)).To(ConsistOf(noStoreLog, electionNumber))
}
