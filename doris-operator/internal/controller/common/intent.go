package common

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
)

// intentRecord is an annotation of the resource. It is bound to the resource's name, so that a copy of the manifest
// under another name does not inherit this cluster's identity.
var intentRecord = component.Record[doris.Intent]{
	Key:         doris.IntentAnnotation,
	BoundToName: true,
	Check:       checkIntent,
}

func checkIntent(intent doris.Intent) error {
	for name, size := range intent.Sizes {
		if size < 0 || size > nodegroup.MaxPods {
			return fmt.Errorf("%s cannot have %d pods", name, size)
		}
	}

	return nil
}

// readIntent returns the zero value if the resource has no record.
func readIntent(resource client.Object) (doris.Intent, error) {
	intent, err := intentRecord.Read(resource, resource.GetAnnotations())
	if err != nil {
		return doris.Intent{}, err
	}

	if intent == nil {
		return doris.Intent{}, nil
	}

	return *intent, nil
}

func writeIntent(ctx context.Context, pass *component.Pass, resource client.Object, intent doris.Intent) error {
	return pass.Record(ctx, intentRecord.Entry(resource, intent))
}
