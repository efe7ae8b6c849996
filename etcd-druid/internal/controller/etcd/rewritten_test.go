package etcd

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

const mirror = "mirror.invalid/"

// behindAMirror has StatefulSets stored with other images than were rendered, as a registry policy would.
func behindAMirror(m *model, outside testkit.Outside) Definition {
	definition := suite.Define(m, outside)

	for i, step := range definition.Registry {
		if part, ok := step.(component.Component[State]); ok && part.Name == stepStatefulSet {
			part.Render = renderMirrored
			definition.Registry[i] = part
		}
	}

	return definition
}

func renderMirrored(s State) ([]runtime.ApplyConfiguration, error) {
	rendered, err := renderStatefulSet(s)
	if err != nil {
		return nil, err
	}

	for _, container := range rendered[0].(*appsv1ac.StatefulSetApplyConfiguration).Spec.Template.Spec.Containers {
		*container.Image = mirror + strings.TrimPrefix(*container.Image, mirror)
	}

	return rendered, nil
}

func TestEditsAndUpgradesFinishBehindAMirror(t *testing.T) {
	for name, isReleased := range map[string]bool{"new": false, "released": true} {
		t.Run(name, func(t *testing.T) {
			w := emptyWorld(t)
			w.Define = behindAMirror
			w.Expect(w.Restart()).To(Succeed())

			etcd := etcdWith("{replicas: 1, " + image("3.6.17") + "}")
			etcd.Namespace = w.Namespace

			if isReleased {
				w.Expect(w.Client.Create(t.Context(), recordsOfRelease(etcd))).To(Succeed())
			}

			w.Expect(w.Create(etcd)).To(Succeed())
			w.settle()
			w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("True"))
			w.Expect(restarts(w.Writes())).To(BeEmpty())

			w.Expect(restarts(w.edit(setting("{etcd: {quota: 300Mi}}")))).To(HaveLen(1))
			w.Expect(w.Events()).NotTo(ContainElement(ContainSubstring("snapshot")))

			w.Model.FillDisks(true)
			w.Expect(restarts(w.edit(setting("{" + image("3.7.4") + "}")))).To(BeEmpty())
			w.Expect(w.condition("Stalled")).To(HavePrefix("True SnapshotFailing"))

			w.Model.FillDisks(false)
			w.Expect(restarts(w.edit(setting("{recoverQuorumAfter: 1h}")))).To(HaveLen(1))
			w.Expect(w.etcd().Status.Version).To(Equal("3.7.4"))
			w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("True"))
		})
	}
}

// Version 0.1.0 marks no template, and may have been replaced while it held an upgrade back.
func TestAnUpgradeThatTheReleaseHeldBackStaysHeld(t *testing.T) {
	w := releasedWorld(t, "{replicas: 1, "+image("3.6.17")+"}")
	w.Model.FillDisks(true)

	upgraded := w.etcd()
	setting("{" + image("3.7.4") + "}")(upgraded)

	stored := w.records()
	stored.Data[acceptedRecord] = recordsOfRelease(upgraded).Data[acceptedRecord]
	w.Expect(w.Client.Update(t.Context(), stored)).To(Succeed())

	w.Expect(restarts(w.edit(setting("{" + image("3.7.4") + "}")))).To(BeEmpty())
	w.Expect(get[appsv1.StatefulSet](w, "db").Spec.Template.Spec.Containers[0].Image).To(HaveSuffix("3.6.17"))

	w.Model.FillDisks(false)
	w.edit(setting("{recoverQuorumAfter: 1h}"))
	w.Expect(w.etcd().Status.Version).To(Equal("3.7.4"))
}

func TestAnInjectedContainerOpensNoPort(t *testing.T) {
	pod := testkit.FromYAML[corev1.Pod](`{spec: {containers: [
		{name: proxy, ports: [{name: server, containerPort: 4191}]},
		{name: etcd, ports: [{name: server, containerPort: 2380}]}]}}`)
	s := State{Workload: workload{Pods: map[int]*corev1.Pod{0: pod}}}

	NewWithT(t).Expect(s.policyPorts(peerPort, 2380)).To(HaveLen(1))
}
