package podspec

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/pods"
)

func decode[T any](text string) *T {
	result := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), result); err != nil {
		panic(err)
	}

	return result
}

func TestAHelperFollowsTheMainContainerAndReservesLittle(t *testing.T) {
	for main, expected := range map[string]string{
		"{}": "{}",
		"{requests: {cpu: 100m, memory: 256Mi}, limits: {cpu: 1, memory: 1Gi}}":              "{requests: {cpu: 100m, memory: 256Mi}, limits: {cpu: '1', memory: 1Gi}}",
		"{requests: {cpu: 8, memory: 32Gi}}":                                                 "{requests: {cpu: 250m, memory: 512Mi}}",
		"{limits: {cpu: 100m, memory: 32Gi}}":                                                "{requests: {memory: 1Gi}, limits: {cpu: 100m, memory: 1Gi}}",
		"{requests: {cpu: 3, memory: 4Gi}, limits: {cpu: 4, memory: 6Gi}}":                   "{requests: {cpu: 500m, memory: 1Gi}, limits: {cpu: 666m, memory: 1536Mi}}",
		"{limits: {ephemeral-storage: 1Gi, example.invalid/device: 1}, claims: [{name: a}]}": "{}",
	} {
		NewWithT(t).Expect(yaml.Marshal(Beside(decode[corev1.ResourceRequirements](main)))).To(MatchYAML(expected), main)
	}
}

func templateOf(job Job, volumes ...*corev1ac.VolumeApplyConfiguration) corev1.PodTemplateSpec {
	pod := corev1ac.PodSpec().
		WithInitContainers(corev1ac.Container().WithName("prepare")).
		WithContainers(corev1ac.Container().WithName("work")).
		WithVolumes(volumes...)

	return convert[corev1.PodTemplateSpec](job.Template(pod, "work"))
}

func TestAJobTakesTheUsersSettingsOverTheDefaults(t *testing.T) {
	g := NewWithT(t)
	job := Job{OwnAccount: "own", DefaultPullSecrets: pods.PullSecrets{"chart"}}

	plain := templateOf(job)
	g.Expect(plain.Annotations).To(HaveKeyWithValue("sidecar.istio.io/nativeSidecar", "true"))
	g.Expect(plain.Spec.ImagePullSecrets).To(ConsistOf(HaveField("Name", "chart")))
	g.Expect(plain.Spec.ServiceAccountName).To(BeEmpty())
	g.Expect(job.RenderAccount("team")).To(BeEmpty())

	job.Resources = decode[corev1.ResourceRequirements]("{limits: {memory: 1Gi}}")
	job.PodAnnotations = map[string]string{"sidecar.istio.io/nativeSidecar": "false"}
	job.ImagePullSecrets = []corev1.LocalObjectReference{{Name: "mine"}, {Name: "mine"}}
	job.ServiceAccountAnnotations = map[string]string{"role": "backups"}

	fitted := templateOf(job)
	g.Expect(fitted.Annotations).To(HaveKeyWithValue("sidecar.istio.io/nativeSidecar", "false"))
	g.Expect(fitted.Spec.ImagePullSecrets).To(ConsistOf(HaveField("Name", "mine")))
	g.Expect(fitted.Spec.ServiceAccountName).To(Equal("own"))
	g.Expect(append(fitted.Spec.InitContainers, fitted.Spec.Containers...)).To(HaveEach(HaveField("Resources", Equal(*job.Resources))))
	g.Expect(job.RenderAccount("team")).To(ConsistOf(HaveField("Annotations", job.ServiceAccountAnnotations)))
}

func TestAJobNamesNoUserWhereThePlatformAssignsOne(t *testing.T) {
	g := NewWithT(t)
	local := corev1ac.Volume().WithName("store").WithHostPath(corev1ac.HostPathVolumeSource().WithPath("/backups"))

	g.Expect(yaml.Marshal(templateOf(Job{AssignsUserIDs: true}).Spec.SecurityContext)).To(MatchYAML(
		"{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}"))
	g.Expect(templateOf(Job{AssignsUserIDs: true}, local).Spec.SecurityContext.RunAsUser).To(HaveValue(BeEquivalentTo(NonRootID)))
	g.Expect(templateOf(Job{}).Spec.SecurityContext.FSGroup).To(HaveValue(BeEquivalentTo(NonRootID)))
}

func TestEachMistakeNamesItsField(t *testing.T) {
	for settings, expected := range map[string]string{
		"{Labels: {job-name: a}}":                                 "spec.podLabels[job-name]",
		"{Labels: {reserved: a}}":                                 "spec.podLabels[reserved]",
		"{podAnnotations: {'a b': c}}":                            "spec.podAnnotations[a b]",
		"{imagePullSecrets: [{}]}":                                "spec.imagePullSecrets[0].name",
		"{priorityClassName: High}":                               "spec.priorityClassName",
		"{schedulingConstraints: {nodeSelector: {pool: 'a b'}}}":  "spec.schedulingConstraints.nodeSelector[pool]",
		"{GivenAccount: mine, serviceAccountAnnotations: {a: b}}": "spec.serviceAccountName",
		"{Resources: {requests: {cpu: 2}, limits: {cpu: 1}}}":     "spec.resources.requests[cpu]",
	} {
		NewWithT(t).Expect(decode[Job](settings).Validate("reserved")).To(ConsistOf(HaveField("Field", expected)), settings)
	}
}
