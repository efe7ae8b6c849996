package claims

import (
	"cmp"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/quota"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Finalizer holds a claim until its record is safe.
const Finalizer = "claims.quartet.dev/claim"

const reasonInvalid = "InvalidSpec"

// Operator is what both kinds share. Its Key is set before any pass.
type Operator struct {
	config.Config
	Key    *seal.Key
	Ledger *quota.Ledger
}

// carrier does what a claim of one kind asks for.
type carrier func(context.Context, *component.Pass, State, seal.Approval) error

type observer[R any] func(context.Context, *component.View, R) (State, error)

const (
	stepRecord   = "record"
	stepApproval = "approval"
)

func define[R component.Resource](
	o Operator, empty func() R, observe observer[R], carryOut carrier,
) component.Definition[R, State] {
	observeAndJudge := func(ctx context.Context, view *component.View, resource R) (State, error) {
		s, err := observe(ctx, view, resource)
		if err != nil || s.done != nil || !s.obstacle.Done() {
			return s, err
		}

		err = o.judge(ctx, view, view.Reference, &s)

		return s, err
	}

	act := func(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
		return o.act(ctx, pass, s, carryOut)
	}

	return component.Definition[R, State]{
		Operator:  config.Operator,
		Finalizer: Finalizer,
		New:       empty,
		Observe:   observeAndJudge,
		Review:    review,
		Registry: component.Registry[State]{
			component.Action[State]{Name: stepRecord, Run: o.concealPasswords, Teardown: o.keepRecord},
			component.Action[State]{Name: stepApproval, Needs: []string{stepRecord}, Run: act, Plan: plan},
			component.Action[State]{Name: "cluster", Needs: []string{stepApproval}, Run: awaitCluster},
		},
		References: []client.Object{&clusterv1.ClusterManager{}, &corev1.Namespace{}, &policyv1.ClusterClaimPolicy{}},
		SyncPeriod: time.Minute,
	}
}

func (o Operator) begin(
	ctx context.Context, view *component.View, object client.Object, clusterName string, names clusterspec.Names,
) (State, error) {
	s := State{claim: seal.ClaimOf(object), names: names, done: seal.Fulfilled(object)}
	manager := &clusterv1.ClusterManager{}
	s.request, s.authentic = o.Key.Request(s.claim)
	s.decision = o.Key.Decision(s.claim)
	s.keyMissing = len(*o.Key) == 0
	if len(validation.IsDNS1123Subdomain(clusterName)) > 0 {
		return s, nil
	}

	err := view.Reference(ctx, client.ObjectKey{Namespace: object.GetNamespace(), Name: clusterName}, manager)
	if err == nil {
		s.manager = manager
	}

	return s, client.IgnoreNotFound(err)
}

func (o Operator) judge(ctx context.Context, reader client.Reader, get policy.Getter, s *State) error {
	namespace := s.claim.GetNamespace()
	book, err := policy.Read(ctx, reader, get, namespace)
	for _, p := range book.Policies {
		// Referring to it has its next edit start a pass.
		err = errors.Join(err, client.IgnoreNotFound(get(ctx, client.ObjectKeyFromObject(&p), &p)))
	}

	wanted := policy.HoldingOf(namespace, s.cluster)
	s.verdict = o.verdictOn(book, *s)

	if err != nil || !book.Counts(wanted) {
		return err
	}

	held, err := policy.ReadHoldings(ctx, reader)
	err = errors.Join(err, book.Include(ctx, get, held.Namespaces()...))
	s.room = book.Admits(held, wanted)

	return err
}

func (o Operator) verdictOn(book policy.Book, s State) policy.Verdict {
	verdict := book.Judge(RequestFor(s.claim.GetNamespace(), s.cluster, s.manager))
	if o.AutoAdmit {
		verdict.Approver = cmp.Or(verdict.Approver, "--auto-admit")
	}

	return verdict
}
