package hosted

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestNoUserIDIsFixedWhereThePlatformAssignsOne(t *testing.T) {
	g := NewWithT(t)

	g.Expect(State{}.restrictedPod().SecurityContext.RunAsUser).To(HaveValue(BeEquivalentTo(65532)))

	assigned := State{assignsUserIDs: true}.restrictedPod().SecurityContext
	g.Expect(assigned.RunAsUser).To(BeNil())
	g.Expect(assigned.RunAsNonRoot).To(HaveValue(BeTrue()))
}
