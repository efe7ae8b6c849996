package api_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/shared/testenv"
)

// dryRunSchedule tries a cron line in both fields that take one.
func dryRunSchedule(t *testing.T, line string) error {
	t.Helper()

	spec := fmt.Sprintf("etcd: {defragmentationSchedule: %q}, backup: {fullSnapshotSchedule: %q}", line, line)

	return dryRunSpec(t, spec)
}

func TestAcceptedCronLines(t *testing.T) {
	g := NewWithT(t)
	lines := []string{
		"* * * * *",
		"0 */24 * * *",
		"59 23 31 12 7",
		"0 0 * * 0",
		"05 03 01 01 *",
		"0,15,30,45 8-18/2 1,15 * 1-5",
		"5/10 * ? * ?",
		"0 0 * JAN-mar,Dec Mon-Fri",
		"  0  0\t* * *\n",
		"@daily",
		" @hourly ",
		"@every 1h30m",
	}

	for _, line := range lines {
		g.Expect(dryRunSchedule(t, line)).To(Succeed(), line)
	}
}

func TestRefusedCronLines(t *testing.T) {
	g := NewWithT(t)
	remedyByLine := map[string]string{
		"":             "five fields",
		"every day":    "five fields",
		"* * * *":      "five fields",
		"0 0 0 * * *":  "five fields",
		"1,,2 * * * *": "empty list items",
		"0 ,1 * * *":   "empty list items",
		"0 1, * * *":   "empty list items",
		"60 * * * *":   "minute",
		"*/0 * * * *":  "minute",
		"*/90 * * * *": "minute",
		"1- * * * *":   "minute",
		"0 24 * * *":   "hour",
		"0 1,25 * * *": "hour",
		"0 mon * * *":  "hour",
		"0 0 0 * *":    "day of the month",
		"0 0 1-32 * *": "day of the month",
		"0 0 * 13 *":   "month (fourth field)",
		"0 0 * * 8":    "day of the week",
		"0 0 * * jan":  "day of the week",
		"@reboot":      "@daily",
		"@every 0s":    "@every and a duration",
		"0 0 * * @":    "@daily",
	}

	for line, remedy := range remedyByLine {
		beRefused := beRefusedWith("spec.etcd.defragmentationSchedule", "spec.backup.fullSnapshotSchedule", remedy)
		g.Expect(dryRunSchedule(t, line)).To(beRefused, line)
	}
}

func TestCronLinesThatUpstreamAcceptsAreAccepted(t *testing.T) {
	pattern := upstreamCronPattern(t)

	rapid.Check(t, func(r *rapid.T) {
		line := rapid.StringMatching(pattern).Draw(r, "line")
		if err := dryRunSchedule(t, line); err != nil {
			r.Fatal(err)
		}
	})
}

// upstreamCronPattern returns the regular expression with which Gardener's CRD validates a cron line.
func upstreamCronPattern(t *testing.T) string {
	t.Helper()
	g := NewWithT(t)

	text, err := os.ReadFile(filepath.Join(testenv.Reference(t), "compat", "schemas", "etcd-druid", "etcd-0.39.json"))
	g.Expect(err).NotTo(HaveOccurred())

	var crd apiextensionsv1.CustomResourceDefinition
	g.Expect(json.Unmarshal(text, &crd)).To(Succeed())

	spec := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]

	return spec.Properties["etcd"].Properties["defragmentationSchedule"].Pattern
}
