package etcd

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/testkit"
)

const localStore = "store: {provider: Local, prefix: db}"

// proposedPod is the one that a spec would be accepted with.
func proposedPod(s State, spec string) *corev1.PodTemplateSpec {
	s.Etcd = etcdWith(spec)
	s.Defaults = testDefaults

	return convert[corev1.PodTemplateSpec](newDesign(s.Etcd, propose(s, true)).podTemplate())
}

func TestOurContainersFollowEtcdsResourcesUnlessTheyHaveTheirOwn(t *testing.T) {
	const large = "{limits: {cpu: '4', memory: 8Gi}, requests: {cpu: '2', memory: 4Gi}}"

	g := NewWithT(t)
	resources := func(expected string) OmegaMatcher {
		return HaveField("Resources", WithTransform(func(found corev1.ResourceRequirements) []byte { return mustYAML(found) }, MatchYAML(expected)))
	}

	pod := proposedPod(State{}, "{etcd: {resources: "+large+"}, backup: {"+localStore+"}}").Spec
	g.Expect(pod.InitContainers).To(HaveExactElements(resources(large), resources(large)))
	g.Expect(*pods.Container(&pod, backupContainer)).To(resources(
		"{limits: {cpu: '1', memory: 2Gi}, requests: {cpu: 500m, memory: 1Gi}}"))

	const own = "{limits: {memory: 1Gi}}"

	pod = proposedPod(State{}, "{etcd: {resources: "+large+"}, backup: {resources: "+own+", "+localStore+"}}").Spec
	g.Expect(append(pod.InitContainers, *pods.Container(&pod, backupContainer))).To(HaveEach(resources(own)))
}

func TestTheUserOverridesTheMeshAnnotationsAndNotTheOperatorsMarks(t *testing.T) {
	g := NewWithT(t)
	g.Expect(proposedPod(State{}, "{}").Annotations).To(HaveKeyWithValue("sidecar.istio.io/nativeSidecar", "true"))

	annotations := proposedPod(State{}, "{annotations: {sidecar.istio.io/nativeSidecar: 'false', "+imageAnnotation+": other}}").Annotations
	g.Expect(annotations).To(HaveKeyWithValue("sidecar.istio.io/nativeSidecar", "false"))
	g.Expect(annotations).To(HaveKeyWithValue(imageAnnotation, testDefaults.Etcd))
}

func TestMembersNameNoUserWhereThePlatformAssignsOne(t *testing.T) {
	g := NewWithT(t)
	s := State{AssignsUserIDs: true}
	user := func(spec string) *int64 { return proposedPod(s, spec).Spec.SecurityContext.RunAsUser }

	g.Expect(mustYAML(proposedPod(s, "{}").Spec.SecurityContext)).To(MatchYAML(
		"{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}"))
	g.Expect(user("{runAsRoot: true}")).To(HaveValue(BeZero()))
	g.Expect(user("{backup: {" + localStore + "}}")).To(HaveValue(BeEquivalentTo(podspec.NonRootID)))

	s.Accepted = new(acceptedByRelease(v1alpha1.EtcdSpec{}))
	g.Expect(user("{}")).To(BeNil(), "its pods have been refused so far")

	s.Intent.ClusterID = 1
	g.Expect(user("{}")).To(HaveValue(BeEquivalentTo(podspec.NonRootID)), "it has been allowed its own user")
}

func TestTheChartsPullSecretsRestartNothingAndComeWithTheNextRollout(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")
	pullSecrets := func() []corev1.LocalObjectReference { return get[corev1.Pod](w, "db-0").Spec.ImagePullSecrets }

	settings := config.Default().Controllers
	settings.Etcd.EnableEtcdSpecAutoReconcile = true
	settings.PullSecrets = pods.PullSecrets{"chart", "absent", "other"}

	for _, name := range []string{"chart", "other"} {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: name}}
		w.Expect(w.Client.Create(t.Context(), secret)).To(Succeed())
	}

	w.Define = func(m *model, outside testkit.Outside) Definition {
		return Define(settings, testDefaults, m.Counted(outside))
	}
	w.Expect(w.Restart()).To(Succeed())
	w.settle()
	w.Expect(restarts(w.Writes())).To(BeEmpty())
	w.Expect(w.condition("DefaultsCurrent")).To(HaveSuffix("the operator's pull secrets"))

	w.Expect(restarts(w.edit(setting("{serviceAccountAnnotations: {example.invalid/role: backups}}")))).To(HaveLen(1))
	w.Expect(get[corev1.ServiceAccount](w, "db").Annotations).To(HaveKeyWithValue("example.invalid/role", "backups"))
	w.Expect(pullSecrets()).To(HaveExactElements(HaveField("Name", "chart"), HaveField("Name", "other")))

	w.edit(setting("{imagePullSecrets: [{name: own}]}"))
	w.Expect(pullSecrets()).To(HaveExactElements(HaveField("Name", "own")))
}

func TestANewClusterNamesPullSecretsThatHaveYetToArrive(t *testing.T) {
	pod := proposedPod(State{PullSecrets: pods.PullSecrets{"late"}}, "{}")

	NewWithT(t).Expect(pod.Spec.ImagePullSecrets).To(ConsistOf(HaveField("Name", "late")))
}
