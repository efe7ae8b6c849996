package etcd

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/shared/golden"
)

// forEachManifest runs a subtest for each NAME.etcd.yaml in a directory.
func forEachManifest(t *testing.T, dir string, check func(t *testing.T, name string, etcd *v1alpha1.Etcd)) {
	manifests, err := filepath.Glob(filepath.Join(dir, "*.etcd.yaml"))
	NewWithT(t).Expect(manifests, err).NotTo(BeEmpty())

	for _, manifest := range manifests {
		name := strings.TrimSuffix(filepath.Base(manifest), ".etcd.yaml")

		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			text, err := os.ReadFile(manifest)
			g.Expect(err).NotTo(HaveOccurred())

			etcd := &v1alpha1.Etcd{}
			g.Expect(yaml.UnmarshalStrict(text, etcd)).To(Succeed())

			check(t, name, etcd)
		})
	}
}

// renderChildren returns a stream of YAML documents, as the render command would for these objects.
func renderChildren(t *testing.T, etcd *v1alpha1.Etcd, objects ...client.Object) string {
	g := NewWithT(t)

	kinds := runtime.NewScheme()
	g.Expect(scheme.AddToScheme(kinds)).To(Succeed())
	g.Expect(v1alpha1.AddToScheme(kinds)).To(Succeed())

	settings := config.Default().Controllers
	settings.Etcd.EnableEtcdSpecAutoReconcile = true

	reader := fake.NewClientBuilder().WithScheme(kinds).WithObjects(objects...).Build()

	preview, err := Define(settings, testImages, nil).Render(t.Context(), kinds, reader, etcd)
	g.Expect(err).NotTo(HaveOccurred())

	var children strings.Builder

	for _, change := range preview.Changes {
		children.WriteString("---\n")
		children.Write(mustYAML(change.After.Object))
	}

	return children.String()
}

// A change to a pod template in a golden file restarts every such cluster when its operator is upgraded.
func TestGoldenChildren(t *testing.T) {
	forEachManifest(t, "testdata", func(t *testing.T, name string, etcd *v1alpha1.Etcd) {
		golden.Check(t, "testdata/"+name+".golden.yaml", renderChildren(t, etcd))
	})
}
