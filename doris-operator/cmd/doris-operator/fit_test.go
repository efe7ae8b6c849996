package main

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// podsOf renders a manifest, and returns the pod templates by their StatefulSets' names.
func podsOf(t *testing.T, manifest string, args ...string) map[string]corev1.PodTemplateSpec {
	t.Helper()

	children, _, err := render(t, manifest, append([]string{"-f", "-", "-n", "team"}, args...)...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	templates := map[string]corev1.PodTemplateSpec{}
	for _, set := range childrenOfKind[appsv1.StatefulSet](t, children, "StatefulSet") {
		templates[set.Name] = set.Spec.Template
	}

	return templates
}

func confMap(file, text string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {%s: %q}}", file, text)
}

func mountAt(dir string) OmegaMatcher {
	return ContainElement(HaveField("MountPath", dir))
}

func TestInitContainersMeetALimitRangeWhenDorisDoes(t *testing.T) {
	const sized = "{image: doris, requests: {cpu: 10m, memory: 256Mi}, limits: {cpu: 500m, memory: 256Mi}}"

	g := NewWithT(t)

	templates := podsOf(t, classicManifest("db", "{feSpec: "+sized+", beSpec: "+sized+"}"))
	g.Expect(templates).To(HaveLen(2))

	for name, template := range templates {
		g.Expect(template.Spec.InitContainers).To(HaveExactElements(HaveField("Resources", template.Spec.Containers[0].Resources)), name)
	}
}

func TestTheGuardTakesItsOwnResources(t *testing.T) {
	fe := podsOf(t, classicManifest("db",
		"{feSpec: {image: fe, limits: {memory: 8Gi}, guardResources: {limits: {memory: 200Mi}}}}"))["db-fe"]

	NewWithT(t).Expect(fe.Spec.InitContainers[0].Resources.Limits.Memory().String()).To(Equal("200Mi"))
}

func TestDefaultsForPodsGiveWayToTheSpecAndRestartNothing(t *testing.T) {
	const (
		native   = "sidecar.istio.io/nativeSidecar"
		revision = "doris.quartet.dev/revision"
	)

	g := NewWithT(t)

	manifest := classicManifest("db", "{feSpec: {image: fe}, beSpec: {image: be, imagePullSecrets: [{name: own}], annotations: {"+native+": 'false'}}}")
	templates := podsOf(t, manifest, "--image-pull-secrets=registry")

	g.Expect(templates["db-fe"].Spec.ImagePullSecrets).To(HaveExactElements(HaveField("Name", "registry")))
	g.Expect(templates["db-be"].Spec.ImagePullSecrets).To(HaveExactElements(HaveField("Name", "own")))
	g.Expect(templates["db-fe"].Annotations).To(HaveKeyWithValue(native, "true"))
	g.Expect(templates["db-be"].Annotations).To(HaveKeyWithValue(native, "false"))
	g.Expect(templates["db-fe"].Annotations).To(HaveKeyWithValue(revision, podsOf(t, manifest)["db-fe"].Annotations[revision]))
}

func TestALogPathOnWhichNoVolumeDependsIsNeverRefused(t *testing.T) {
	manifest := classicManifest("db", "{feSpec: {image: fe, configMapInfo: {configMapName: c}}}")

	for _, dir := range []string{"/shared/logs/${POD_NAME}", "${FROM_THE_IMAGE}/log", "/logs/`date +%F`", "/"} {
		NewWithT(t).Expect(podsOf(t, manifest+confMap("fe.conf", "sys_log_dir = "+dir))).To(HaveKey("db-fe"), dir)
	}
}

func TestALogClaimHoldsAllThatAVariableCouldName(t *testing.T) {
	g := NewWithT(t)

	manifest := strings.Replace(disaggregatedManifest("db", "computeGroups: []"), "{image: fe}",
		"{image: fe, configMaps: [{name: c}], persistentVolume: {persistentVolumeClaimSpec: {resources: {requests: "+
			"{storage: 1Gi}}}}}", 1)

	fe := podsOf(t, manifest+confMap("fe.conf", "sys_log_dir = /logs/${POD_IP}/fe"))["db-fe"]
	g.Expect(fe.Spec.Containers[0].VolumeMounts).To(mountAt("/logs"))

	_, _, err := render(t, manifest+confMap("fe.conf", "sys_log_dir = ${FROM_THE_IMAGE}/fe"), "-f", "-")
	g.Expect(err).To(MatchError(ContainSubstring("sys_log_dir")))
}

func TestDataPathsMayUseThePodsVariables(t *testing.T) {
	const variables = `[{name: BASE, value: /mnt}, {name: DISKS, value: "$(BASE)/a;$(BASE)/b"},
		{name: ME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]`

	manifest := classicManifest("db", "{feSpec: {image: fe}, beSpec: {image: be, configMapInfo: {configMapName: c}, envVars: "+variables+"}}")

	for value, dir := range map[string]string{
		"${DORIS_ROOT}/data":             "/opt/apache-doris/data",
		"${DISKS}":                       "/mnt/b",
		"/data/${POD_NAMESPACE}":         "/data/team",
		"/data/${POD_NAME}/tablets":      "/data",
		"/data/be-${HOSTNAME}":           "/data",
		"/data/${ME}":                    "/data",
		"${BASE}/x\nBASE = ${BASE}/deep": "/mnt/deep/x",
	} {
		be := podsOf(t, manifest+confMap("be.conf", "storage_root_path = "+value))["db-be"]
		NewWithT(t).Expect(be.Spec.Containers[0].VolumeMounts).To(mountAt(dir), value)
	}
}

func TestADataPathThatNoVolumeCanKeepIsRefused(t *testing.T) {
	manifest := classicManifest("db", "{feSpec: {image: fe, configMapInfo: {configMapName: c}}}")

	for _, dir := range []string{"/meta/${POD_IP}", "/${POD_NAME}", "${DORIS_HOME}/meta-${POD_NAME}", "/meta/$(hostname)"} {
		_, _, err := render(t, manifest+confMap("fe.conf", "meta_dir = "+dir), "-f", "-")
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring("meta_dir")), dir)
	}
}

func TestTheGuardLooksInThePodsOwnDirectory(t *testing.T) {
	manifest := classicManifest("db",
		"{feSpec: {image: fe, configMapInfo: {configMapName: c}}}") + confMap("fe.conf", "meta_dir = /meta/${POD_NAME}")

	NewWithT(t).Expect(podsOf(t, manifest)["db-fe"].Spec.Containers[0].Command).To(ContainElement("/meta/$(POD_NAME)"))
}

func TestTheKubeletCreatesThePodsOwnDirectory(t *testing.T) {
	g := NewWithT(t)
	manifest := classicManifest("db", "{feSpec: {image: fe, configMapInfo: {configMapName: c}}}")

	mounts := podsOf(t, manifest+confMap("fe.conf", "meta_dir = /meta/${HOSTNAME}/fe"))["db-fe"].Spec.Containers[0].VolumeMounts

	var claim corev1.VolumeMount
	g.Expect(mounts).To(ContainElement(HaveField("MountPath", "/meta"), &claim))
	g.Expect(mounts).To(ContainElement(And(HaveField("Name", claim.Name), HaveField("SubPathExpr", "$(POD_NAME)/fe"))))
}

func TestKrb5ConfGoesWhereAVariableOfThePodSays(t *testing.T) {
	manifest := classicManifest("db",
		"{kerberosInfo: {krb5ConfigMap: c}, feSpec: {image: fe, configMapInfo: {configMapName: c}}}") +
		confMap("fe.conf", `JAVA_OPTS = "-Djava.security.krb5.conf=${DORIS_ROOT}/krb5.conf"`)

	NewWithT(t).Expect(podsOf(t, manifest)["db-fe"].Spec.Containers[0].Env).
		To(ContainElement(corev1.EnvVar{Name: "KRB5_CONFIG", Value: "/opt/apache-doris/krb5.conf"}))
}

func TestTooManyPodsOrMountsAreRefusedByField(t *testing.T) {
	mounts := "[" + strings.Repeat("{secretName: s},", 300) + "]"

	for manifest, words := range map[string]string{
		classicManifest("db", "{feSpec: {image: fe, electionNumber: 2147483647}}"): "spec.feSpec.electionNumber",
		classicManifest("db", "{feSpec: {image: fe, secrets: "+mounts+"}}"):        "at most 256",
		disaggregatedManifest("db",
			"computeGroups: [{uniqueId: a, image: be, replicas: 10000}]"): "spec.computeGroups[0].replicas",
	} {
		_, _, err := render(t, manifest, "-f", "-")
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(words)))
	}
}
