package kind

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Operator is an installed operator's name, which its release, namespace and Deployment share.
type Operator string

// Pods returns those of the operator's chart, and not the drivers that share their namespace.
func (o Operator) Pods(ctx context.Context, api client.Client) []corev1.Pod {
	GinkgoHelper()

	var pods corev1.PodList
	release := client.MatchingLabels{"app.kubernetes.io/instance": string(o)}
	Expect(api.List(ctx, &pods, client.InNamespace(o), release)).To(Succeed())

	return pods.Items
}

// Stop scales the operator to zero.
func (o Operator) Stop(ctx context.Context, api client.Client) (start func(context.Context)) {
	GinkgoHelper()
	deployment := "deployment/" + string(o)
	Run(ctx, "kubectl", "-n", string(o), "scale", deployment, "--replicas=0")

	start = undoable(func(ctx context.Context) {
		Run(ctx, "kubectl", "-n", string(o), "scale", deployment, "--replicas=1")
		Run(ctx, "kubectl", "-n", string(o), "rollout", "status", deployment, "--timeout=3m")
	})

	Eventually(ctx, func() []corev1.Pod { return o.Pods(ctx, api) }).Should(BeEmpty())

	return start
}

// Artifact returns the path of a file in which to leave evidence of a failure.
func Artifact(name string) string {
	GinkgoHelper()
	Expect(os.MkdirAll(Path(".cache", "e2e"), 0o755)).To(Succeed())

	return Path(".cache", "e2e", name)
}

// Dump saves the given kinds of a namespace, with its pods, events and logs and what the operator
// logged about it. The end of each part also goes to the spec's output.
func (o Operator) Dump(ctx context.Context, namespace, kinds string) {
	const linesShown = 40
	var all strings.Builder
	add := func(title, text string) {
		fmt.Fprintf(&all, "\n=== %s\n%s\n", title, text)
		lines := strings.Split(text, "\n")
		GinkgoWriter.Printf("\n=== %s\n%s\n", title, strings.Join(lines[max(0, len(lines)-linesShown):], "\n"))
	}

	kubectl := func(namespace string, args ...string) string {
		output, err := Try(ctx, "kubectl", append([]string{"-n", namespace, "--request-timeout=20s"}, args...)...)
		if err != nil {
			return err.Error()
		}

		return output
	}

	add(kinds, kubectl(namespace, "get", kinds, "-o", "yaml"))

	for name := range strings.FieldsSeq(kubectl(namespace, "get", kinds, "-o", "jsonpath={.items[*].metadata.name}")) {
		status, _ := Try(ctx, string(o), "status", "-n", namespace, name)
		add("status of "+name, status)
	}

	add("pods and claims", kubectl(namespace, "get", "pods,persistentvolumeclaims", "-o", "wide"))
	add("events", kubectl(namespace, "events"))

	for pod := range strings.FieldsSeq(kubectl(namespace, "get", "pods", "-o", "name")) {
		add("log of "+pod, kubectl(namespace, "logs", pod, "--all-containers"))
	}

	var logged strings.Builder
	for line := range strings.Lines(kubectl(string(o), "logs", "deployment/"+string(o))) {
		if strings.Contains(line, namespace) {
			logged.WriteString(line)
		}
	}

	add("log of "+string(o), logged.String())

	path := Artifact(namespace + ".log")
	Expect(os.WriteFile(path, []byte(all.String()), 0o644)).To(Succeed())
	AddReportEntry("Full logs", path)
}

// Helm runs a command on the operator's release.
func (o Operator) Helm(ctx context.Context, verb string, args ...string) string {
	GinkgoHelper()
	return Run(ctx, "helm", slices.Concat(strings.Fields(verb), []string{string(o), "--namespace", string(o)}, args)...)
}

// Reconfigure upgrades the release with further values, until the spec ends.
func (o Operator) Reconfigure(ctx context.Context, values ...string) {
	GinkgoHelper()

	saved := filepath.Join(GinkgoT().TempDir(), "values.yaml")
	Expect(os.WriteFile(saved, []byte(o.Helm(ctx, "get values", "-o", "yaml")), 0o600)).To(Succeed())

	apply := func(ctx context.Context, values ...string) {
		args := []string{Path("charts", string(o)), "--values", saved, "--force-conflicts", "--wait", "--timeout=4m"}
		o.Helm(ctx, "upgrade", append(args, values...)...)
	}

	DeferCleanup(func(ctx SpecContext) { apply(ctx) })
	apply(ctx, values...)
}

// Uninstall removes the release. It is installed again as it was, at the latest when the spec ends.
func (o Operator) Uninstall(ctx context.Context) (reinstall func(context.Context)) {
	GinkgoHelper()
	values := filepath.Join(GinkgoT().TempDir(), "values.yaml")
	Expect(os.WriteFile(values, []byte(o.Helm(ctx, "get values", "-o", "yaml")), 0o600)).To(Succeed())
	o.Helm(ctx, "uninstall", "--wait")

	return undoable(func(ctx context.Context) {
		o.Helm(ctx, "install", Path("charts", string(o)), "--values", values, "--force-conflicts", "--wait", "--timeout=4m")
	})
}
