package client_test

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// brokenImage is an image whose pods never become ready.
const brokenImage = "broken:1"

// model is the outside system for the test kit: two providers. The first is release 4.18, and the second 4.16.
type model struct {
	first  *odfprovider.Provider
	second *odfprovider.Provider
}

func newModel() model {
	return model{first: odfprovider.New(1, 18), second: odfprovider.New(2, 16)}
}

// Run makes every pod ready, unless it has the brokenImage.
func (model) Run(_ context.Context, pod *corev1.Pod, _ client.Reader) (bool, string) {
	isBroken := func(container corev1.Container) bool { return container.Image == brokenImage }

	return !slices.ContainsFunc(pod.Spec.Containers, isBroken), ""
}

func (model) Stop(*corev1.Pod) {}

func (model) Tick() bool { return false }

func (m model) State() string {
	return m.first.State() + m.second.State()
}

// Check fails if the first provider has erased the storage of a claim that is not being deleted, or without consent.
func (m model) Check(ctx context.Context, objects client.Reader) error {
	var erased []string

	m.first.Change(func(p *odfprovider.Provider) {
		erased = p.Erased
		p.Erased = nil
	})

	for _, name := range erased {
		claim := &storageClaim{}

		isGone := objects.Get(ctx, client.ObjectKey{Name: name}, claim) != nil
		if isGone {
			continue
		}

		// The client may be gone too, and then gives no consent.
		owner := &storageClient{}
		_ = objects.Get(ctx, client.ObjectKey{Name: identity.ClientNameOf(claim)}, owner)

		hasConsent := claim.Annotations[ocs.EraseAnnotation] == "true" || owner.Annotations[ocs.EraseAnnotation] == "true"
		if claim.DeletionTimestamp == nil || !hasConsent {
			return fmt.Errorf("the storage of %s has been erased", name)
		}
	}

	return nil
}

// changingProvider returns a function that changes a model's first provider.
func changingProvider(change func(*odfprovider.Provider)) func(model) {
	return func(m model) { m.first.Change(change) }
}
