package charts_test

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/testenv"
)

// The files in testdata/changed give every value another setting than its default.
func TestEveryValueCanBeChangedAndChangedBack(t *testing.T) {
	for helm, apiServer := range map[string]string{"helm": "kube-apiserver", "helm-3": "kube-apiserver-oldest"} {
		t.Run(helm+" on "+apiServer, func(t *testing.T) {
			server := newServerWith(t, helm, testenv.Options{APIServer: apiServer})

			monitor := schema.GroupVersionKind{Group: "monitoring.coreos.com", Version: "v1", Kind: "ServiceMonitor"}
			server.Expect(server.InstallAnyShape(monitor, "servicemonitors", apiextensionsv1.NamespaceScoped)).
				To(Succeed())

			for _, operator := range operators {
				common := "testdata/changed/common.yaml"
				own := "testdata/changed/" + operator + ".yaml"
				allValues := server.keysOf(charts + operator + "/values.yaml")
				server.Expect(server.keysOf(common, own)).To(ContainElements(allValues), operator)

				server.helm("install", operator, charts+operator)
				server.Eventually(server.admitsExamples).WithArguments(operator).WithTimeout(admissionTimeout).
					Should(Succeed())

				server.helm("upgrade", operator, charts+operator, "--values", common, "--values", own)
				server.helm("upgrade", operator, charts+operator, "--reset-values")
				server.helm("uninstall", operator)
			}
		})
	}
}

// keysOf returns the top-level keys of the first YAML document in each file.
func (s *testServer) keysOf(files ...string) []string {
	var keys []string

	for _, file := range files {
		keys = slices.AppendSeq(keys, maps.Keys(s.documentsOf(file)[0]))
	}

	return keys
}

// documentsOf returns the YAML documents in a file that are not empty.
func (s *testServer) documentsOf(file string) []map[string]any {
	content, err := os.Open(file)
	s.Expect(err).NotTo(HaveOccurred())

	defer content.Close()

	var documents []map[string]any

	decoder := yaml.NewYAMLToJSONDecoder(content)

	for {
		var document map[string]any

		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents
		}

		s.Expect(err).NotTo(HaveOccurred(), file)

		if document != nil {
			documents = append(documents, document)
		}
	}
}

// admitsExamples creates each of an operator's examples as a dry run. That shows that the API server can run the
// CRDs' rules.
func (s *testServer) admitsExamples(operator string) error {
	// No operator runs here to answer its webhooks.
	for _, kind := range []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"} {
		configuration := &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "admissionregistration.k8s.io/v1",
			"kind":       kind,
		}}
		if err := s.DeleteAllOf(s.t.Context(), configuration); err != nil {
			return err
		}
	}

	files, err := filepath.Glob("../../" + operator + "/examples/*.yaml")
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(files).NotTo(BeEmpty())

	var failures []error

	for _, file := range files {
		for _, document := range s.documentsOf(file) {
			example := &unstructured.Unstructured{Object: document}
			if example.GetKind() == "VolumeSnapshot" {
				continue
			}

			example.SetNamespace(s.namespace)

			err := s.Create(s.t.Context(), example, client.DryRunAll, client.FieldValidation("Strict"))
			if err != nil {
				failures = append(failures, err)
			}
		}
	}

	return errors.Join(failures...)
}
