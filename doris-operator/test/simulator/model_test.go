package simulator

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/shared/testkit"
)

var (
	_ testkit.Model = (*Model)(nil)
	_ testkit.Actor = (*Model)(nil)
)

func reportHarm(kind engine.HarmKind) OmegaMatcher {
	return MatchError(ContainSubstring(string(kind)))
}

func TestShrinkingAStatefulSetLosesTablets(t *testing.T) {
	cluster := newTestCluster(t, 1, 6, unchanged)
	cluster.Expect(cluster.CreateTable("t", 6, 3)).To(Succeed())
	cluster.Expect(cluster.check()).To(Succeed())

	cluster.sets["be"].Spec.Replicas = new(int32(3))

	cluster.Expect(cluster.check()).To(reportHarm(engine.TabletLost))
}

func TestDataThatIsOnNoClaimEndsWithItsPod(t *testing.T) {
	tests := map[string]struct {
		changePod func(pod *corev1.Pod)
		wantCheck OmegaMatcher
		wantLost  int
	}{
		"on a claim": {
			changePod: unchanged,
			wantCheck: Succeed(),
			wantLost:  0,
		},
		"on no claim": {
			changePod: func(pod *corev1.Pod) { pod.Spec.Volumes[0].PersistentVolumeClaim = nil },
			wantCheck: HaveOccurred(),
			wantLost:  2,
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := newTestCluster(t, 1, 1, test.changePod)
			cluster.Expect(cluster.CreateTable("t", 2, 1)).To(Succeed())

			cluster.markDeleted("be-0")
			cluster.Expect(cluster.check()).To(test.wantCheck)

			cluster.Stop(cluster.pod("be-0"))
			lost, _ := cluster.Tablets()
			cluster.Expect(lost).To(Equal(test.wantLost))

			cluster.Tolerate(engine.TabletLost)
			cluster.Expect(cluster.check()).To(Succeed())
		})
	}
}

func TestRestartingTwoFollowersCostsTheQuorum(t *testing.T) {
	cluster := newTestCluster(t, 3, 0, unchanged)

	cluster.markDeleted("fe-2")
	cluster.Expect(cluster.check()).To(Succeed())

	cluster.markDeleted("fe-1")
	cluster.Expect(cluster.check()).To(reportHarm(engine.FEQuorum))
}

// emptyFEZeroInAnOutage restarts fe-0 without its metadata, while the other FEs are down.
func (c *testCluster) emptyFEZeroInAnOutage() {
	c.Crash("fe-1", "fe-2")
	c.Wipe("fe-0")
	c.settle()
}

func TestAnUnguardedEmptyFEZeroSplitsTheCluster(t *testing.T) {
	cluster := newTestCluster(t, 3, 0, unchanged)

	cluster.emptyFEZeroInAnOutage()

	cluster.Expect(cluster.check()).To(reportHarm(engine.SecondCluster))
}

// guardedCluster returns three FEs behind the guard. fe-0 has founded the cluster, and may not do so again.
func guardedCluster(t *testing.T) *testCluster {
	cluster := newTestCluster(t, 3, 0, addGuard)
	cluster.Expect(cluster.UnreadyReasons()).
		To(HaveKeyWithValue("fe-0", ContainSubstring("the guard keeps it from founding")))

	cluster.pod("fe-0").Annotations[guardcontract.FoundAnnotation] = "true"
	cluster.settle()
	cluster.Expect(cluster.UnreadyReasons()).To(BeEmpty())

	delete(cluster.pod("fe-0").Annotations, guardcontract.FoundAnnotation)

	return cluster
}

func TestAGuardedEmptyFEZeroWaitsAndThenJoins(t *testing.T) {
	cluster := guardedCluster(t)

	cluster.emptyFEZeroInAnOutage()
	cluster.Expect(cluster.Master()).To(BeEmpty())

	cluster.Revive("fe-1", "fe-2")
	cluster.settle()
	cluster.Expect(cluster.UnreadyReasons()).To(BeEmpty())
	cluster.Expect(cluster.check()).To(Succeed())
}

func TestADroppedFERejoinsOnlyOnceTheGuardKnowsOfTheDrop(t *testing.T) {
	cluster := guardedCluster(t)

	frontends, err := cluster.Query("SHOW FRONTENDS")
	cluster.Expect(err).NotTo(HaveOccurred())

	dropped := frontends[2]

	cluster.Expect(cluster.Exec(`ALTER SYSTEM DROP FOLLOWER "` + dropped["Host"] + `:9010"`)).To(Succeed())
	cluster.settle()
	cluster.Expect(cluster.UnreadyReasons()).To(HaveKey("fe-2"))

	cluster.orders.Data = map[string]string{guardcontract.DroppedFile: dropped["Name"] + "\n"}
	cluster.settle()
	cluster.Expect(cluster.UnreadyReasons()).To(BeEmpty())

	frontends, err = cluster.Query("SHOW FRONTENDS")
	cluster.Expect(err).NotTo(HaveOccurred())
	cluster.Expect(frontends).To(HaveLen(3))
	cluster.Expect(frontends).NotTo(ContainElement(HaveKeyWithValue("Name", dropped["Name"])))
}

func TestAPodThatIsRenderedWronglyIsNotReady(t *testing.T) {
	mistakesByReason := map[string]func(container *corev1.Container){
		"cannot be pulled": func(container *corev1.Container) {
			container.Image = Unpullable
		},
		"has no command": func(container *corev1.Container) {
			container.Command = []string{"/fe_entrypoint.sh"}
		},
		"needs the FEs' address": func(container *corev1.Container) {
			container.Args = nil
		},
		"liveness probe fails": func(container *corev1.Container) {
			backendPort := &corev1.TCPSocketAction{Port: intstr.FromInt(9050)}
			container.LivenessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: backendPort}}
		},
		"readiness probe fails": func(container *corev1.Container) {
			wrongPath := &corev1.HTTPGetAction{Path: "/", Port: intstr.FromInt(8030)}
			container.ReadinessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: wrongPath}}
		},
	}

	for reason, makeMistake := range mistakesByReason {
		t.Run(reason, func(t *testing.T) {
			cluster := newTestCluster(t, 1, 0, func(pod *corev1.Pod) { makeMistake(&pod.Spec.Containers[0]) })

			cluster.Expect(cluster.UnreadyReasons()).To(HaveKeyWithValue("fe-0", ContainSubstring(reason)))
		})
	}
}

func TestTheOperatorsClientReadsAnExternalFE(t *testing.T) {
	g := NewWithT(t)

	model := New()
	model.ExternalFE("fe.example.test")

	admin := doris.MySQLClient{Dial: model.Dial}
	survey := admin.Survey(t.Context(), doris.Target{
		Endpoints:        []doris.Endpoint{{Name: "fe.example.test", Address: "fe.example.test:9030"}},
		Accounts:         []doris.Account{{User: "root"}},
		ReadSettings:     true,
		ReadTabletHealth: true,
	})

	g.Expect(survey.Problem).To(BeEmpty())
	g.Expect(survey.Limitation).To(BeEmpty())
	g.Expect(survey.Nodes).To(HaveLen(1))
	g.Expect(survey.Balancing).To(HaveLen(2))
}
