// These tests check the validation rules of the Etcd CRD against a real API server. No controller runs.
package api_test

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
	options := testenv.Options{CRDs: []string{"../../../api/crds"}}
	testenv.Main(m, options, connect, v1alpha1.AddToScheme)
}

func connect(started *testenv.Env) error {
	connected, err := client.New(started.Config, client.Options{})
	if err != nil {
		return err
	}

	env = started
	apiServer = connected

	return nil
}

// manifest returns an Etcd of three members. spec holds the other fields of its spec, in YAML's flow style.
func manifest(t *testing.T, name, spec string) *unstructured.Unstructured {
	t.Helper()

	const format = "{apiVersion: druid.gardener.cloud/v1alpha1, kind: Etcd, " +
		"metadata: {name: %q}, spec: {replicas: 3, %s}}"

	return decode(t, fmt.Appendf(nil, format, name, spec))
}

func decode(t *testing.T, text []byte) *unstructured.Unstructured {
	t.Helper()

	object := &unstructured.Unstructured{}
	NewWithT(t).Expect(yaml.Unmarshal(text, object)).To(Succeed())
	object.SetNamespace("default")

	return object
}

// dryRun asks the API server whether it would create an Etcd.
func dryRun(t *testing.T, object *unstructured.Unstructured) error {
	t.Helper()

	if err := apiServer.Create(t.Context(), object, client.DryRunAll, client.FieldValidation("Strict")); err != nil {
		return err
	}

	// Whatever the API server accepts must also decode. One Etcd that does not would keep the operator from listing any.
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &v1alpha1.Etcd{})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return nil
}

// dryRunSpec asks the API server whether it would create an Etcd named main with these fields in its spec.
func dryRunSpec(t *testing.T, spec string) error {
	t.Helper()

	return dryRun(t, manifest(t, "main", spec))
}

// create stores an Etcd named main in a new namespace.
func create(t *testing.T, spec string) *unstructured.Unstructured {
	t.Helper()

	object := manifest(t, "main", spec)
	object.SetNamespace(env.Namespace(t))
	NewWithT(t).Expect(apiServer.Create(t.Context(), object)).To(Succeed())

	return object
}

func patchSpec(t *testing.T, object client.Object, spec string) error {
	t.Helper()

	return apiServer.Patch(t.Context(), object, mergePatch(t, "{spec: {"+spec+"}}"))
}

func mergePatch(t *testing.T, text string) client.Patch {
	t.Helper()

	patch, err := yaml.YAMLToJSON([]byte(text))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return client.RawPatch(types.MergePatchType, patch)
}

// beRefusedWith matches an error that contains every part. It does not match if a validation rule failed to run.
func beRefusedWith(parts ...string) OmegaMatcher {
	matchers := []OmegaMatcher{Not(ContainSubstring("evaluating rule"))}
	for _, part := range parts {
		matchers = append(matchers, ContainSubstring(part))
	}

	return MatchError(And(matchers...))
}
