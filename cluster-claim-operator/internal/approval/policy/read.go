package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
)

// Getter reads one object. A controller passes component.View.Reference, so that a change starts a pass.
type Getter func(context.Context, client.ObjectKey, client.Object) error

// GetterOf returns a Getter that reads with a client.
func GetterOf(reader client.Reader) Getter {
	return func(ctx context.Context, key client.ObjectKey, into client.Object) error {
		return reader.Get(ctx, key, into)
	}
}

// Read returns all policies, with the labels of the named namespaces.
func Read(ctx context.Context, reader client.Reader, get Getter, namespaces ...string) (Set, error) {
	var list policyv1.ClusterClaimPolicyList
	if err := reader.List(ctx, &list); err != nil {
		return Set{}, fmt.Errorf("listing ClusterClaimPolicies: %w", err)
	}

	// A verdict names the first policy that refuses or approves, so the order must always be the same.
	slices.SortFunc(list.Items, func(a, b policyv1.ClusterClaimPolicy) int {
		return strings.Compare(a.Name, b.Name)
	})

	set := Set{Policies: list.Items, Namespaces: map[string]labels.Set{}}
	if err := set.AddNamespaces(ctx, get, namespaces...); err != nil {
		return Set{}, err
	}

	return set, nil
}

// AddNamespaces reads the labels of more namespaces into the set. Without any policy, it reads nothing.
func (s Set) AddNamespaces(ctx context.Context, get Getter, names ...string) error {
	if len(s.Policies) == 0 {
		return nil
	}

	for _, name := range names {
		if _, isKnown := s.Namespaces[name]; isKnown {
			continue
		}

		namespace := &corev1.Namespace{}
		if err := get(ctx, client.ObjectKey{Name: name}, namespace); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("reading namespace %s: %w", name, err)
		}

		s.Namespaces[name] = namespace.Labels
	}

	return nil
}

// ReadUsage returns the usage of every ClusterManager that the options select, even of one that is being deleted.
func ReadUsage(ctx context.Context, reader client.Reader, options ...client.ListOption) (Usage, error) {
	var managers clusterv1.ClusterManagerList
	if err := reader.List(ctx, &managers, options...); err != nil {
		return nil, fmt.Errorf("listing ClusterManagers: %w", err)
	}

	usage := Usage{}
	for i := range managers.Items {
		manager := &managers.Items[i]
		usage.Add(UsageOf(manager.Namespace, clusterspec.FromManager(manager)))
	}

	return usage, nil
}
