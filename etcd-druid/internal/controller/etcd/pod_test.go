package etcd

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/pods"
)

const localStore = "store: {provider: Local, prefix: db}"

// podFor returns the pod that a spec gets with the newest defaults.
func podFor(state State, spec string) corev1.PodTemplateSpec {
	state.DefaultImages = testImages
	state.Etcd = etcdWith(spec)
	state.Etcd.Annotations = map[string]string{v1alpha1.UpdateImagesAnnotation: "true"}

	desired := newDesiredCluster(state.Etcd, propose(state))

	return convert.Must[corev1.PodTemplateSpec](desired.podTemplate())
}

func haveResources(expected string) OmegaMatcher {
	asYAML := func(resources corev1.ResourceRequirements) []byte { return mustYAML(resources) }

	return HaveField("Resources", WithTransform(asYAML, MatchYAML(expected)))
}

func TestOurContainersFollowEtcdsResourcesUnlessTheyHaveTheirOwn(t *testing.T) {
	const (
		large  = "{limits: {cpu: '4', memory: 8Gi}, requests: {cpu: '2', memory: 4Gi}}"
		capped = "{limits: {cpu: '1', memory: 2Gi}, requests: {cpu: 500m, memory: 1Gi}}"
		own    = "{limits: {memory: 1Gi}}"
	)

	g := NewWithT(t)

	pod := podFor(State{}, "{etcd: {resources: "+large+"}, backup: {"+localStore+"}}").Spec
	g.Expect(pod.InitContainers).To(HaveExactElements(haveResources(large), haveResources(large)))
	g.Expect(*pods.Container(&pod, backupContainer)).To(haveResources(capped))

	pod = podFor(State{}, "{etcd: {resources: "+large+"}, backup: {resources: "+own+", "+localStore+"}}").Spec
	g.Expect(pod.InitContainers).To(HaveEach(haveResources(own)))
	g.Expect(*pods.Container(&pod, backupContainer)).To(haveResources(own))
}

func TestSettingOnlyTheCPUKeepsTheDefaultMemory(t *testing.T) {
	defaults := pinnedDefaults{Edition: currentEdition, Quota: 4 * gibibyte}

	spec := defaults.applyTo(etcdWith("{etcd: {resources: {limits: {cpu: 2}}}}").Spec)

	NewWithT(t).Expect(spec.Etcd.Resources.Requests.Memory().String()).To(Equal("1Gi"))
}

func TestTheUserOverridesTheMeshAnnotationsButNotTheOperators(t *testing.T) {
	const nativeSidecar = "sidecar.istio.io/nativeSidecar"

	g := NewWithT(t)

	g.Expect(podFor(State{}, "{}").Annotations).To(HaveKeyWithValue(nativeSidecar, "true"))

	pod := podFor(State{}, "{annotations: {"+nativeSidecar+": 'false', "+imageAnnotation+": other}}")
	g.Expect(pod.Annotations).To(HaveKeyWithValue(nativeSidecar, "false"))
	g.Expect(pod.Annotations).To(HaveKeyWithValue(imageAnnotation, testImages.Etcd))
}

func TestMembersNameNoUserWhereThePlatformAssignsOne(t *testing.T) {
	g := NewWithT(t)
	state := State{AssignsUserIDs: true}

	userFor := func(spec string) *int64 { return podFor(state, spec).Spec.SecurityContext.RunAsUser }
	beOwnUser := HaveValue(BeEquivalentTo(podspec.NonRootID))

	security := podFor(state, "{}").Spec.SecurityContext
	g.Expect(mustYAML(security)).To(MatchYAML("{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}"))

	g.Expect(userFor("{runAsRoot: true}")).To(HaveValue(BeZero()))
	g.Expect(userFor("{backup: {" + localStore + "}}")).To(beOwnUser)

	state.Accepted = new(legacyAcceptedSpec(etcdWith("{}")))
	g.Expect(userFor("{}")).To(BeNil(), "the cluster has never served, so the platform may have refused its user")

	state.Intent.ClusterID = 1
	g.Expect(userFor("{}")).To(beOwnUser, "the cluster has served, so the platform allows its user")
}

func TestANewClusterNamesPullSecretsThatDoNotExistYet(t *testing.T) {
	var state State
	state.Settings.PullSecrets = pods.PullSecrets{"late"}

	pod := podFor(state, "{}")

	NewWithT(t).Expect(pod.Spec.ImagePullSecrets).To(ConsistOf(HaveField("Name", "late")))
}
