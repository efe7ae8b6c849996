package disaggregated

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// compareComputeStatefulSets compares the compute groups in the spec with those that exist. It blocks a change to a
// compute cluster's identity, and adds the groups that have been removed from the spec to the details.
func (r *resolver) compareComputeStatefulSets(ctx context.Context) {
	selector := r.Cluster.Selector()
	selector[nodegroup.RoleLabel] = string(doris.Compute)

	var sets appsv1.StatefulSetList

	err := r.Source.List(ctx, &sets, client.InNamespace(r.resource.Namespace), client.MatchingLabels(selector))
	if err != nil {
		r.Fail(fmt.Errorf("listing the compute groups' StatefulSets: %w", err))
		return
	}

	// A cache lists in any order, and the status must not change from one pass to the next.
	slices.SortFunc(sets.Items, func(a, b appsv1.StatefulSet) int {
		return cmp.Compare(a.Name, b.Name)
	})

	inSpec := slices.Clone(r.details.computeGroups)

	for _, set := range sets.Items {
		r.checkComputeClusterIdentity(&set, inSpec)

		isInSpec := slices.ContainsFunc(inSpec, func(group computeGroup) bool {
			return group.statefulSet == set.Name
		})
		if !isInSpec {
			r.details.computeGroups = append(r.details.computeGroups, removedComputeGroup(&set))
		}
	}
}

// checkComputeClusterIdentity blocks a spec that keeps only one of an existing compute cluster's name and ID.
func (r *resolver) checkComputeClusterIdentity(set *appsv1.StatefulSet, inSpec []computeGroup) {
	clusterID := set.Labels[clusterIDLabel]
	if clusterID == "" {
		return
	}

	for _, group := range inSpec {
		hasSameName := group.statefulSet == set.Name
		hasSameID := group.clusterID == clusterID

		if hasSameName != hasSameID {
			r.Block(clusterspec.ReasonImmutable, "spec.computeClusters",
				"StatefulSet %s runs cluster %s, and neither name nor clusterId can change alone. "+
					"Revert the edit, or change both for a new cluster", set.Name, clusterID)
		}
	}
}

func removedComputeGroup(set *appsv1.StatefulSet) computeGroup {
	// A compute group has its name in a label, and a compute cluster in a variable. The label is read first, because
	// a user may set that variable on a compute group for another purpose.
	name := set.Labels[uniqueIDLabel]
	if name == "" {
		name = envValue(set, clusterNameVariable)
	}

	return computeGroup{
		name:        name,
		clusterID:   set.Labels[clusterIDLabel],
		statefulSet: set.Name,
		isRemoved:   true,
	}
}

// envValue returns the value of a variable of the StatefulSet's Doris container, or "" if it has none.
func envValue(set *appsv1.StatefulSet, name string) string {
	for _, variable := range nodegroup.DorisContainer(set.Spec.Template.Spec).Env {
		if variable.Name == name {
			return variable.Value
		}
	}

	return ""
}
