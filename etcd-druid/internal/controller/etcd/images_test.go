package etcd

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
)

func (w *world) images() podImages {
	pod := get[corev1.Pod](w, "db-0").Spec
	return podImages{Etcd: pod.Containers[0].Image, Agent: pod.InitContainers[0].Image}
}

func TestUpgradingTheOperatorRestartsNothingUntilARolloutOrARequest(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")
	second := images.Defaults{Etcd: "example.invalid/etcd:v3.6.2", Agent: "example.invalid/agent:2"}
	w.upgradeOperator(true, second)
	w.Expect(w.edit(setting("{replicas: 3}"))).NotTo(ContainElement(HavePrefix("DELETE")))
	w.Expect(w.images()).To(Equal(podImages{Etcd: testDefaults.Etcd, Agent: testDefaults.Agent}))
	w.Expect(w.condition("ImagesCurrent")).To(And(HavePrefix("False"), ContainSubstring(second.Agent), ContainSubstring(v1alpha1.UpdateImagesAnnotation)))

	w.edit(setting("{etcd: {quota: 1Gi}}"))
	w.Expect(w.images()).To(Equal(podImages{Etcd: second.Etcd, Agent: second.Agent}))
	w.Expect(w.condition("ImagesCurrent")).To(HavePrefix("True"))

	third := images.Defaults{Etcd: "example.invalid/etcd:v3.7.0", Agent: "example.invalid/agent:3"}
	w.upgradeOperator(false, third)
	w.edit(annotating(v1alpha1.UpdateImagesAnnotation, "true"))
	w.Expect(w.images()).To(Equal(podImages{Etcd: second.Etcd, Agent: third.Agent}), "a default never changes the minor version")
	w.Expect(w.etcd().Annotations).NotTo(HaveKey(v1alpha1.UpdateImagesAnnotation))
	w.Expect(w.condition("ImagesCurrent")).To(ContainSubstring("set spec.etcd.image"))
}

func TestGardenersImagesAreMappedWithAnEvent(t *testing.T) {
	w := newWorld(t,
		"{replicas: 1, etcd: {image: 'mirror.invalid/gardener/etcd-wrapper:v0.6.0'}, backup: {image: "+
			"'mirror.invalid/gardener/etcdbrctl:v0.40.0'}}")
	w.Expect(w.images()).To(Equal(podImages{Etcd: testDefaults.Etcd35, Agent: testDefaults.Agent}))
	w.edit(setting("{replicas: 2}"))
	var mapped []string
	w.Expect(w.Events()).To(ContainElement(HavePrefix("Normal ImageMapped"), &mapped))
	w.Expect(mapped).To(ConsistOf(ContainSubstring("spec.etcd.image"), ContainSubstring("spec.backup.image")))
}
