package main

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

// renderPods renders a manifest in the namespace "team", and returns the pod templates by their StatefulSets' names.
func renderPods(t *testing.T, manifest string, args ...string) map[string]corev1.PodTemplateSpec {
	t.Helper()

	result := render(t, manifest, append([]string{"-n", "team"}, args...)...)

	return result.podTemplates(t)
}

// renderContainer returns the Doris container of one StatefulSet.
func renderContainer(t *testing.T, manifest, setName string) corev1.Container {
	t.Helper()

	templates := renderPods(t, manifest)

	return templates[setName].Spec.Containers[0]
}

func haveMountAt(dir string) OmegaMatcher {
	return ContainElement(HaveField("MountPath", dir))
}

func TestInitContainersMeetALimitRangeWhenDorisDoes(t *testing.T) {
	const group = "{image: doris, requests: {cpu: 10m, memory: 256Mi}, limits: {cpu: 500m, memory: 256Mi}}"

	g := NewWithT(t)

	templates := renderPods(t, classicManifest("{feSpec: "+group+", beSpec: "+group+"}"))
	g.Expect(templates).To(HaveLen(2))

	for name, template := range templates {
		dorisResources := template.Spec.Containers[0].Resources
		g.Expect(template.Spec.InitContainers).To(HaveExactElements(HaveField("Resources", dorisResources)), name)
	}
}

func TestTheGuardTakesItsOwnResources(t *testing.T) {
	manifest := classicManifest(
		"{feSpec: {image: fe, limits: {memory: 8Gi}, guardResources: {limits: {memory: 200Mi}}}}")

	templates := renderPods(t, manifest)

	guard := templates["db-fe"].Spec.InitContainers[0]
	NewWithT(t).Expect(guard.Resources.Limits.Memory().String()).To(Equal("200Mi"))
}

func TestDefaultsForPodsGiveWayToTheSpecAndRestartNothing(t *testing.T) {
	const nativeSidecar = "sidecar.istio.io/nativeSidecar"

	g := NewWithT(t)

	manifest := classicManifest(`{
		feSpec: {image: fe},
		beSpec: {image: be, imagePullSecrets: [{name: own}], annotations: {` + nativeSidecar + `: 'false'}}}`)

	templates := renderPods(t, manifest, "--image-pull-secrets=registry")
	frontend := templates["db-fe"]
	backend := templates["db-be"]

	g.Expect(frontend.Spec.ImagePullSecrets).To(HaveExactElements(HaveField("Name", "registry")))
	g.Expect(backend.Spec.ImagePullSecrets).To(HaveExactElements(HaveField("Name", "own")))
	g.Expect(frontend.Annotations).To(HaveKeyWithValue(nativeSidecar, "true"))
	g.Expect(backend.Annotations).To(HaveKeyWithValue(nativeSidecar, "false"))

	withoutFlag := renderPods(t, manifest)
	revision := withoutFlag["db-fe"].Annotations[revisionAnnotation]
	g.Expect(frontend.Annotations).To(HaveKeyWithValue(revisionAnnotation, revision))
}

func TestALogPathOnWhichNoVolumeDependsIsNeverRefused(t *testing.T) {
	for _, dir := range []string{"/shared/logs/${POD_NAME}", "${FROM_THE_IMAGE}/log", "/logs/`date +%F`", "/"} {
		templates := renderPods(t, withFEConf("sys_log_dir = "+dir))

		NewWithT(t).Expect(templates).To(HaveKey("db-fe"), dir)
	}
}

func TestALogClaimHoldsAllThatAVariableCouldName(t *testing.T) {
	manifest := disaggregatedManifest("feSpec: {image: fe, configMaps: [{name: c}], " +
		"persistentVolume: {persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}}}")

	frontend := renderContainer(t, withConf(manifest, "fe.conf", "sys_log_dir = /logs/${POD_IP}/fe"), "db-fe")
	NewWithT(t).Expect(frontend.VolumeMounts).To(haveMountAt("/logs"))

	expectRefused(t, withConf(manifest, "fe.conf", "sys_log_dir = ${FROM_THE_IMAGE}/fe"), "sys_log_dir")
}

func TestDataPathsMayUseThePodsVariables(t *testing.T) {
	manifest := classicManifest(`{
		feSpec: {image: fe},
		beSpec: {image: be, configMapInfo: {configMapName: c}, envVars: [
			{name: BASE, value: /mnt},
			{name: DISKS, value: "$(BASE)/a;$(BASE)/b"},
			{name: ME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}}`)

	tests := []struct {
		storageRootPath string
		wantMount       string
	}{
		{storageRootPath: "${DORIS_ROOT}/data", wantMount: "/opt/apache-doris/data"},
		{storageRootPath: "${DISKS}", wantMount: "/mnt/b"},
		{storageRootPath: "/data/${POD_NAMESPACE}", wantMount: "/data/team"},
		{storageRootPath: "/data/${POD_NAME}/tablets", wantMount: "/data"},
		{storageRootPath: "/data/be-${HOSTNAME}", wantMount: "/data"},
		{storageRootPath: "/data/${ME}", wantMount: "/data"},
		{storageRootPath: "${BASE}/x\nBASE = ${BASE}/deep", wantMount: "/mnt/deep/x"},
	}

	for _, test := range tests {
		conf := "storage_root_path = " + test.storageRootPath

		backend := renderContainer(t, withConf(manifest, "be.conf", conf), "db-be")

		NewWithT(t).Expect(backend.VolumeMounts).To(haveMountAt(test.wantMount), conf)
	}
}

func TestADataPathThatNoVolumeCanKeepIsRefused(t *testing.T) {
	dirs := []string{"/meta/${POD_IP}", "/${POD_NAME}", "${DORIS_HOME}/meta-${POD_NAME}", "/meta/$(hostname)"}

	for _, dir := range dirs {
		expectRefused(t, withFEConf("meta_dir = "+dir), "meta_dir")
	}
}

func TestTheGuardLooksInThePodsOwnDirectory(t *testing.T) {
	frontend := renderContainer(t, withFEConf("meta_dir = /meta/${POD_NAME}"), "db-fe")

	NewWithT(t).Expect(frontend.Command).To(ContainElement("/meta/$(POD_NAME)"))
}

func TestTheKubeletCreatesThePodsOwnDirectory(t *testing.T) {
	g := NewWithT(t)

	frontend := renderContainer(t, withFEConf("meta_dir = /meta/${HOSTNAME}/fe"), "db-fe")

	var claimMount corev1.VolumeMount
	g.Expect(frontend.VolumeMounts).To(ContainElement(HaveField("MountPath", "/meta"), &claimMount))

	g.Expect(frontend.VolumeMounts).To(ContainElement(And(
		HaveField("Name", claimMount.Name),
		HaveField("SubPathExpr", "$(POD_NAME)/fe"),
	)))
}

func TestKrb5ConfGoesWhereAVariableOfThePodSays(t *testing.T) {
	const kerberos = "kerberosInfo: {krb5ConfigMap: c}"

	manifests := map[string]string{
		"classic":       classicManifest("{" + kerberos + ", feSpec: {image: fe, configMapInfo: {configMapName: c}}}"),
		"disaggregated": disaggregatedManifest(kerberos + ", feSpec: {image: fe, configMaps: [{name: c}]}"),
	}

	for name, manifest := range manifests {
		t.Run(name, func(t *testing.T) {
			const options = `JAVA_OPTS = "-Djava.security.krb5.conf=${DORIS_ROOT}/krb5.conf"`

			frontend := renderContainer(t, withConf(manifest, "fe.conf", options), "db-fe")

			want := corev1.EnvVar{Name: "KRB5_CONFIG", Value: "/opt/apache-doris/krb5.conf"}
			NewWithT(t).Expect(frontend.Env).To(ContainElement(want))
		})
	}
}
