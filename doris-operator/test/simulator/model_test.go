package simulator

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/shared/testkit"
)

var _ interface {
	testkit.Model
	testkit.Actor
} = New()

func breaks(kind engine.HarmKind) OmegaMatcher { return MatchError(ContainSubstring(string(kind))) }

func TestShrinkingAStatefulSetLosesTablets(t *testing.T) {
	c := newCluster(t, 1, 6, plain)
	c.Expect(c.CreateTable("t", 6, 3)).To(Succeed())
	c.Expect(c.check()).To(Succeed())
	c.sets["be"].Spec.Replicas = new(int32(3))
	c.Expect(c.check()).To(breaks(engine.TabletLost))
}

func TestWhatIsOnNoClaimGoesWithItsPod(t *testing.T) {
	for onClaim, lost := range map[bool]int{true: 0, false: 2} {
		c := newCluster(t, 1, 1, func(pod *corev1.Pod) {
			if !onClaim {
				pod.Spec.Volumes[0].PersistentVolumeClaim = nil
			}
		})

		c.Expect(c.CreateTable("t", 2, 1)).To(Succeed())
		c.pod("be-0").DeletionTimestamp = new(metav1.Now())
		c.Expect(c.check() == nil).To(Equal(onClaim))
		c.Stop(c.pod("be-0"))
		found, _ := c.Tablets()
		c.Expect(found).To(Equal(lost))
		c.Tolerate(engine.TabletLost)
		c.Expect(c.check()).To(Succeed())
	}
}

func TestRestartingTwoFollowersCostsTheQuorum(t *testing.T) {
	c := newCluster(t, 3, 0, plain)
	c.pod("fe-2").DeletionTimestamp = new(metav1.Now())
	c.Expect(c.check()).To(Succeed())
	c.pod("fe-1").DeletionTimestamp = new(metav1.Now())
	c.Expect(c.check()).To(breaks(engine.FEQuorum))
}

func (c *cluster) emptyFEZeroInAnOutage() {
	c.Crash("fe-1", "fe-2")
	c.Wipe("fe-0")
	c.settle()
}

func TestAnUnguardedEmptyFEZeroSplitsTheCluster(t *testing.T) {
	c := newCluster(t, 3, 0, plain)
	c.emptyFEZeroInAnOutage()
	c.Expect(c.check()).To(breaks(engine.SecondCluster))
}

func guardedCluster(t *testing.T) *cluster {
	c := newCluster(t, 3, 0, guarded)
	c.Expect(c.Why()).To(HaveKeyWithValue("fe-0", ContainSubstring("the guard keeps it from founding")))
	c.pod("fe-0").Annotations[guardcontract.FoundAnnotation] = "true"
	c.settle()
	c.Expect(c.Why()).To(BeEmpty())
	delete(c.pod("fe-0").Annotations, guardcontract.FoundAnnotation)

	return c
}

func TestAGuardedOneWaitsAndJoins(t *testing.T) {
	c := guardedCluster(t)
	c.emptyFEZeroInAnOutage()
	c.Expect(c.Master()).To(BeEmpty())
	c.Revive("fe-1", "fe-2")
	c.settle()
	c.Expect(c.Why()).To(BeEmpty())
	c.Expect(c.check()).To(Succeed())
}

func TestADroppedFERejoinsOnlyOnceTheGuardIsTold(t *testing.T) {
	c := guardedCluster(t)
	rows, err := c.Query("SHOW FRONTENDS")
	c.Expect(err).NotTo(HaveOccurred())
	c.Expect(c.Exec(`ALTER SYSTEM DROP FOLLOWER "` + rows[2]["Host"] + `:9010"`)).To(Succeed())
	c.settle()
	c.Expect(c.Why()).To(HaveKey("fe-2"))
	c.orders.Data = map[string]string{guardcontract.DroppedFile: rows[2]["Name"] + "\n"}
	c.settle()
	c.Expect(c.Why()).To(BeEmpty())
	c.Expect(c.Query("SHOW FRONTENDS")).To(And(HaveLen(3), Not(ContainElement(HaveKeyWithValue("Name", rows[2]["Name"])))))
}

func TestAPodThatIsRenderedWrongIsNotReady(t *testing.T) {
	for cause, change := range map[string]func(*corev1.Container){
		"cannot be pulled":       func(c *corev1.Container) { c.Image = Unpullable },
		"has no command":         func(c *corev1.Container) { c.Command = []string{"/fe_entrypoint.sh"} },
		"needs the FEs' address": func(c *corev1.Container) { c.Args = nil },
		"liveness probe fails": func(c *corev1.Container) {
			c.LivenessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt(9050)}}}
		},
		"readiness probe fails": func(c *corev1.Container) {
			c.ReadinessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/", Port: intstr.FromInt(8030)}}}
		},
	} {
		c := newCluster(t, 1, 0, func(pod *corev1.Pod) { change(&pod.Spec.Containers[0]) })
		c.Expect(c.Why()).To(HaveKeyWithValue("fe-0", ContainSubstring(cause)))
	}
}

func TestTheOperatorsClientReadsAnExternalFE(t *testing.T) {
	g := NewWithT(t)
	m := New()
	m.ExternalFE("fe.example.test")

	survey := doris.Network{Dial: m.Dial}.Survey(t.Context(), doris.Target{
		Endpoints: []doris.Endpoint{{Name: "fe.example.test", Address: "fe.example.test:9030"}},
		Accounts:  []doris.Account{{User: "root"}},
		Settings:  true,
		Detail:    true,
	})

	g.Expect(survey).To(And(HaveField("Problem", ""), HaveField("Limit", ""), HaveField("Nodes", HaveLen(1)), HaveField("Balancing", HaveLen(2))))
}
