package clusterspec

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/component"
)

// Webhook denies a spec that is wrong in itself. What turns on other objects is only a warning, since they may
// be applied next.
func (f Func[R, X]) Webhook(empty func() R, live client.Reader, manages func(metav1.Object) bool) admission.Handler {
	return admission.HandlerFunc(func(ctx context.Context, request admission.Request) admission.Response {
		resource := empty()

		if len(request.Object.Raw) == 0 || keepsSpec(request) {
			return admission.Allowed("")
		}

		if err := json.Unmarshal(request.Object.Raw, resource); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}

		resource.SetNamespace(request.Namespace)

		if !manages(resource) {
			return admission.Allowed("")
		}

		d, err := f.run(ctx, uncached{live}, component.Planning, resource)
		switch {
		case d.Obstacle.Reason == ReasonInvalidSpec:
			return admission.Denied(d.Obstacle.Message)
		case err != nil:
			log.FromContext(ctx).Error(err, "Cannot check a resource")
			return admission.Allowed("").WithWarnings(
				"doris-operator could not check what this resource refers to; its log says why")
		case !d.Obstacle.Done():
			return admission.Allowed("").WithWarnings(d.Obstacle.Message)
		}

		return admission.Allowed("").WithWarnings(slices.Concat(d.Warnings, d.Unsupported)...)
	})
}

// keepsSpec is true of the operator's own records and of a finalizer's removal, which a bad spec must not stop.
func keepsSpec(request admission.Request) bool {
	var before, after struct{ Spec any }
	return json.Unmarshal(request.OldObject.Raw, &before) == nil && json.Unmarshal(request.Object.Raw, &after) == nil && reflect.DeepEqual(before, after)
}

type uncached struct{ client.Reader }

func (u uncached) Reference(ctx context.Context, key client.ObjectKey, into client.Object) error {
	return u.Get(ctx, key, into)
}

func (u uncached) Live() client.Reader { return u.Reader }
