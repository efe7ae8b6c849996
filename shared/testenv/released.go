package testenv

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// releasedCommit is the one that hack/cluster upgrades from.
const releasedCommit = "3fff224ae0a99db5e7dfbfe77b0ea70ee965fa17"

// ServeReleased adds a version to a kind's CRD that has the last release's schema, and returns it with that
// schema. What is created through it is stored as if that release's CRD had admitted it. It needs the git
// history, and without that skips the test as Program does.
func (e *Env) ServeReleased(
	t testing.TB, kind schema.GroupVersionKind,
) (schema.GroupVersionKind, *apiextensionsv1.JSONSchemaProps) {
	t.Helper()

	mapping, err := e.admin.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		t.Fatal(err)
	}

	crd, err := releasedCRD(t.Context(), mapping.Resource.GroupResource())
	if err != nil {
		skipUnlessRequired(t, err)
	}

	version := crd.Spec.Versions[0]
	version.Name = "released"
	version.Storage = false

	released := kind.GroupKind().WithVersion(version.Name)
	if err := e.addVersion(t.Context(), crd.Name, released, version); err != nil {
		t.Fatalf("serving the released %s: %v", kind.Kind, err)
	}

	return released, version.Schema.OpenAPIV3Schema
}

func releasedCRD(
	ctx context.Context, resource schema.GroupResource,
) (*apiextensionsv1.CustomResourceDefinition, error) {
	files, err := exec.CommandContext(ctx, "git", "ls-tree", "-r", "--full-tree", "--name-only", releasedCommit).Output()
	if err != nil {
		return nil, fmt.Errorf("reading the release from git: %w; run the tests in a full clone", err)
	}

	wanted := "/crds/" + resource.Group + "_" + resource.Resource + ".yaml"

	for file := range strings.FieldsSeq(string(files)) {
		// A chart's copy is a template.
		if strings.HasPrefix(file, "charts/") || !strings.HasSuffix(file, wanted) {
			continue
		}

		text, err := exec.CommandContext(ctx, "git", "show", releasedCommit+":"+file).Output()
		if err != nil {
			return nil, err
		}

		crd := &apiextensionsv1.CustomResourceDefinition{}
		if err := yaml.Unmarshal(text, crd); err != nil {
			return nil, err
		}

		return crd, nil
	}

	return nil, fmt.Errorf("the release has no CRD for %s", resource)
}

func (e *Env) addVersion(
	ctx context.Context,
	name string,
	kind schema.GroupVersionKind,
	version apiextensionsv1.CustomResourceDefinitionVersion,
) error {
	known := runtime.NewScheme()
	if err := apiextensionsv1.AddToScheme(known); err != nil {
		return err
	}

	admin, err := client.New(e.Config, client.Options{Scheme: known})
	if err != nil {
		return err
	}

	err = retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		var crd apiextensionsv1.CustomResourceDefinition
		if err := admin.Get(ctx, client.ObjectKey{Name: name}, &crd); err != nil {
			return err
		}

		if apihelpers.HasServedCRDVersion(&crd, version.Name) {
			return nil
		}

		crd.Spec.Versions = append(crd.Spec.Versions, version)

		return admin.Update(ctx, &crd)
	})
	if err != nil {
		return err
	}

	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind)

		return admin.List(ctx, list, client.Limit(1)) == nil, nil
	})
}
