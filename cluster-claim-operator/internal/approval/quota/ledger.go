// Package quota keeps racing claims within their quotas, however many operators there are. A claim first writes
// what it wants into one ConfigMap, on the condition that nobody else has since it counted.
package quota

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// LedgerName is the ConfigMap's, in the operator's namespace. Its keys are the claims' UIDs.
const LedgerName = "cluster-claim-reservations"

type reservation struct {
	policy.Holding
	Claim      string `json:"claim"`
	Update     bool   `json:"update,omitempty"`
	Generation int64  `json:"generation"`
	// Stall is why the claim was stalled just before.
	Stall string `json:"stall,omitempty"`
}

func stall(claim client.Object) string {
	found := meta.FindStatusCondition(seal.ClaimOf(claim).Status.Conditions, component.ConditionStalled)
	if found != nil && found.Status == metav1.ConditionTrue {
		return found.Reason
	}

	return ""
}

// Ledger is shared by both kinds of claim.
type Ledger struct {
	Namespace string
	// turn only spares this process's own workers their conflicts.
	turn sync.Mutex
}

// Reserve is done once the holding is promised to the claim. The promise lapses by itself.
func (l *Ledger) Reserve(
	ctx context.Context, pass *component.Pass, claim client.Object, book policy.Book, wanted policy.Holding,
) (outcome.Outcome, error) {
	l.turn.Lock()
	defer l.turn.Unlock()

	ledger := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: l.Namespace, Name: LedgerName}}
	if err := pass.Live.Get(ctx, client.ObjectKeyFromObject(ledger), ledger); client.IgnoreNotFound(err) != nil {
		return outcome.Done(), err
	}

	// The managers are read last, so that one whose promise is found lapsed is among them.
	promised, err := standing(ctx, pass.Live, ledger.Data, claim.GetUID())
	held, failure := policy.ReadHoldings(ctx, pass.Live, book.Rivals(wanted)...)
	for _, other := range promised {
		held.Add(other.Holding)
	}

	last := book.Include(ctx, policy.Live(pass.Live), held.Namespaces()...)
	if result := book.Admits(held, wanted); cmp.Or(err, failure, last) != nil || !result.Done() {
		return result, cmp.Or(err, failure, last)
	}

	_, update := claim.(*claimv1.ClusterUpdateClaim)
	ledger.Data = map[string]string{string(claim.GetUID()): seal.Text(reservation{wanted, claim.GetName(), update, claim.GetGeneration(), stall(claim)})}
	for uid, other := range promised {
		ledger.Data[uid] = seal.Text(other)
	}

	if ledger.UID == "" {
		if err := pass.Client.Create(ctx, ledger); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	if err := pass.Client.Update(ctx, ledger); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// standing leaves out the promises to claims that can no longer act on them.
func standing(
	ctx context.Context, live client.Reader, data map[string]string, own types.UID,
) (map[string]reservation, error) {
	kept := map[string]reservation{}
	for uid, text := range data {
		var r reservation
		var object client.Object = &claimv1.ClusterClaim{}

		if json.Unmarshal([]byte(text), &r) != nil || r.Claim == "" || uid == string(own) {
			continue
		}

		if r.Update {
			object = &claimv1.ClusterUpdateClaim{}
		}

		if err := live.Get(ctx, client.ObjectKey{Namespace: r.Namespace, Name: r.Claim}, object); client.IgnoreNotFound(err) != nil {
			return nil, err
		}

		// A pass that has ended has written these. An approver can write the phase, but no condition.
		movedOn := ptr.Deref(seal.ClaimOf(object).Status.ObservedGeneration, 0) > r.Generation || stall(object) != r.Stall && stall(object) != ""
		if string(object.GetUID()) == uid && seal.Fulfilled(object) == nil && !movedOn {
			kept[uid] = r
		}
	}

	return kept, nil
}
