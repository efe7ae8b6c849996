// Package kind gives Ginkgo specs the cluster that hack/cluster made: its API, its nodes and the
// operators in it. A helper that cannot do its job fails the spec.
package kind

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Name is the kind cluster's name. It is empty unless hack/cluster started this process.
func Name() string { return os.Getenv("QUARTET_CLUSTER") }

// Path returns the path of a file in the checkout.
func Path(elements ...string) string {
	return filepath.Join(os.Getenv("QUARTET_ROOT"), filepath.Join(elements...))
}

// RunSuite runs the package's specs, or skips them outside `make e2e`. Patience is how long they wait by default.
func RunSuite(t *testing.T, suite string, patience, poll time.Duration) {
	if Name() == "" {
		t.Skipf("this suite needs its kind cluster: run `make e2e SUITE=%s`", suite)
	}

	log.SetLogger(GinkgoLogr)
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(patience)
	SetDefaultEventuallyPollingInterval(poll)
	SetDefaultConsistentlyDuration(15 * time.Second)
	SetDefaultConsistentlyPollingInterval(2 * poll)
	EnforceDefaultTimeoutsWhenUsingContexts()
	RunSpecs(t, suite)
}

// Connect returns an administrator's client that knows the built-in kinds and the given ones. It
// reads hack/cluster's kubeconfig and no other, since the specs break things.
func Connect(kinds ...func(*runtime.Scheme) error) client.WithWatch {
	GinkgoHelper()
	config, err := clientcmd.BuildConfigFromFlags("", Path(".cache", Name()+".kubeconfig"))
	Expect(err).NotTo(HaveOccurred())
	config.QPS = -1
	config.WarningHandler = nil
	known := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(append(kinds, scheme.AddToScheme)...)
	Expect(builder.AddToScheme(known)).To(Succeed())
	api, err := client.NewWithWatch(config, client.Options{Scheme: known})
	Expect(err).NotTo(HaveOccurred())

	return api
}

// Namespace creates a namespace for this spec, which admits only restricted pods.
func Namespace(ctx context.Context, api client.Client) string {
	GinkgoHelper()

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: "e2e-",
		Labels:       map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}

	Expect(api.Create(ctx, namespace)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) { Expect(client.IgnoreNotFound(api.Delete(ctx, namespace))).To(Succeed()) })

	return namespace.Name
}

// Try runs a program and returns its output.
func Try(ctx context.Context, program string, args ...string) (string, error) {
	return tryFor(ctx, 5*time.Minute, program, args...)
}

// RunFor is Run for a program that takes longer than most.
func RunFor(ctx context.Context, patience time.Duration, program string, args ...string) string {
	GinkgoHelper()
	output, err := tryFor(ctx, patience, program, args...)
	Expect(err).NotTo(HaveOccurred())

	return output
}

func tryFor(ctx context.Context, patience time.Duration, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s%s", cmd, err, output, &stderr)
	}

	return strings.TrimSpace(string(output)), nil
}

// Run is Try for a program that has to succeed.
func Run(ctx context.Context, program string, args ...string) string {
	GinkgoHelper()
	output, err := Try(ctx, program, args...)
	Expect(err).NotTo(HaveOccurred())

	return output
}
