// Package policy is the kind ClusterClaimPolicy: what is refused, what is approved at once, and how much may be had.
package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
)

// Book is every policy, and the labels of the namespaces that they are applied to.
type Book struct {
	Policies   []policyv1.ClusterClaimPolicy
	Namespaces map[string]labels.Set
}

// Getter reads one object.
type Getter func(context.Context, client.ObjectKey, client.Object) error

// Live reads with a client.
func Live(reader client.Reader) Getter {
	return func(ctx context.Context, key client.ObjectKey, into client.Object) error {
		return reader.Get(ctx, key, into)
	}
}

// Read returns the book for those namespaces.
func Read(ctx context.Context, reader client.Reader, get Getter, namespaces ...string) (Book, error) {
	var all policyv1.ClusterClaimPolicyList
	err := reader.List(ctx, &all)
	slices.SortFunc(all.Items, func(a, b policyv1.ClusterClaimPolicy) int { return strings.Compare(a.Name, b.Name) })
	book := Book{Policies: all.Items, Namespaces: map[string]labels.Set{}}

	return book, errors.Join(err, book.Include(ctx, get, namespaces...))
}

// Include reads more namespaces into the book.
func (b Book) Include(ctx context.Context, get Getter, namespaces ...string) (err error) {
	for _, name := range namespaces {
		if _, known := b.Namespaces[name]; !known && len(b.Policies) > 0 {
			namespace := &corev1.Namespace{}
			err = errors.Join(err, client.IgnoreNotFound(get(ctx, client.ObjectKey{Name: name}, namespace)))
			b.Namespaces[name] = namespace.Labels
		}
	}

	return err
}

// Selects takes a selector that cannot be read for one of every namespace, so that a typo lifts no limit.
func (b Book) Selects(p policyv1.ClusterClaimPolicy, namespace string) bool {
	selector, err := metav1.LabelSelectorAsSelector(&p.Spec.NamespaceSelector)
	return err != nil || selector.Matches(b.Namespaces[namespace])
}

// Verdict is that of all policies together.
type Verdict struct {
	// Refusal wins over an Approver, which is a policy's name.
	Refusal, Approver string
	SelfApproval      bool
}

// Request is what a claim asks for.
type Request struct {
	Namespace string
	Cluster   clusterspec.Cluster
	// Present is the cluster before an update, and nil for a new one.
	Present *clusterspec.Cluster
	// Ran is the newest version that the present cluster has run.
	Ran string
}

// Judge lets an update keep or lessen what a policy would no longer allow, but approves only what is within its limits.
func (b Book) Judge(request Request) Verdict {
	names := clusterspec.InClaim
	if request.Present != nil {
		names = clusterspec.InUpdate
	}

	var verdict Verdict
	for _, p := range b.Policies {
		if !b.Selects(p, request.Namespace) {
			continue
		}

		if err := request.exceeds(p.Spec.Allow); err != nil {
			return Verdict{Refusal: fmt.Sprintf("policy %s refuses %s", p.Name, names.Explain(err))}
		}

		if checkSelector(&p) != nil {
			continue
		}

		asNew := Request{Cluster: request.Cluster}
		approves := p.Spec.AutoApprove != nil && asNew.exceeds(*p.Spec.AutoApprove) == nil
		if approves && verdict.Approver == "" {
			verdict.Approver = "policy " + p.Name
		}

		verdict.SelfApproval = verdict.SelfApproval || p.Spec.AllowSelfApproval
	}

	return verdict
}

func checkSelector(p *policyv1.ClusterClaimPolicy) error {
	_, err := metav1.LabelSelectorAsSelector(&p.Spec.NamespaceSelector)
	return err
}
