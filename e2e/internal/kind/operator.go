package kind

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Operator is the name of an installed operator. Its Helm release, namespace and Deployment all have that name.
type Operator string

// Example returns the path of one of the operator's example manifests.
func (o Operator) Example(name string) string { return Path(string(o), "examples", name) }

// Pods returns the pods of the operator's chart. It leaves out the CSI drivers, which may share the namespace.
func (o Operator) Pods(ctx context.Context, api client.Client) []corev1.Pod {
	GinkgoHelper()

	var pods corev1.PodList
	release := client.MatchingLabels{"app.kubernetes.io/instance": string(o)}
	Expect(api.List(ctx, &pods, client.InNamespace(o), release)).To(Succeed())

	return pods.Items
}

// Stop scales the operator to zero. It returns a function that starts the operator again.
func (o Operator) Stop(ctx context.Context, api client.Client) (start func(context.Context)) {
	GinkgoHelper()

	deployment := "deployment/" + string(o)
	Kubectl(ctx, string(o), "scale", deployment, "--replicas=0")

	start = deferUndo(func(ctx context.Context) {
		Kubectl(ctx, string(o), "scale", deployment, "--replicas=1")
		Kubectl(ctx, string(o), "rollout", "status", deployment, "--timeout=3m")
	})

	Eventually(ctx, func() []corev1.Pod { return o.Pods(ctx, api) }).Should(BeEmpty())

	return start
}

// Helm runs a Helm command on the operator's release. The verb may have several words.
func (o Operator) Helm(ctx context.Context, verb string, args ...string) string {
	GinkgoHelper()

	release := []string{string(o), "--namespace", string(o)}

	return Run(ctx, "helm", slices.Concat(strings.Fields(verb), release, args)...)
}

// saveValues writes the release's current values to a file, and returns its path.
func (o Operator) saveValues(ctx context.Context) string {
	GinkgoHelper()

	values := o.Helm(ctx, "get values", "-o", "yaml")
	path := filepath.Join(GinkgoT().TempDir(), "values.yaml")
	Expect(os.WriteFile(path, []byte(values), 0o600)).To(Succeed())

	return path
}

// Reconfigure upgrades the release with further Helm flags, such as --set. The old values come back when the spec
// ends.
func (o Operator) Reconfigure(ctx context.Context, values ...string) {
	GinkgoHelper()

	saved := o.saveValues(ctx)

	apply := func(ctx context.Context, values ...string) {
		args := []string{Path("charts", string(o)), "--values", saved, "--force-conflicts", "--wait", "--timeout=4m"}
		o.Helm(ctx, "upgrade", append(args, values...)...)
	}

	DeferCleanup(func(ctx SpecContext) { apply(ctx) })
	apply(ctx, values...)
}

// Uninstall removes the release. It returns a function that installs it again with the same values, which runs at
// the latest when the spec ends.
func (o Operator) Uninstall(ctx context.Context) (reinstall func(context.Context)) {
	GinkgoHelper()

	saved := o.saveValues(ctx)
	o.Helm(ctx, "uninstall", "--wait")

	return deferUndo(func(ctx context.Context) {
		o.Helm(ctx, "install", Path("charts", string(o)), "--values", saved,
			"--force-conflicts", "--wait", "--timeout=4m")
	})
}
