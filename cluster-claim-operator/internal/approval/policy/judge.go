package policy

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
)

// Set holds all policies, and the labels of the namespaces that they are applied to.
type Set struct {
	Policies   []policyv1.ClusterClaimPolicy
	Namespaces map[string]labels.Set
}

// Request is what a claim asks for.
type Request struct {
	Namespace string
	Cluster   clusterspec.Cluster
	// Present is the cluster before an update. It is nil for a new cluster.
	Present *clusterspec.Cluster
	// NewestVersionRun is the newest version that the present cluster has run.
	NewestVersionRun string
}

// NewRequest returns the request for a desired cluster. The ClusterManager is nil for a new cluster.
func NewRequest(namespace string, desired clusterspec.Cluster, manager *clusterv1.ClusterManager) Request {
	request := Request{Namespace: namespace, Cluster: desired}
	if manager != nil {
		request.Present = new(clusterspec.FromManager(manager))
		request.NewestVersionRun = rollout.NewestVersionRun(manager)
	}

	return request
}

// Verdict is what all policies together say about a request. If it is empty, a person has to decide.
type Verdict struct {
	// Refusal says which policy refuses the request, and why. If it is set, the other fields are empty.
	Refusal string
	// Approver names the policy that approves the request without a person.
	Approver string
	// SelfApproval is true if an author of the claim may approve it.
	SelfApproval bool
}

// Judge applies every policy that selects the request's namespace. One refusal outweighs any approval.
//
// An update may keep or reduce what a policy does not allow for a new cluster. A policy approves an update only if
// the whole cluster is within its autoApprove limits afterwards.
func (s Set) Judge(request Request) Verdict {
	fieldNames := clusterspec.InClaim
	if request.Present != nil {
		fieldNames = clusterspec.InUpdate
	}

	var verdict Verdict

	for _, policy := range s.selecting(request.Namespace) {
		if err := request.checkLimits(policy.Spec.Allow); err != nil {
			return Verdict{Refusal: fmt.Sprintf("policy %s refuses %s", policy.Name, fieldNames.Explain(err))}
		}

		// A policy with an invalid selector limits every namespace, but must not permit anything.
		if CheckSelector(policy) != nil {
			continue
		}

		if verdict.Approver == "" && approves(policy, request.Cluster) {
			verdict.Approver = "policy " + policy.Name
		}

		if policy.Spec.AllowSelfApproval {
			verdict.SelfApproval = true
		}
	}

	return verdict
}

func approves(policy policyv1.ClusterClaimPolicy, cluster clusterspec.Cluster) bool {
	if policy.Spec.AutoApprove == nil {
		return false
	}

	asNewCluster := Request{Cluster: cluster}

	return asNewCluster.checkLimits(*policy.Spec.AutoApprove) == nil
}

// selecting returns the policies that apply to a namespace.
func (s Set) selecting(namespace string) []policyv1.ClusterClaimPolicy {
	var selecting []policyv1.ClusterClaimPolicy

	for _, policy := range s.Policies {
		if s.selects(policy, namespace) {
			selecting = append(selecting, policy)
		}
	}

	return selecting
}

func (s Set) selects(policy policyv1.ClusterClaimPolicy, namespace string) bool {
	selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.NamespaceSelector)
	if err != nil {
		// An invalid selector selects every namespace, so that a typing mistake lifts no limit.
		return true
	}

	return selector.Matches(s.Namespaces[namespace])
}

// CheckSelector returns an error if a policy's namespace selector is invalid.
func CheckSelector(policy policyv1.ClusterClaimPolicy) error {
	if _, err := metav1.LabelSelectorAsSelector(&policy.Spec.NamespaceSelector); err != nil {
		return fmt.Errorf("spec.namespaceSelector: %w", err)
	}

	return nil
}
