package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestThePlanSaysWhatDrainsAndRestarts(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 3, be: 4}))

	edited := newCluster(replicas{fe: 3, be: 3}, "{feSpec: {image: 'fe:2'}}")
	edited.Namespace = w.Namespace

	preview, err := w.Define(w.Model, nil).Plan(t.Context(), w.Client, edited)
	w.Expect(err).NotTo(HaveOccurred())

	w.Expect(preview.Effects).To(ContainElements(HavePrefix("drains db-be-3,"), HavePrefix("then restarts 3 FEs")))
	w.Expect(w.replicasOf("db-be")).To(Equal(4))
}
