package etcdcluster

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func TestPodSettingsReachTheEtcdAndRestartItsMembers(t *testing.T) {
	g := NewWithT(t)

	s := readSpec(clusterWith("{podLabels: {a: b}, podAnnotations: {c: d}, priorityClassName: high}"))
	g.Expect(etcdSpec(s)).To(And(HaveField("Labels", HaveKey("a")), HaveField("Annotations", HaveKey("c"))))

	s.Etcd = &v1alpha1.Etcd{Spec: etcdSpec(s)}
	g.Expect(plan(s)).To(BeEmpty())

	s.Cluster.Spec.PriorityClassName = "low"
	g.Expect(plan(s)).To(ConsistOf("restarts the members one at a time"))
}

func TestATemplateTakesOnlyTheAnnotations(t *testing.T) {
	g := NewWithT(t)
	s := readSpec(clusterWith(ownPods, "{podAnnotations: {c: d}, imagePullSecrets: [{name: a}]}"))

	g.Expect(renderStatefulSet(s)).To(ConsistOf(HaveField("Spec.Template.Annotations", HaveKey("c"))))
	g.Expect(idleFields(s)).To(ConsistOf(HavePrefix("spec.imagePullSecrets is unsupported")))
}
