package testkit_test

import (
	"context"
	"fmt"
	"slices"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// balancer models the outside system of the operator in operator_test.go. Adding a server twice lists it twice.
type balancer struct {
	mu     sync.Mutex
	listed []int
}

func (b *balancer) servers() []int {
	b.mu.Lock()
	defer b.mu.Unlock()

	return slices.Sorted(slices.Values(b.listed))
}

func (b *balancer) add(server int) {
	b.mu.Lock()
	defer b.mu.Unlock()

	b.listed = append(b.listed, server)
}

func (b *balancer) remove(server int) {
	b.mu.Lock()
	defer b.mu.Unlock()

	i := slices.Index(b.listed, server)
	b.listed = slices.Delete(b.listed, i, i+1)
}

func (*balancer) Run(context.Context, *corev1.Pod, client.Reader) (bool, string) { return true, "" }
func (*balancer) Stop(*corev1.Pod)                                               {}
func (*balancer) Tick() bool                                                     { return false }

func (b *balancer) State() string {
	return fmt.Sprint(b.servers())
}

// Check requires that no server which should run has lost its volume.
func (*balancer) Check(ctx context.Context, objects client.Reader) error {
	var sets appsv1.StatefulSetList
	if err := objects.List(ctx, &sets); err != nil {
		return err
	}

	for _, set := range sets.Items {
		for server := range *set.Spec.Replicas {
			key := client.ObjectKey{Namespace: set.Namespace, Name: fmt.Sprintf("data-%s-%d", set.Name, server)}

			var claim corev1.PersistentVolumeClaim
			if err := objects.Get(ctx, key, &claim); err != nil {
				// The server has no volume yet.
				continue
			}

			inUse := server < set.Status.ReadyReplicas
			if inUse && claim.DeletionTimestamp != nil {
				return fmt.Errorf("claim %s was deleted while in use", claim.Name)
			}
		}
	}

	return nil
}
