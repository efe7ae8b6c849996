package kind

import (
	"context"
	"fmt"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// linesShown is how many of a section's last lines go to the spec's output.
const linesShown = 40

// ArtifactPath returns the path of a file in which a spec can leave evidence of a failure.
func ArtifactPath(name string) string {
	GinkgoHelper()

	Expect(os.MkdirAll(Path(".cache", "e2e"), 0o755)).To(Succeed())

	return Path(".cache", "e2e", name)
}

// Dump saves a report on a namespace to a file: its resources of the given kinds (separated by commas), its pods,
// events and logs, and what the operator logged about it. The end of each section also goes to the spec's output.
func (o Operator) Dump(ctx context.Context, namespace, kinds string) {
	var report failureReport

	report.add(kinds, outputOrError(ctx, namespace, "get", kinds, "-o", "yaml"))

	names := outputOrError(ctx, namespace, "get", kinds, "-o", "jsonpath={.items[*].metadata.name}")
	for name := range strings.FieldsSeq(names) {
		// The status command does not cover every kind. If it fails, the section stays empty.
		status, _ := Try(ctx, string(o), "status", "-n", namespace, name)
		report.add("status of "+name, status)
	}

	report.add("pods and claims", outputOrError(ctx, namespace, "get", "pods,persistentvolumeclaims", "-o", "wide"))
	report.add("events", outputOrError(ctx, namespace, "events"))

	pods := outputOrError(ctx, namespace, "get", "pods", "-o", "name")
	for pod := range strings.FieldsSeq(pods) {
		report.add("log of "+pod, outputOrError(ctx, namespace, "logs", pod, "--all-containers"))
	}

	report.add("log of "+string(o), o.logAbout(ctx, namespace))

	path := ArtifactPath(namespace + ".log")
	Expect(os.WriteFile(path, []byte(report.text.String()), 0o644)).To(Succeed())
	AddReportEntry("Full logs", path)
}

// logAbout returns the lines of the operator's log that mention a namespace.
func (o Operator) logAbout(ctx context.Context, namespace string) string {
	log := outputOrError(ctx, string(o), "logs", "deployment/"+string(o))

	var matching strings.Builder

	for line := range strings.Lines(log) {
		if strings.Contains(line, namespace) {
			matching.WriteString(line)
		}
	}

	return matching.String()
}

// outputOrError runs kubectl. It returns the error's text if that fails, so that the rest of a report is still made.
func outputOrError(ctx context.Context, namespace string, args ...string) string {
	output, err := TryKubectl(ctx, namespace, append([]string{"--request-timeout=20s"}, args...)...)
	if err != nil {
		return err.Error()
	}

	return output
}

type failureReport struct {
	text strings.Builder
}

// add appends a section, and prints its last lines.
func (r *failureReport) add(title, text string) {
	fmt.Fprintf(&r.text, "\n=== %s\n%s\n", title, text)

	lines := strings.Split(text, "\n")
	if len(lines) > linesShown {
		lines = lines[len(lines)-linesShown:]
	}

	GinkgoWriter.Printf("\n=== %s\n%s\n", title, strings.Join(lines, "\n"))
}
