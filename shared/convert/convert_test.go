package convert_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/shared/convert"
)

func TestAnApplyConfigurationClaimsOnlyTheFieldsThatAreSet(t *testing.T) {
	converted := convert.Must[*corev1ac.TolerationApplyConfiguration](corev1.Toleration{Key: "dedicated"})

	NewWithT(t).Expect(converted).To(Equal(corev1ac.Toleration().WithKey("dedicated")))
}

func TestTypesWithDifferentJSONAreRefused(t *testing.T) {
	g := NewWithT(t)

	g.Expect(convert.To[int]("three")).Error().To(MatchError(ContainSubstring("converting string to int")))
	g.Expect(func() { convert.Must[int]("three") }).To(Panic())
}

func TestFaultsNamesAValueThatTheTypeCannotHold(t *testing.T) {
	faults, err := convert.Faults[corev1.Container]([]byte(`{"name": "a", "resources": {"limits": {"cpu": "much"}}}`))

	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(faults).To(ConsistOf(HavePrefix("resources.limits")))
}
