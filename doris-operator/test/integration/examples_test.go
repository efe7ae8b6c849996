package integration_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

var (
	placeholders = strings.NewReplacer("${fdb-configmap}", "test-cluster-config", "${fdb_endpoint}", "a:b@fdb:4501", "{secret_name}", "login", "meta-service-release", "meta")
	// All that an example refers to is put in the test's own namespace.
	namespaces = regexp.MustCompile(`(?m)^ +namespace: .*$`)
)

func documents(t *testing.T, file string) (objects []client.Object) {
	g := NewWithT(t)
	text, err := os.ReadFile(file)
	g.Expect(err).NotTo(HaveOccurred())

	for document := range strings.SplitSeq(namespaces.ReplaceAllString(placeholders.Replace(string(text)), ""), "\n---") {
		object := &unstructured.Unstructured{}
		g.Expect(yaml.Unmarshal([]byte(document), &object.Object)).To(Succeed())

		if object.Object != nil {
			objects = append(objects, object)
		}
	}

	return objects
}

func converge[T any, R interface {
	*T
	component.Resource
}, S any](t *testing.T, suite testkit.Suite[R, S, *model], example *unstructured.Unstructured, objects []client.Object) {
	w := newWorld(t, suite)
	resource := R(new(T))
	example.SetNamespace(w.Namespace)
	w.Expect(w.Client.Create(t.Context(), example.DeepCopy(), client.FieldValidation("Strict"), client.DryRunAll)).To(Succeed())
	w.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(example.Object, resource)).To(Succeed())
	w.start(resource, objects...)
	w.Expect(w.condition(common.ConditionFieldsSupported)).To(HavePrefix("True"))
}

func convergeAll(t *testing.T, pattern string, given func(*testing.T) []client.Object) {
	files, err := filepath.Glob(pattern)
	NewWithT(t).Expect(files, err).NotTo(BeEmpty())

	for _, file := range files {
		var objects []client.Object
		var example *unstructured.Unstructured
		for _, object := range documents(t, file) {
			if strings.HasPrefix(object.GetObjectKind().GroupVersionKind().Kind, "Doris") {
				example = object.(*unstructured.Unstructured)
			} else {
				objects = append(objects, object)
			}
		}

		if example == nil {
			continue
		}

		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()

			objects = append(objects, given(t)...)
			switch example.GetKind() {
			case "DorisCluster":
				converge[classic](t, classicSuite(), example, objects)
			case "DorisDisaggregatedCluster":
				converge[disaggregatedCluster](t, withMetaService(disaggregatedSuite()), example, objects)
			default:
				converge[metaService](t, metaServiceSuite(), example, objects[:0])
			}
		})
	}
}

func TestOurExamplesConverge(t *testing.T) {
	t.Parallel()
	convergeAll(t, "../../examples/*.yaml", func(*testing.T) []client.Object {
		return []client.Object{secret("doris-root", "password", "one"), configMap("fdb-config", "cluster-file", "a:b@fdb:4501")}
	})
}

func TestApachesExamplesConverge(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(testenv.Reference(t), "compat/examples/doris-operator")
	convergeAll(t, dir+"/*/*.yaml", func(t *testing.T) []client.Object {
		conf := func(name string) string {
			text, err := os.ReadFile(filepath.Join(dir, "26", name))
			NewWithT(t).Expect(err).NotTo(HaveOccurred())

			return string(text)
		}

		return append(documents(t, filepath.Join(dir, "24/object-store-info.yaml")), registeredObjects()[0],
			configMap("fe-configmap", "fe.conf", conf("fe.conf")), configMap("be-configmap", "be.conf", conf("be.conf")),
			configMap("cn-configmap", "be.conf", conf("be.conf")+"\nbe_node_role = computation"), configMap("ms-configmap", "doris_cloud.conf", "brpc_listen_port = 5001"),
			configMap("test-cluster-config", "cluster-file", "a:b@fdb:4501"), secret("login", "username", "ops", "password", "one"))
	})
}
