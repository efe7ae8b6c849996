package v1alpha1_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/testenv"
)

var (
	env       *testenv.Env
	apiServer client.Client
)

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{"../../crds"}}, func(started *testenv.Env) (err error) {
		env = started
		apiServer, err = client.New(env.Config, client.Options{})

		return err
	}, v1alpha1.AddToScheme)
}

// manifest is an Etcd of three members with more of its spec in YAML's flow style.
func manifest(t *testing.T, name, spec string) *unstructured.Unstructured {
	t.Helper()
	return decode(t, fmt.Appendf(nil,
		"{apiVersion: druid.gardener.cloud/v1alpha1, kind: Etcd, metadata: {name: %q}, spec: {replicas: 3, %s}}",
		name, spec))
}

func decode(t *testing.T, text []byte) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	NewWithT(t).Expect(yaml.Unmarshal(text, object)).To(Succeed())
	object.SetNamespace("default")

	return object
}

// admit asks the API server for its verdict. Whatever it accepts must also decode, since one
// object that does not would stop the operator from listing any.
func admit(t *testing.T, object *unstructured.Unstructured) error {
	t.Helper()

	if err := apiServer.Create(t.Context(), object, client.DryRunAll, client.FieldValidation("Strict")); err != nil {
		return err
	}

	NewWithT(t).Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &v1alpha1.Etcd{})).To(Succeed())

	return nil
}

func create(t *testing.T, spec string) *unstructured.Unstructured {
	t.Helper()
	object := manifest(t, "main", spec)
	object.SetNamespace(env.Namespace(t))
	NewWithT(t).Expect(apiServer.Create(t.Context(), object)).To(Succeed())

	return object
}

func mergePatch(t *testing.T, text string) client.Patch {
	t.Helper()
	patch, err := yaml.YAMLToJSON([]byte(text))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return client.RawPatch(types.MergePatchType, patch)
}

func edit(t *testing.T, object client.Object, spec string) error {
	t.Helper()
	return apiServer.Patch(t.Context(), object, mergePatch(t, "{spec: {"+spec+"}}"))
}

// refusal matches an error that holds every part, from a rule that did not itself fail.
func refusal(parts ...string) OmegaMatcher {
	matchers := []OmegaMatcher{Not(ContainSubstring("evaluating rule"))}
	for _, part := range parts {
		matchers = append(matchers, ContainSubstring(part))
	}

	return MatchError(And(matchers...))
}
