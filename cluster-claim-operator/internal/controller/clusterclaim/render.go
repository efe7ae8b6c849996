package clusterclaim

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/shared/component"
)

// WithClusterPreview returns the kind ClusterClaim for the command line. A claim has no children of its own, so the
// command render shows what its approval would create: the ClusterManager, and the children of that.
func WithClusterPreview(claimKind, managerKind component.Blueprint) component.Blueprint {
	return withClusterPreview{Blueprint: claimKind, managerKind: managerKind}
}

type withClusterPreview struct {
	component.Blueprint
	managerKind component.Blueprint
}

// Render implements component.Blueprint.
func (w withClusterPreview) Render(
	ctx context.Context, scheme *runtime.Scheme, objects client.Reader, resource component.Resource,
) (component.Preview, error) {
	preview, err := w.Blueprint.Render(ctx, scheme, objects, resource)
	if err != nil {
		return component.Preview{}, err
	}

	claim := resource.(*claimv1.ClusterClaim)
	if seal.RecordedApproval(claim) != nil {
		preview.Warnings = append(preview.Warnings, "this claim has been carried out, and creates nothing more")

		return preview, nil
	}

	manager := newManager(claim, clusterspec.FromClaim(claim.Spec))

	err = objects.Get(ctx, client.ObjectKeyFromObject(manager), &clusterv1.ClusterManager{})
	if err == nil {
		// The name is taken, and the preview has a warning about that already.
		return preview, nil
	}

	if !apierrors.IsNotFound(err) {
		return component.Preview{}, err
	}

	printed, err := printable(manager)
	if err != nil {
		return component.Preview{}, err
	}

	// The names of a cluster's parts are derived from the UID of its claim.
	manager.Annotations = seal.ApprovalAnnotation(manager, seal.Approval{UID: claim.UID})

	cluster, err := w.managerKind.Render(ctx, scheme, objects, manager)
	if err != nil {
		return component.Preview{}, err
	}

	preview.Changes = slices.Concat([]component.Change{{After: printed}}, cluster.Changes)
	preview.Warnings = append(preview.Warnings, cluster.Warnings...)

	return preview, nil
}

// printable returns a copy of the ClusterManager without its password and its status.
func printable(manager *clusterv1.ClusterManager) (*unstructured.Unstructured, error) {
	manager = manager.DeepCopy()
	manager.SetGroupVersionKind(clusterv1.GroupVersion.WithKind("ClusterManager"))

	if manager.VSphere.Password != "" {
		manager.VSphere.Password = "(redacted)"
	}

	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(manager)
	if err != nil {
		return nil, fmt.Errorf("converting the ClusterManager: %w", err)
	}

	delete(content, "status")

	return &unstructured.Unstructured{Object: content}, nil
}
