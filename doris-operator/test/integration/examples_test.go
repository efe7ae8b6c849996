package integration_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/testenv"
)

// examplePlaceholders fills in what Apache's examples leave to the user.
var examplePlaceholders = strings.NewReplacer(
	"${fdb-configmap}", "test-cluster-config",
	"${fdb_endpoint}", "a:b@fdb:4501",
	"{secret_name}", "login",
	"meta-service-release", "meta",
)

var namespaceLine = regexp.MustCompile(`(?m)^ +namespace: .*$`)

func readFile(t *testing.T, path string) string {
	t.Helper()

	content, err := os.ReadFile(path)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return string(content)
}

// example is the content of one file.
type example struct {
	// resource is nil if the file has no object of a Doris kind.
	resource *unstructured.Unstructured
	others   []client.Object
}

// readExample removes all namespaces, because a test puts every object into its own.
func readExample(t *testing.T, path string) example {
	t.Helper()

	text := examplePlaceholders.Replace(readFile(t, path))
	text = namespaceLine.ReplaceAllString(text, "")

	var result example

	for document := range strings.SplitSeq(text, "\n---") {
		object := &unstructured.Unstructured{}
		NewWithT(t).Expect(yaml.Unmarshal([]byte(document), &object.Object)).To(Succeed())

		switch {
		case object.Object == nil:
			// The document has only comments.
		case strings.HasPrefix(object.GetKind(), "Doris"):
			result.resource = object
		default:
			result.others = append(result.others, object)
		}
	}

	return result
}

// expectSupported checks that the API server accepts a manifest with no unknown field, and that it becomes ready with
// no unsupported field. The manifest is decoded into the given empty resource.
func (w world[R, S]) expectSupported(manifest *unstructured.Unstructured, resource R, objects ...client.Object) {
	w.t.Helper()

	manifest.SetNamespace(w.Namespace)

	err := w.Client.Create(w.t.Context(), manifest.DeepCopy(), client.FieldValidation("Strict"), client.DryRunAll)
	w.Expect(err).NotTo(HaveOccurred())

	w.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(manifest.Object, resource)).To(Succeed())
	w.start(resource, objects...)

	w.Expect(w.condition(conditionFieldsSupported)).To(HavePrefix("True"))
}

// testExamples runs every example that the pattern matches. referenced returns the objects that the examples refer to
// and do not contain.
func testExamples(t *testing.T, pattern string, referenced func(*testing.T) []client.Object) {
	t.Helper()

	paths, err := filepath.Glob(pattern)
	NewWithT(t).Expect(paths, err).NotTo(BeEmpty())

	for _, path := range paths {
		example := readExample(t, path)
		if example.resource == nil {
			continue
		}

		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()

			objects := slices.Concat(example.others, referenced(t))

			switch example.resource.GetKind() {
			case "DorisCluster":
				w := newWorld(t, newClassicSuite())
				w.expectSupported(example.resource, &dorisCluster{}, objects...)
			case "DorisDisaggregatedCluster":
				w := newWorld(t, newDisaggregatedSuiteWithMetaService())
				w.expectSupported(example.resource, &disaggregatedCluster{}, objects...)
			default:
				w := newWorld(t, newMetaServiceSuite())
				w.expectSupported(example.resource, &metaService{})
			}
		})
	}
}

func TestOurExamplesConverge(t *testing.T) {
	t.Parallel()

	testExamples(t, "../../examples/*.yaml", func(*testing.T) []client.Object {
		return []client.Object{
			secret("doris-root", data{"password": "one"}),
			configMap("fdb-config", data{"cluster-file": "a:b@fdb:4501"}),
		}
	})
}

func TestApachesExamplesConverge(t *testing.T) {
	t.Parallel()

	dir := filepath.Join(testenv.Reference(t), "compat/examples/doris-operator")

	testExamples(t, dir+"/*/*.yaml", func(t *testing.T) []client.Object {
		frontendConf := readFile(t, filepath.Join(dir, "26/fe.conf"))
		backendConf := readFile(t, filepath.Join(dir, "26/be.conf"))
		objectStore := readExample(t, filepath.Join(dir, "24/object-store-info.yaml"))

		return append(objectStore.others,
			sharedMetaService(),
			configMap("fe-configmap", data{"fe.conf": frontendConf}),
			configMap("be-configmap", data{"be.conf": backendConf}),
			configMap("cn-configmap", data{"be.conf": backendConf + "\nbe_node_role = computation"}),
			configMap("ms-configmap", data{"doris_cloud.conf": "brpc_listen_port = 5001"}),
			configMap("test-cluster-config", data{"cluster-file": "a:b@fdb:4501"}),
			loginSecret("ops", "one"),
		)
	})
}
