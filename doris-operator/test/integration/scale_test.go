package integration_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func loaded(t *testing.T, resource *classic) classicWorld {
	t.Helper()
	w := running(t, resource)
	w.Expect(w.Model.CreateTable("t", 24, 3)).To(Succeed())

	return w
}

func (w world[R, S]) isDraining() bool {
	return strings.Contains(w.condition(component.ConditionReconciling), "tablets have yet to move")
}

func TestSixBackendsBecomeThreeWithNoTabletLost(t *testing.T) {
	w := loaded(t, cluster(1, 6))
	w.edit("{beSpec: {replicas: 3}}")
	w.until(w.isDraining)
	w.Expect(w.size("db-be")).To(Equal(6))
	w.Expect(w.resource().Status.BEStatus.ComponentCondition.Phase).To(Equal("scaling"))
	w.becomesReady()
	w.Expect(w.column("SHOW BACKENDS", "Host")).To(ConsistOf("db-be-0", "db-be-1", "db-be-2"))
	w.Expect(w.size("db-be")).To(Equal(3))
	w.Expect(get[corev1.PersistentVolumeClaim](w, "data-db-be-5").DeletionTimestamp).To(BeNil())
}

func TestRaisingReplicasCancelsTheDecommission(t *testing.T) {
	w := loaded(t, cluster(1, 4))
	restarts := w.restarts()
	w.edit("{beSpec: {replicas: 3}}")
	w.until(w.isDraining)
	w.edit("{beSpec: {replicas: 4}}")
	w.becomesReady()
	w.Expect(w.column("SHOW BACKENDS", "SystemDecommissioned")).To(HaveExactElements("false", "false", "false", "false"))
	w.Expect(restarts()).To(BeEmpty())
}

func TestAScaleInThatCannotEndIsNotBegun(t *testing.T) {
	w := loaded(t, cluster(1, 4))
	w.edit("{beSpec: {replicas: 0}}")
	w.stalls("TooFewBackends", "spec.beSpec")
	w.edit("{beSpec: null}")
	w.stalls("TooFewBackends", "db-be")
	w.Model.FillDisks(90)
	w.Expect(w.Edit(func(c *classic) { c.Spec = cluster(1, 3).Spec })).To(Succeed())
	w.stalls("TooLittleSpace", "db-be-3")
	w.Expect(w.sent("DECOMMISSION")).To(BeEmpty())
	w.Expect(w.size("db-be")).To(Equal(4))
	w.Model.FillDisks(0)
	w.becomesReady()
}

func TestARefusalByDorisBecomesACondition(t *testing.T) {
	w := running(t, cluster(1, 3))
	w.Expect(w.Model.CreateTable("thin", 40, 1)).To(Succeed())
	w.edit("{beSpec: {replicas: 2}}")
	w.until(w.isStalled)
	w.Expect(w.condition(component.ConditionStalled)).To(And(HavePrefix("True RefusedByDoris"), ContainSubstring("available backend num")))
	w.Expect(w.size("db-be")).To(Equal(3))

	w.edit("{beSpec: {replicas: 3}}")
	w.becomesReady()
}

func TestAScaleInThatDorisAcceptsOnlyBecauseOfACNSaysWhyItDoesNotEnd(t *testing.T) {
	const computeOnly = "{cnSpec: {image: 'be:1', replicas: 1, configMapInfo: {configMapName: cn, resolveKey: be.conf}}}"

	conf := &corev1.ConfigMap{Data: map[string]string{"be.conf": "be_node_role = computation"}}
	conf.Name = "cn"
	w := running(t, cluster(1, 3, computeOnly), conf)
	w.Expect(w.Model.CreateTable("t", 4, 3)).To(Succeed())

	w.edit("{beSpec: {replicas: 2}}")
	w.until(func() bool {
		return strings.Contains(w.condition(component.ConditionReconciling), "raise spec.beSpec.replicas again")
	})
	w.Expect(w.size("db-be")).To(Equal(3))

	w.edit("{beSpec: {replicas: 3}}")
	w.becomesReady()
}

func TestRemovingBeSpecDrainsToOtherBackends(t *testing.T) {
	// These CNs lack be_node_role, and so take tablets.
	w := running(t, cluster(1, 1, "{cnSpec: {image: 'be:1', persistentVolumes: [{name: data, "+claim+"}]}}"))
	w.Expect(w.Model.CreateTable("t", 8, 1)).To(Succeed())
	w.edit("{beSpec: null}")
	w.becomesReady()
	w.Expect(w.column("SHOW BACKENDS", "Host")).To(ConsistOf("db-cn-0"))
	w.Expect(w.Client.Get(t.Context(), client.ObjectKey{Namespace: w.Namespace, Name: "db-be"}, &appsv1.StatefulSet{})).To(MatchError(ContainSubstring("not found")))
}

func TestFrontendsLeaveOneAtATimeAndComeBackAsNewMembers(t *testing.T) {
	w := running(t, cluster(5, 0))
	w.Model.Crash("db-fe-0")
	w.until(func() bool { return w.Model.Master() != "" })
	w.Model.Revive("db-fe-0")
	w.becomesReady()
	before := w.column("SHOW FRONTENDS", "Name")

	w.edit("{feSpec: {replicas: 1}}")
	w.becomesReady()
	w.Expect(w.column("SHOW FRONTENDS", "Host")).To(ConsistOf("db-fe-0"))
	w.Expect(w.sent("DROP")).To(HaveExactElements(ContainSubstring("OBSERVER"), ContainSubstring("OBSERVER"), ContainSubstring("FOLLOWER"), ContainSubstring("FOLLOWER")))

	w.edit("{feSpec: {replicas: 3}}")
	w.becomesReady()
	w.Expect(w.column("SHOW FRONTENDS", "Name")[1:]).To(And(HaveLen(2), HaveEach(Not(BeElementOf(before)))))
}

func TestAnEmptyFEZeroWaitsForItsCluster(t *testing.T) {
	w := running(t, cluster(3, 1))
	id := w.resource().Status.ClusterID
	w.Model.Crash("db-fe-1", "db-fe-2")
	w.Model.Wipe("db-fe-0")
	w.Expect(w.Settle()).To(Succeed())
	w.Expect(w.Model.Master()).To(BeEmpty())
	w.Model.Revive("db-fe-1", "db-fe-2")
	w.becomesReady()
	w.Expect(w.column("SHOW FRONTENDS", "ClusterId")).To(HaveExactElements(id, id, id))
}

func TestAClusterThatIsCreatedAgainFindsItsVolumes(t *testing.T) {
	w := loaded(t, cluster(3, 3))
	id := w.resource().Status.ClusterID
	w.Expect(w.Client.Delete(t.Context(), w.resource())).To(Succeed())
	w.Expect(w.Settle()).To(Succeed())
	w.start(cluster(3, 3))
	w.Expect(w.resource().Status.ClusterID).To(Equal(id))
}

// The two tests below take a safeguard out of the operator, to show that the simulator notices.

func (w world[R, S]) sabotage(change func(*S)) {
	define := w.Define
	w.Define = func(m *model, outside testkit.Outside) component.Definition[R, S] {
		definition := define(m, outside)
		for i, step := range definition.Registry {
			if part, is := step.(component.Component[S]); is && part.Name == "groups" {
				render := part.Render
				part.Render = func(s S) ([]runtime.ApplyConfiguration, error) {
					change(&s)
					return render(s)
				}

				definition.Registry[i] = part
			}
		}

		return definition
	}

	w.Expect(w.Restart()).To(Succeed())
}

func TestWithoutDecommissioningTheSuiteFails(t *testing.T) {
	w := loaded(t, cluster(1, 6))

	// A preview renders the size that the spec asks for.
	w.sabotage(func(s *doriscluster.State) { s.Mode = component.Planning })
	w.edit("{beSpec: {replicas: 3}}")
	w.Expect(w.Settle()).To(MatchError(ContainSubstring(string(engine.TabletLost))))
}

func TestWithoutTheGuardTheSuiteFails(t *testing.T) {
	w := running(t, cluster(3, 0))
	w.annotate("doris.quartet.dev/suspend", "")
	set := get[appsv1.StatefulSet](w, "db-fe")
	fe := &set.Spec.Template.Spec.Containers[0]
	fe.Command = fe.Command[len(fe.Command)-1:]
	w.put(set)
	w.deletePod("db-fe-0")
	w.Expect(w.Settle()).To(Succeed())
	w.Model.Crash("db-fe-1", "db-fe-2")
	w.Model.Wipe("db-fe-0")
	w.Expect(w.Settle()).To(MatchError(ContainSubstring(string(engine.SecondCluster))))
}
