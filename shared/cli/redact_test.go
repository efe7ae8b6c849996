package cli

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/shared/component"
)

func secret(data map[string]any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"kind": "Secret",
		"data": data,
		"metadata": map[string]any{
			"name":        "key",
			"annotations": map[string]any{"kubectl.kubernetes.io/last-applied-configuration": "MARKER"},
		},
	}}
}

func TestAPlanShowsWhichSecretValuesChangeAndNoneOfThem(t *testing.T) {
	before := secret(map[string]any{"same": "MARKER1", "rotated": "MARKER2", "dropped": "MARKER3"})
	after := secret(map[string]any{"same": "MARKER1", "rotated": "MARKER4", "added": "MARKER5"})
	changes := []component.Change{{Before: before, After: after}, {After: after}, {Before: before}}

	plan, err := describePlan(input{Unstructured: after}, component.Preview{Changes: changes})

	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(plan).To(And(
		Not(ContainSubstring("MARKER")),
		ContainSubstring("+  rotated: (redacted, changed)\n   same: (redacted)\n"),
		ContainSubstring("-  dropped: (redacted)"),
	))
}
