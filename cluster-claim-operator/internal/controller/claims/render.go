package claims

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

// WithCluster returns the kind ClusterClaim for the command line. A claim has no children, so its render
// shows what approval would create: the ClusterManager, and the children of that.
func WithCluster(claims, managers component.Blueprint) component.Blueprint {
	return claimWithCluster{Blueprint: claims, managers: managers}
}

type claimWithCluster struct {
	component.Blueprint
	managers component.Blueprint
}

func (c claimWithCluster) Render(
	ctx context.Context, scheme *runtime.Scheme, objects client.Reader, resource component.Resource,
) (component.Preview, error) {
	preview, err := c.Blueprint.Render(ctx, scheme, objects, resource)
	if err != nil {
		return component.Preview{}, err
	}

	claim := resource.(*claimv1.ClusterClaim)
	if seal.Fulfilled(claim) != nil {
		preview.Warnings = append(preview.Warnings, "this claim has been carried out, and creates nothing more")
		return preview, nil
	}

	manager := newManager(claim, clusterspec.Claimed(claim.Spec))

	// The claim's own warning says that the name is taken.
	if err := objects.Get(ctx, client.ObjectKeyFromObject(manager), &clusterv1.ClusterManager{}); !apierrors.IsNotFound(err) {
		return preview, err
	}

	printed, err := printable(manager)
	if err != nil {
		return component.Preview{}, err
	}

	// The names of a cluster's parts follow from its claim's UID.
	manager.Annotations = map[string]string{seal.GrantAnnotation: seal.Text(seal.Approval{UID: claim.UID})}

	cluster, err := c.managers.Render(ctx, scheme, objects, manager)
	if err != nil {
		return component.Preview{}, err
	}

	preview.Changes = slices.Concat([]component.Change{{After: printed}}, cluster.Changes)
	preview.Warnings = append(preview.Warnings, cluster.Warnings...)

	return preview, nil
}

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
