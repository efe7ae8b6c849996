package quota

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// LedgerName is the name of the ConfigMap, in the operator's namespace. Its keys are the UIDs of claims.
const LedgerName = "cluster-claim-reservations"

// Ledger stores the reservations of both kinds of claim.
type Ledger struct {
	Namespace string

	// mutex only saves this process's workers from conflicts with each other. Safety does not depend on it.
	mutex sync.Mutex
}

// Reserve is done once the desired usage is reserved for the claim, and blocked if it does not fit. Nobody has to
// release a reservation: the next call removes those that have lapsed.
func (l *Ledger) Reserve(
	ctx context.Context, pass *component.Pass, claim seal.Claim, policies policy.Set, desired policy.ClusterUsage,
) (outcome.Outcome, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()

	ledger := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: l.Namespace, Name: LedgerName}}
	if err := pass.Live.Get(ctx, client.ObjectKeyFromObject(ledger), ledger); client.IgnoreNotFound(err) != nil {
		return outcome.Outcome{}, fmt.Errorf("reading ConfigMap %s: %w", LedgerName, err)
	}

	reservations, err := activeReservations(ctx, pass.Live, ledger.Data, claim.GetUID())
	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("reading reservations: %w", err)
	}

	// Clusters are read after reservations, so a reservation that has just lapsed shows up as its cluster.
	usage, err := policy.ReadUsage(ctx, pass.Live, policies.Competitors(desired)...)
	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("reading quota usage: %w", err)
	}

	for _, other := range reservations {
		usage.Add(other.ClusterUsage)
	}

	if err := policies.AddNamespaces(ctx, policy.GetterOf(pass.Live), usage.Namespaces()...); err != nil {
		return outcome.Outcome{}, err
	}

	if capacity := policies.CheckCapacity(usage, desired); !capacity.Done() {
		return capacity, nil
	}

	reservations[string(claim.GetUID())] = newReservation(claim, desired)

	if err := write(ctx, pass.Client, ledger, reservations); err != nil {
		return outcome.Outcome{}, fmt.Errorf("writing ConfigMap %s: %w", LedgerName, err)
	}

	return outcome.Done(), nil
}

// write replaces all reservations. It fails if the ledger has been created or changed since it was read.
func write(
	ctx context.Context, writer client.Writer, ledger *corev1.ConfigMap, reservations map[string]reservation,
) error {
	ledger.Data = map[string]string{}
	for uid, reserved := range reservations {
		ledger.Data[uid] = asjson.Text(reserved)
	}

	if ledger.UID == "" {
		return writer.Create(ctx, ledger)
	}

	return writer.Update(ctx, ledger)
}
