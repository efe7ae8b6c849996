package kind

import (
	"context"
	"os"
	"path/filepath"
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

// Name returns the name of the kind cluster. It is empty unless hack/cluster started this process.
func Name() string { return os.Getenv("QUARTET_CLUSTER") }

// Path returns the path of a file in the checkout.
func Path(elements ...string) string {
	return filepath.Join(os.Getenv("QUARTET_ROOT"), filepath.Join(elements...))
}

func kubeconfigPath() string { return Path(".cache", Name()+".kubeconfig") }

// RunSuite runs the package's specs, or skips them outside `make e2e`. The timeout and the polling interval are the
// defaults for Eventually.
func RunSuite(t *testing.T, suite string, timeout, poll time.Duration) {
	if Name() == "" {
		t.Skipf("this suite needs its kind cluster: run `make e2e SUITE=%s`", suite)
	}

	log.SetLogger(GinkgoLogr)
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(timeout)
	SetDefaultEventuallyPollingInterval(poll)
	SetDefaultConsistentlyDuration(15 * time.Second)
	SetDefaultConsistentlyPollingInterval(2 * poll)
	EnforceDefaultTimeoutsWhenUsingContexts()
	RunSpecs(t, suite)
}

// Connect returns an administrator's client that knows the built-in kinds and the given ones. It reads only the
// kubeconfig that hack/cluster wrote, because the specs break things.
func Connect(kinds ...func(*runtime.Scheme) error) client.WithWatch {
	GinkgoHelper()

	config, err := clientcmd.BuildConfigFromFlags("", kubeconfigPath())
	Expect(err).NotTo(HaveOccurred())

	config.QPS = -1 // No client-side rate limit.
	config.WarningHandler = nil

	known := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(append(kinds, scheme.AddToScheme)...)
	Expect(builder.AddToScheme(known)).To(Succeed())

	api, err := client.NewWithWatch(config, client.Options{Scheme: known})
	Expect(err).NotTo(HaveOccurred())

	return api
}

// CreateNamespace creates a namespace that admits only restricted pods, and deletes it when the spec ends.
func CreateNamespace(ctx context.Context, api client.Client) string {
	GinkgoHelper()

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: "e2e-",
		Labels:       map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}

	Expect(api.Create(ctx, namespace)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) { Expect(client.IgnoreNotFound(api.Delete(ctx, namespace))).To(Succeed()) })

	return namespace.Name
}
