package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestThePlanSaysWhatDrainsAndRestarts(t *testing.T) {
	w := running(t, cluster(3, 4))
	edited := cluster(3, 3, "{feSpec: {image: 'fe:2'}}")
	edited.Namespace = w.Namespace
	preview, err := w.Define(w.Model, nil).Plan(t.Context(), w.Client, edited)
	w.Expect(preview.Effects, err).To(ContainElements(HavePrefix("drains db-be-3,"), HavePrefix("then restarts 3 FEs")))
	w.Expect(w.size("db-be")).To(Equal(4))
}
