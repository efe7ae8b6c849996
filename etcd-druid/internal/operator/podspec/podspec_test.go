package podspec

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/pods"
)

const nativeSidecarAnnotation = "sidecar.istio.io/nativeSidecar"

func decode[T any](text string) *T {
	result := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), result); err != nil {
		panic(err)
	}

	return result
}

// templateOf applies the settings to a pod with one init container and one main container.
func templateOf(job Job, volumes ...*corev1ac.VolumeApplyConfiguration) corev1.PodTemplateSpec {
	pod := corev1ac.PodSpec().
		WithInitContainers(corev1ac.Container().WithName("prepare")).
		WithContainers(corev1ac.Container().WithName("work")).
		WithVolumes(volumes...)

	return convert.Must[corev1.PodTemplateSpec](job.Template(pod, "work"))
}

func TestAHelperFollowsTheMainContainerAndReservesLittle(t *testing.T) {
	cases := []struct{ main, helper string }{
		{main: "{}", helper: "{}"},
		{
			main:   "{requests: {cpu: 100m, memory: 256Mi}, limits: {cpu: 1, memory: 1Gi}}",
			helper: "{requests: {cpu: 100m, memory: 256Mi}, limits: {cpu: '1', memory: 1Gi}}",
		},
		{
			main:   "{requests: {cpu: 8, memory: 32Gi}}",
			helper: "{requests: {cpu: 250m, memory: 512Mi}}",
		},
		{
			main:   "{limits: {cpu: 100m, memory: 32Gi}}",
			helper: "{requests: {memory: 1Gi}, limits: {cpu: 100m, memory: 1Gi}}",
		},
		{
			main:   "{requests: {cpu: 3, memory: 4Gi}, limits: {cpu: 4, memory: 6Gi}}",
			helper: "{requests: {cpu: 500m, memory: 1Gi}, limits: {cpu: 666m, memory: 1536Mi}}",
		},
		{
			main:   "{limits: {ephemeral-storage: 1Gi, example.invalid/device: 1}, claims: [{name: a}]}",
			helper: "{}",
		},
	}

	for _, c := range cases {
		helper := HelperResources(decode[corev1.ResourceRequirements](c.main))

		NewWithT(t).Expect(yaml.Marshal(helper)).To(MatchYAML(c.helper), c.main)
	}
}

func TestAJobWithNoSettingsGetsTheDefaults(t *testing.T) {
	g := NewWithT(t)
	job := Job{ManagedAccountName: "managed", DefaultPullSecrets: pods.PullSecrets{"chart"}}

	template := templateOf(job)

	g.Expect(template.Annotations).To(HaveKeyWithValue(nativeSidecarAnnotation, "true"))
	g.Expect(template.Spec.ImagePullSecrets).To(ConsistOf(HaveField("Name", "chart")))
	g.Expect(template.Spec.ServiceAccountName).To(BeEmpty())
	g.Expect(job.RenderServiceAccount("team")).To(BeEmpty())
}

func TestTheUsersSettingsOverrideTheDefaults(t *testing.T) {
	g := NewWithT(t)
	job := Job{ManagedAccountName: "managed", DefaultPullSecrets: pods.PullSecrets{"chart"}}
	job.Resources = decode[corev1.ResourceRequirements]("{limits: {memory: 1Gi}}")
	job.PodAnnotations = map[string]string{nativeSidecarAnnotation: "false"}
	job.ImagePullSecrets = []corev1.LocalObjectReference{{Name: "mine"}, {Name: "mine"}}
	job.ServiceAccountAnnotations = map[string]string{"role": "backups"}

	template := templateOf(job)
	containers := slices.Concat(template.Spec.InitContainers, template.Spec.Containers)

	g.Expect(template.Annotations).To(HaveKeyWithValue(nativeSidecarAnnotation, "false"))
	g.Expect(template.Spec.ImagePullSecrets).To(ConsistOf(HaveField("Name", "mine")))
	g.Expect(template.Spec.ServiceAccountName).To(Equal("managed"))
	g.Expect(containers).To(HaveEach(HaveField("Resources", Equal(*job.Resources))))
	g.Expect(job.RenderServiceAccount("team")).To(ConsistOf(HaveField("Annotations", job.ServiceAccountAnnotations)))
}

func TestAJobNamesNoUserWhereThePlatformAssignsOne(t *testing.T) {
	g := NewWithT(t)
	hostPath := corev1ac.Volume().WithName("store").WithHostPath(corev1ac.HostPathVolumeSource().WithPath("/backups"))

	assigned := templateOf(Job{AssignsUserIDs: true}).Spec.SecurityContext
	g.Expect(yaml.Marshal(assigned)).To(MatchYAML("{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}"))

	withHostPath := templateOf(Job{AssignsUserIDs: true}, hostPath).Spec.SecurityContext
	g.Expect(withHostPath.RunAsUser).To(HaveValue(BeEquivalentTo(NonRootID)))

	elsewhere := templateOf(Job{}).Spec.SecurityContext
	g.Expect(elsewhere.FSGroup).To(HaveValue(BeEquivalentTo(NonRootID)))
}

func TestEachMistakeNamesItsField(t *testing.T) {
	cases := []struct{ settings, field string }{
		{settings: "{Labels: {job-name: a}}", field: "spec.podLabels[job-name]"},
		{settings: "{Labels: {reserved: a}}", field: "spec.podLabels[reserved]"},
		{settings: "{podAnnotations: {'a b': c}}", field: "spec.podAnnotations[a b]"},
		{settings: "{imagePullSecrets: [{}]}", field: "spec.imagePullSecrets[0].name"},
		{settings: "{priorityClassName: High}", field: "spec.priorityClassName"},
		{
			settings: "{schedulingConstraints: {nodeSelector: {pool: 'a b'}}}",
			field:    "spec.schedulingConstraints.nodeSelector[pool]",
		},
		{settings: "{ServiceAccountName: mine, serviceAccountAnnotations: {a: b}}", field: "spec.serviceAccountName"},
		{settings: "{Resources: {requests: {cpu: 2}, limits: {cpu: 1}}}", field: "spec.resources.requests[cpu]"},
	}

	for _, c := range cases {
		problems := decode[Job](c.settings).Validate("reserved")

		NewWithT(t).Expect(problems).To(ConsistOf(HaveField("Field", c.field)), c.settings)
	}
}
