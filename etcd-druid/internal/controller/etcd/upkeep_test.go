package etcd

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestMissedDefragmentationsAreMadeUpForOnce(t *testing.T) {
	g := NewWithT(t)
	etcd := etcdWith("{etcd: {defragmentationSchedule: '0 3 * * *'}}")
	d := newDesign(etcd, acceptedSpec{Spec: etcd.Spec})
	last := time.Date(2030, 1, 1, 3, 0, 0, 0, time.UTC)
	for after, expected := range map[time.Duration]int64{
		23 * time.Hour:  0,
		24 * time.Hour:  last.Unix() + 86400,
		100 * time.Hour: last.Unix() + 86400,
	} {
		missed, since := d.defragmentationTimes(member.Chore{At: last.Unix()}, last.Add(after))
		g.Expect(missed).To(Equal(expected))
		g.Expect(since).To(Equal(after))
	}
}

func TestAFullDatabaseSaysWhatToDo(t *testing.T) {
	w := newWorld(t, "{replicas: 1, etcd: {quota: 2Mi}, sharedConfig: {autoCompactionRetention: '0'}}")
	w.Model.Grow(0, 2<<20)
	w.settle()
	w.Expect(w.condition("DatabaseHealthy")).To(HavePrefix("False NoSpace"))
	w.Expect(w.condition("Stalled")).To(ContainSubstring("spec.sharedConfig.autoCompactionRetention keeps all history"))
	w.edit(setting("{etcd: {quota: 4Mi}}"))
	w.Expect(w.condition("DatabaseHealthy")).To(HavePrefix("True"))
	w.Expect(w.Events()).To(ContainElement(HavePrefix("Normal AlarmCleared")))
}

func image(version string) string {
	return "etcd: {image: 'example.invalid/etcd:v" + version + "'}"
}

func TestAnUnsafeUpgradeNeverReachesTheStatefulSet(t *testing.T) {
	w := newWorld(t, "{replicas: 1, "+image("3.5.31")+"}")
	for _, step := range []struct{ spec, refusal string }{
		{image("3.6.17"), "every member on 3.5.32 or later"},
		{image("3.5.32"), ""},
		{image("3.7.4"), "cannot skip a minor version"},
		{image("3.6.17"), ""},
		{image("3.5.36"), "3.5 cannot open their data"},
		{image("3.7.4"), ""},
	} {
		if writes := w.edit(setting("{" + step.spec + "}")); step.refusal != "" {
			w.Expect(writes).To(BeEmpty())
			w.Expect(w.condition("Stalled")).To(And(HavePrefix("True InvalidSpec: spec.etcd.image: "), ContainSubstring(step.refusal)))
		}
	}

	w.Expect(w.etcd().Status.Version).To(Equal("3.7.4"))
	w.Expect(w.Events()).To(ContainElement(ContainSubstring("before-upgrade.db, in claim db-db-0")))
}

func TestNoPodIsUpgradedBeforeTheSnapshot(t *testing.T) {
	w := newWorld(t, "{replicas: 1, "+image("3.6.17")+"}")
	w.Model.FillDisks(true)

	for _, edit := range []string{"replicas: 0, " + image("3.7.4"), "replicas: 1"} {
		w.edit(setting("{" + edit + "}"))
		w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("False"))
	}

	w.Expect(get[corev1.Pod](w, "db-0").Spec.Containers[0].Image).To(HaveSuffix("3.6.17"))
	w.Expect(w.condition("Stalled")).To(HavePrefix("True SnapshotFailing"))
	w.edit(annotating(v1alpha1.SkipSnapshotAnnotation, ""))
	w.Expect(w.etcd().Status.Version).To(Equal("3.7.4"))
}

const joinHost = "etcd: {bootstrapWithExistingCluster: {clientEndpoints: ['http://old:2379'], members: [{name: old, peerUrls: ['http://old:2380']}]}}"

func startHost(m *model)           { m.StartElsewhere("3.6.9", "old") }
func dropHost(etcd *v1alpha1.Etcd) { etcd.Spec.Etcd.BootstrapWithExistingCluster = nil }

func TestAMoveCanBeCalledOff(t *testing.T) {
	w := newWorld(t, "{replicas: 2, "+joinHost+"}")
	w.Expect(w.condition("BootstrappedWithExistingCluster")).To(MatchRegexp(
		"^False ExistingClusterUnreachable: .*clientEndpoints: .*connection refused"))
	startHost(w.Model)
	w.settle()
	w.Expect(w.condition("BootstrappedWithExistingCluster")).To(HavePrefix("True Joined"))
	w.Expect(w.etcd().Status.BootstrapWithExistingCluster.Members).To(ConsistOf(HaveField("Name", "old")))

	w.Expect(w.edit(setting("{replicas: 0}"))).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(ContainSubstring("spec.replicas: stopping these members"))
	w.Expect(w.Client.Delete(t.Context(), w.etcd())).To(Succeed())
	w.settle()
	_, err := w.Resource()
	w.Expect(err).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
	w.Expect(w.Model.Members()).To(ConsistOf(HaveField("Name", "old")))
}
