package webhook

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

	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/shared/component"
)

// The paths at which the chart's ValidatingWebhookConfiguration calls the operator.
const (
	DorisClusterPath         = "/validate-doriscluster"
	DisaggregatedClusterPath = "/validate-dorisdisaggregatedcluster"
)

// Validator is the admission.Handler for one kind R.
type Validator[R client.Object] struct {
	// New returns an empty resource.
	New func() R
	// Resolve is the function with which the kind's controller resolves a resource.
	Resolve func(context.Context, clusterspec.Source, component.Mode, R) (clusterspec.Result, error)
	// Live reads from the API server.
	Live client.Reader
	// Manages reports whether this installation of the operator is responsible for a resource.
	Manages func(metav1.Object) bool
}

// Handle denies a spec that is wrong in itself. A problem that depends on other objects is only a warning, because
// the user may be about to apply those objects.
func (v Validator[R]) Handle(ctx context.Context, request admission.Request) admission.Response {
	// A bad spec must not stop a deletion, the operator's own annotations, or the removal of a finalizer.
	isDeletion := len(request.Object.Raw) == 0
	if isDeletion || leavesSpecUnchanged(request) {
		return admission.Allowed("")
	}

	resource := v.New()
	if err := json.Unmarshal(request.Object.Raw, resource); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}

	resource.SetNamespace(request.Namespace)

	if !v.Manages(resource) {
		return admission.Allowed("")
	}

	result, err := v.Resolve(ctx, liveSource{Reader: v.Live}, component.Planning, resource)

	// This comes before the error, because a mistake in the spec does not depend on a read that has failed.
	if result.Validation.Reason == clusterspec.ReasonInvalidSpec {
		return admission.Denied(result.Validation.Message)
	}

	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot check a resource")

		return allowWithWarnings("doris-operator could not check what this resource refers to; its log says why")
	}

	if !result.IsValid() {
		return allowWithWarnings(result.Validation.Message)
	}

	warnings := slices.Concat(result.Warnings, result.Unsupported.Sentences())

	return allowWithWarnings(warnings...)
}

func allowWithWarnings(warnings ...string) admission.Response {
	return admission.Allowed("").WithWarnings(warnings...)
}

// leavesSpecUnchanged reports whether the request is an update that does not touch the spec.
func leavesSpecUnchanged(request admission.Request) bool {
	type withSpec struct {
		Spec any `json:"spec"`
	}

	// This fails for a creation, which has no old object.
	var before withSpec
	if err := json.Unmarshal(request.OldObject.Raw, &before); err != nil {
		return false
	}

	var after withSpec
	if err := json.Unmarshal(request.Object.Raw, &after); err != nil {
		return false
	}

	return reflect.DeepEqual(before, after)
}

// liveSource is a clusterspec.Source with no cache.
type liveSource struct {
	client.Reader
}

func (s liveSource) Reference(ctx context.Context, key client.ObjectKey, into client.Object) error {
	return s.Get(ctx, key, into)
}

func (s liveSource) Live() client.Reader {
	return s.Reader
}
