package metaservice

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/shared/pods"
)

func TestFoundationDBKeepsTheDefaultsThatItWasCreatedWith(t *testing.T) {
	g := NewWithT(t)

	// podWithNewDefaults is rendered on a platform that assigns users, by an operator that has a pull secret.
	podWithNewDefaults := func(currentPod *corev1.PodSpec) corev1.PodSpec {
		defaults := fdbPodDefaults{currentPod: currentPod, platformAssignsUserIDs: true}

		return defaults.podTemplate(metaservicev1.FoundationDB{}, pods.PullSecrets{"registry"}).Spec
	}

	oldPod := fdbPodDefaults{}.podTemplate(metaservicev1.FoundationDB{}, nil).Spec
	g.Expect(oldPod.Containers[0].SecurityContext.RunAsUser).To(HaveValue(BeZero()))

	newPod := podWithNewDefaults(nil)
	g.Expect(slices.Concat(newPod.InitContainers, newPod.Containers)).
		To(HaveEach(HaveField("SecurityContext", BeNil())))
	g.Expect(newPod.ImagePullSecrets).To(HaveExactElements(HaveField("Name", "registry")))

	g.Expect(podWithNewDefaults(&oldPod)).To(Equal(oldPod))
	g.Expect(podWithNewDefaults(&newPod)).To(Equal(newPod))
}
