package webhook

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
)

func (g Gate) admitRequest(ctx context.Context, c *change) error {
	before := seal.ClaimOf(c.before)

	after := seal.ClaimOf(c.after)
	if c.Operation == admissionv1.Create && after.GetAnnotations()[seal.RequestAnnotation] != "" {
		if restores, err := g.isAdministrator(ctx, c); restores || err != nil {
			return err
		}
	}

	c.keep(clusterv1.CreatorAnnotation, seal.RequestAnnotation, seal.GrantAnnotation)

	if c.Operation == admissionv1.Update && before.Spec == after.Spec {
		return g.keepFinalizer(ctx, c)
	}

	c.invalid = true
	request, authentic := g.Key.Request(before)

	if carriedOut, err := g.isCarriedOut(ctx, before); err != nil || carriedOut {
		return cmp.Or(err, refuse("spec: a claim that has been carried out cannot change. Write a ClusterUpdateClaim"))
	}

	if !authentic {
		request = seal.Request{}
	}

	if !slices.Contains(request.Authors, c.user()) {
		request.Authors = append(request.Authors, c.user())
	}

	_, manager, err := g.check(ctx, c)
	request.Basis = nil
	if manager != nil {
		request.Basis = &seal.Basis{
			UID:        manager.UID,
			Generation: manager.Generation,
			MasterNum:  manager.Spec.MasterNum,
			WorkerNum:  manager.Spec.WorkerNum,
		}

		after.SetLabels(labels.Merge(after.GetLabels(), labels.Set{clusterv1.NameLabel: manager.Name}))
	}

	g.Key.SignRequest(after, request)
	after.GetAnnotations()[clusterv1.CreatorAnnotation] = request.Authors[0]

	return err
}

// manager is nil if there is none.
func (g Gate) manager(ctx context.Context, namespace, name string) (*clusterv1.ClusterManager, error) {
	manager := &clusterv1.ClusterManager{}

	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return nil, nil
	}

	if err := g.Live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, manager); err != nil {
		return nil, client.IgnoreNotFound(err)
	}

	return manager, nil
}

// isCarriedOut asks the manager too, which knows before the claim has its record.
func (g Gate) isCarriedOut(ctx context.Context, c seal.Claim) (bool, error) {
	manager, err := g.manager(ctx, c.GetNamespace(), clusterName(c))
	if manager == nil || seal.Fulfilled(c) != nil {
		return seal.Fulfilled(c) != nil, err
	}

	grant, _ := g.Key.Grant(manager)

	return slices.ContainsFunc(append(grant.Updates, grant.Approval), func(a seal.Approval) bool { return a.UID == c.GetUID() }), nil
}

func clusterName(c seal.Claim) string {
	if update, is := c.Spec.(claimv1.UpdateSpec); is {
		return update.ClusterName
	}

	return c.Spec.(claimv1.ClaimSpec).ClusterName
}

// check returns the cluster that a claim asks for, and the manager that an update is about.
func (g Gate) check(ctx context.Context, c *change) (cluster clusterspec.Cluster, basis *clusterv1.ClusterManager, err error) {
	claim := seal.ClaimOf(c.after)
	manager, err := g.manager(ctx, c.Namespace, clusterName(claim))
	var fault error
	names := clusterspec.InClaim
	switch asked := claim.Spec.(type) {
	case claimv1.ClaimSpec:
		cluster = clusterspec.Claimed(asked)
		fault = g.CheckNew(cluster)
		if fault == nil && manager != nil {
			fault = clusterspec.Fault{Field: "shape.clusterName", Text: "is taken. Choose another name", Passing: true}
		}

		if c.copiesPassword || seal.IsConcealed(asked.VSphere.Password) {
			fault = clusterspec.Fault{
				Field: "vsphere.vmPassword",
				Text:  "was encrypted for another claim. Write the password itself",
			}
		}

		c.warnings = clusterspec.Unsupported(asked.Provider, asked.AWS, asked.VSphere, "spec.providerAwsSpec", "spec.providerVsphereSpec")
	case claimv1.UpdateSpec:
		names = clusterspec.InUpdate
		basis = manager

		if manager == nil {
			c.warnings = []string{"spec.clusterName names no cluster, so this claim cannot be approved"}
			break
		}

		cluster = clusterspec.Managed(manager).Updated(asked)
		fault = clusterspec.CheckUpdate(clusterspec.Managed(manager), cluster, rollout.Ran(manager))
	}

	if known, _ := errors.AsType[clusterspec.Fault](fault); known.Passing && c.SubResource == "" {
		c.warnings = append(c.warnings, names.Explain(fault))
	} else if fault != nil {
		err = refusal(names.Explain(fault))
	}

	return cluster, basis, err
}

// admitDecision takes the phase and the reason from a write to the status, and nothing else.
func (g Gate) admitDecision(ctx context.Context, c *change) error {
	before := seal.ClaimOf(c.before)
	after := seal.ClaimOf(c.after)
	decision := claimv1.Decision{
		Phase:  after.Status.Phase,
		By:     c.user(),
		Reason: after.Status.Reason,
		Time:   metav1.Now().Rfc3339Copy(),
	}

	if decision.Reason == before.Status.Reason {
		decision.Reason = ""
	}

	// The API server keeps only the status of such a write, so nothing else that it says may be believed.
	version := c.after.GetResourceVersion()
	reflect.ValueOf(c.after).Elem().Set(reflect.ValueOf(c.before.DeepCopyObject()).Elem())

	// That is the approver's own lock, against an edit since they looked.
	c.after.SetResourceVersion(version)
	after = seal.ClaimOf(c.after)

	standing := g.Key.Decision(before)
	if decision.Phase == before.Status.Phase && (standing != nil || seal.Fulfilled(before) != nil) || decision.Phase == claimv1.Awaiting && before.Status.Phase != claimv1.Approved {
		return nil
	}

	if decision.Phase != claimv1.Approved && decision.Phase != claimv1.Rejected {
		return refuse("status.phase: must be Approved or Rejected")
	}

	if carriedOut, err := g.isCarriedOut(ctx, before); err != nil || carriedOut {
		return cmp.Or(err, refuse("status.phase: the claim has been carried out, and its decision stands"))
	}

	if decision.Phase == claimv1.Approved {
		if err := g.mayApprove(ctx, c); err != nil {
			return err
		}
	}

	after.Status.Phase = decision.Phase
	after.Status.Reason = decision.Reason
	g.Key.SignDecision(after, decision)

	return nil
}

func (g Gate) mayApprove(ctx context.Context, c *change) error {
	request, authentic := g.Key.Request(seal.ClaimOf(c.before))
	if !authentic {
		return refuse(
			"the claim was not written through this admission, so its requester is unknown. Have it created again")
	}

	cluster, manager, err := g.check(ctx, c)
	book, failure := policy.Read(ctx, g.Live, policy.Live(g.Live), c.Namespace)
	verdict := book.Judge(claims.RequestFor(c.Namespace, cluster, manager))
	switch {
	case err != nil || failure != nil:
		return cmp.Or(err, failure)
	case verdict.Refusal != "":
		return refusal(verdict.Refusal)
	case slices.Contains(request.Authors, c.user()) && !verdict.SelfApproval:
		return refuse("%s has written this claim, so somebody else has to approve it", c.user())
	}

	return nil
}
