package addons

import (
	"context"
	"crypto/sha256"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

// read returns nil if the object, or its kind, does not exist yet.
func read(
	ctx context.Context, api client.Client, desired *unstructured.Unstructured,
) (*unstructured.Unstructured, error) {
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(desired.GroupVersionKind())

	if err := defaultNamespace(api, desired); err != nil {
		return nil, ignoreMissing(err)
	}

	if err := api.Get(ctx, client.ObjectKeyFromObject(desired), live); err != nil {
		return nil, ignoreMissing(err)
	}

	return live, nil
}

func write(
	ctx context.Context, api client.Client, object *unstructured.Unstructured, options ...client.ApplyOption,
) error {
	if err := defaultNamespace(api, object); err != nil {
		return err
	}

	options = append(options, client.FieldOwner(config.Operator), client.ForceOwnership)

	return api.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), options...)
}

// ignoreMissing returns nil for the error that an object, or its kind, does not exist.
func ignoreMissing(err error) error {
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return nil
	}

	return err
}

// defaultNamespace sets or removes an object's namespace as kubectl does.
func defaultNamespace(api client.Client, object *unstructured.Unstructured) error {
	namespaced, err := api.IsObjectNamespaced(object)
	if err != nil {
		return err
	}

	if !namespaced {
		object.SetNamespace("")
	} else if object.GetNamespace() == "" {
		object.SetNamespace(metav1.NamespaceDefault)
	}

	return nil
}

// isCurrent reports whether applying the object would change nothing. It makes a dry run, since only the API server
// knows its defaults and the owner's mutating webhooks.
func (c *Client) isCurrent(ctx context.Context, api client.Client, desired, live *unstructured.Unstructured) bool {
	key := fingerprint(desired, live)
	if _, known := c.current.Get(key); known {
		return true
	}

	// An object whose dry run fails counts as outdated. Applying it for real then reports what is wrong.
	applied := desired.DeepCopy()
	if err := write(ctx, api, applied, client.DryRunAll); err != nil {
		return false
	}

	if !equality.Semantic.DeepEqual(withoutServerFields(applied), withoutServerFields(live)) {
		return false
	}

	c.current.Add(key, nil)

	return true
}

// withoutServerFields returns an object without the fields that change although nobody has edited it.
func withoutServerFields(object *unstructured.Unstructured) map[string]any {
	content := object.DeepCopy()
	dropServerFields(content)

	return content.Object
}

// fingerprint changes when either the desired object or the live one does.
func fingerprint(desired, live *unstructured.Unstructured) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%s %s %#v", live.GetUID(), live.GetResourceVersion(), desired.Object))
}
