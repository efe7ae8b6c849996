package webhooks

import (
	"context"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/internal/decodable"
)

// decoding gives a handler only what it can decode. A mutating webhook is called before the CRD's checks,
// and a stored resource may be older than those.
type decoding struct {
	scheme *runtime.Scheme
	next   admission.Handler
}

func (d decoding) Handle(ctx context.Context, request admission.Request) admission.Response {
	if !decodable.IsCustom(d.scheme, request.Kind.Group) {
		return d.next.Handle(ctx, request)
	}

	// The old object must not stand in the way of the edit that corrects it, or of its deletion.
	if _, err := d.prune(&request.OldObject); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}

	faults, err := d.prune(&request.Object)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}

	// A write of the status includes the stored spec. It must be admitted, since it is how the operator reports
	// the faults in that spec.
	if len(faults) > 0 && request.SubResource != "status" {
		return admission.Denied(strings.Join(faults, "; "))
	}

	return d.next.Handle(ctx, request)
}

func (d decoding) prune(object *runtime.RawExtension) (faults []string, err error) {
	if len(object.Raw) == 0 {
		return nil, nil
	}

	object.Raw, faults, err = decodable.PruneJSON(d.scheme, object.Raw)

	return faults, err
}
