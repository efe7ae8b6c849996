package metaservice

import (
	"testing"

	. "github.com/onsi/gomega"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/shared/pods"
)

func TestFoundationDBKeepsTheDefaultsThatItWasCreatedWith(t *testing.T) {
	g := NewWithT(t)
	registry := pods.PullSecrets{"registry"}

	earlier := fdbPods{}.template(metaservicev1.FoundationDB{}, nil).Spec
	g.Expect(earlier.Containers[0].SecurityContext.RunAsUser).To(HaveValue(BeZero()))

	fresh := fdbPods{assignsUserIDs: true}.template(metaservicev1.FoundationDB{}, registry).Spec
	g.Expect(append(fresh.InitContainers, fresh.Containers...)).To(HaveEach(HaveField("SecurityContext", BeNil())))
	g.Expect(fresh.ImagePullSecrets).To(HaveExactElements(HaveField("Name", "registry")))

	g.Expect(fdbPods{present: &earlier, assignsUserIDs: true}.template(metaservicev1.FoundationDB{}, registry).Spec).To(Equal(earlier))
	g.Expect(fdbPods{present: &fresh, assignsUserIDs: true}.template(metaservicev1.FoundationDB{}, registry).Spec).To(Equal(fresh))
}
