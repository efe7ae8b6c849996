package driverset

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// isFromRedHat reports whether Red Hat's operator has made an object that has the name of one of ours.
func isFromRedHat(existing, _ client.Object) bool {
	owners := existing.GetOwnerReferences()

	// Its cluster-scoped objects have no owner, and nothing else uses their names.
	if existing.GetNamespace() == "" {
		return len(owners) == 0 && existing.GetLabels()["app.kubernetes.io/managed-by"] == ""
	}

	// Its other objects belong to its ConfigMap, or to its console's Deployment.
	return slices.ContainsFunc(owners, func(owner metav1.OwnerReference) bool {
		return owner.Name == Name || owner.Name == consoleServiceName
	})
}
