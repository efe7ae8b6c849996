package policy

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// State is all that a pass knows about one policy.
type State struct {
	policy          *policyv1.ClusterClaimPolicy
	clusters, nodes int32
	// fullest is the largest share of a quota that any namespace uses.
	fullest float64
}

// Define describes the kind to the library. Claims apply the policies; this only checks one, and shows its use.
func Define() component.Definition[*policyv1.ClusterClaimPolicy, State] {
	return component.Definition[*policyv1.ClusterClaimPolicy, State]{
		Operator:   config.Operator,
		Finalizer:  "claims.quartet.dev/policy",
		New:        func() *policyv1.ClusterClaimPolicy { return &policyv1.ClusterClaimPolicy{} },
		Observe:    observe,
		Status:     status,
		References: []client.Object{&corev1.Namespace{}},
		SyncPeriod: 15 * time.Second,
		Gauges: []component.Gauge[*policyv1.ClusterClaimPolicy, State]{component.QuotaUse(func(p *policyv1.ClusterClaimPolicy, s State) (float64, float64) {
			if p.Spec.Quota.Clusters == nil && p.Spec.Quota.Nodes == nil {
				return 0, 0
			}

			return s.fullest, 1
		})},
		Review: func(s State) ([]string, error) { return nil, s.fault() },
		Registry: component.Registry[State]{component.Action[State]{
			Name: "spec",
			Run: func(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
				if err := s.fault(); err != nil {
					return outcome.Blocked("InvalidSpec",
						"%v. Until that is mended, it limits every namespace and approves nothing", err), nil
				}

				return outcome.Done(), nil
			},
		}},
	}
}

func (s State) fault() error {
	if err := checkSelector(s.policy); err != nil {
		return fmt.Errorf("spec.namespaceSelector: %w", err)
	}

	return nil
}

func observe(ctx context.Context, view *component.View, p *policyv1.ClusterClaimPolicy) (State, error) {
	held, err := ReadHoldings(ctx, view)
	book, failure := Read(ctx, view, view.Reference, held.Namespaces()...)
	s := State{policy: p}
	s.clusters, s.nodes = book.used(*p, held, func(Holding) bool { return true })
	for namespace := range book.Namespaces {
		quota := p.Spec.Quota
		clusters, nodes := book.used(*p, held, func(h Holding) bool { return quota.Shared || h.Namespace == namespace })
		s.fullest = max(s.fullest, share(clusters, quota.Clusters), share(nodes, quota.Nodes))
	}

	return s, errors.Join(err, failure)
}

func status(p *policyv1.ClusterClaimPolicy, s State, _ component.Report) []metav1.Condition {
	p.Status.Clusters = s.clusters
	p.Status.Nodes = s.nodes

	return nil
}

func share(used int32, limit *int32) float64 {
	if limit == nil {
		return 0
	}

	return float64(used) / float64(max(*limit, 1))
}
