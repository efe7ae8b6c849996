package simulator

import (
	"context"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
)

// Model implements testkit.Model and testkit.Actor.
type Model struct {
	// Approves makes the approver approve every claim that awaits approval.
	Approves atomic.Bool
	// Stuck keeps every machine and every Etcd as it is, so that no change finishes.
	Stuck     atomic.Bool
	Workloads Workloads

	key seal.Key
}

// New returns a Model whose invariants verify grants with the key.
func New(key seal.Key) *Model {
	return &Model{key: key}
}

// Run implements testkit.Model. Every pod is ready.
func (*Model) Run(context.Context, *corev1.Pod, client.Reader) (ready bool, waiting string) {
	return true, ""
}

// Stop implements testkit.Model.
func (*Model) Stop(*corev1.Pod) {}

// Tick implements testkit.Model. Nothing changes by itself.
func (*Model) Tick() bool {
	return false
}

// State implements testkit.Model.
func (m *Model) State() string {
	return m.Workloads.state()
}

// Act implements testkit.Actor.
func (m *Model) Act(ctx context.Context, api client.Client, _ string) error {
	if !m.Stuck.Load() {
		if err := makeAllReady(ctx, api); err != nil {
			return err
		}
	}

	if m.Approves.Load() {
		if err := approveAll(ctx, api); err != nil {
			return err
		}
	}

	return finishNamespaceDeletions(ctx, api)
}
