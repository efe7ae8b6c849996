package integration_test

import (
	"regexp"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/shared/component"
)

const upgrade = "{feSpec: {image: 'fe:2'}, beSpec: {image: 'be:2'}}"

func TestAnUpgradeFollowsDorissOrder(t *testing.T) {
	w := loaded(t, cluster(4, 3))
	restarts := w.restarts()
	w.edit(upgrade)
	w.until(func() bool { return len(restarts()) > 0 })
	w.Expect([]string{w.setting("disable_balance"), w.setting("disable_colocate_balance"), w.setting("disable_tablet_scheduler")}).To(HaveExactElements("true", "true", "false"))
	w.becomesReady()
	w.Expect(restarts()).To(HaveExactElements("db-be-2", "db-be-1", "db-be-0", "db-fe-3", "db-fe-2", "db-fe-1", "db-fe-0"))
	w.Expect(w.setting("disable_balance")).To(Equal("false"))
}

func TestBalancingIsPutBackAsItWasAfterACrashAndAChangeOfMaster(t *testing.T) {
	w := loaded(t, cluster(3, 3))
	w.Expect(w.Model.Exec(`ADMIN SET FRONTEND CONFIG ("disable_colocate_balance" = "true")`)).To(Succeed())
	restarts := w.restarts()
	w.edit(upgrade)
	w.until(func() bool { return len(restarts()) > 0 })
	w.deletePod(w.Model.Master())
	w.Expect(w.Restart()).To(Succeed())
	w.until(func() bool { return slices.Contains(restarts(), "db-be-1") })
	w.Expect(w.setting("disable_balance")).To(Equal("true"))
	w.Expect(get[corev1.Pod](w, "db-fe-0").Spec.Containers[0].Image).To(Equal("fe:1"), "no FE is upgraded before the BEs")
	w.becomesReady()
	w.Expect([]string{w.setting("disable_balance"), w.setting("disable_colocate_balance")}).To(HaveExactElements("false", "true"))
}

func TestABadImageStopsAfterOnePod(t *testing.T) {
	w := loaded(t, cluster(1, 3))
	restarts := w.restarts()
	w.edit("{beSpec: {image: '" + simulator.Unpullable + "'}}")
	w.stalls("PodNotRunning", "db-be-2")
	w.Expect(w.Model.Why()).To(HaveLen(1))
	w.edit("{beSpec: {image: 'be:1'}}")
	w.becomesReady()
	w.Expect(restarts()).To(HaveExactElements("db-be-2"))
}

func TestARestartThatErasesDataNeedsConsent(t *testing.T) {
	w := running(t, named[classic](
		"{feSpec: {image: 'fe:1', replicas: 1, emptyDir: true}, beSpec: {image: 'be:1', emptyDir: true}}"))
	w.Expect(w.Model.CreateTable("t", 2, 1)).To(Succeed())
	restarts := w.restarts()
	w.edit(upgrade)
	w.stalls("RestartErasesData", doris.ConsentAnnotation)
	w.annotate(doris.ConsentAnnotation, "true")
	w.stalls("RestartErasesData", doris.ConsentAnnotation)
	w.Expect(restarts()).To(BeEmpty())

	w.Model.Tolerate(engine.TabletLost)
	w.annotate(doris.ConsentAnnotation, regexp.MustCompile(`\w+$`).FindString(w.condition(component.ConditionStalled)))
	w.Expect(w.Settle()).To(Succeed())
	w.Expect(w.condition(component.ConditionReady)).To(HavePrefix("True"))
	w.edit("{beSpec: {image: 'be:3'}}")
	w.stalls("RestartErasesData", "db-be-0")
}

func TestAChangedConfOrTheAnnotationRestartsOnlyItsGroup(t *testing.T) {
	w := running(t, cluster(1, 2,
		"{enableRestartWhenConfigChange: true, beSpec: {configMapInfo: {configMapName: be}}}"), configMap("be", "be.conf", "mem_limit = 80%"))
	restarts := w.restarts()
	w.put(configMap("be", "be.conf", "\ufeff# saved on Windows\r\nmem_limit=80%\r\n"))
	w.becomesReady()
	w.Expect(restarts()).To(BeEmpty())
	w.put(configMap("be", "be.conf", "mem_limit = 90%"))
	w.becomesReady()
	w.annotate("apache.doris.fe/restartedAt", "2026-01-01T00:00:00Z")
	w.becomesReady()
	w.Expect(restarts()).To(HaveExactElements("db-be-1", "db-be-0", "db-fe-0"))
	w.Expect(w.sent(`"disable_balance" = "true"`)).To(HaveLen(2))
}

func TestPortsAndPathsComeFromTheConf(t *testing.T) {
	w := running(t, cluster(1, 1,
		"{feSpec: {configMapInfo: {configMapName: c}}, beSpec: {configMapInfo: {configMapName: c}}}"), configMap("c",
		"fe.conf", "enable_fqdn_mode = true\r\nquery_port = 9130 # moved\r\nmeta_dir = ${DORIS_HOME}/my.meta",
		"be.conf", "webserver_port=8140\nstorage_root_path = /d/a.ssd,medium:ssd;/d/b,medium:hdd"))

	w.Expect(get[corev1.Service](w, "db-fe-service").Spec.Ports).To(ContainElement(HaveField("Port", BeEquivalentTo(9130))))
	w.Expect(get[corev1.Pod](w, "db-be-0").Spec.Containers[0].VolumeMounts).To(ContainElements(HaveField("MountPath", "/d/a.ssd"), HaveField("MountPath", "/d/b")))
}

func TestAMissingConfigMapBlocksTheChange(t *testing.T) {
	conf := configMap("be", "be.conf", "storage_root_path = /data")
	w := running(t, cluster(1, 1, "{beSpec: {configMapInfo: {configMapName: be}}}"), conf)
	before := get[appsv1.StatefulSet](w, "db-be").Generation
	w.Expect(w.Client.Delete(t.Context(), get[corev1.ConfigMap](w, "be"))).To(Succeed())
	w.edit(upgrade)
	w.stalls("ReferenceUnreadable", "spec.beSpec.configMapInfo.configMapName: ConfigMap be does not exist")
	w.Expect(get[appsv1.StatefulSet](w, "db-be").Generation).To(Equal(before))
	w.put(conf)
	w.becomesReady()
}

func TestVolumesGrowWithNoRestart(t *testing.T) {
	w := running(t, cluster(1, 2))
	restarts := w.restarts()
	w.edit("{beSpec: {persistentVolumes: [{persistentVolumeClaimSpec: " + bigger + "}]}}")
	w.becomesReady()
	w.Expect(get[corev1.PersistentVolumeClaim](w, "data-db-be-1").Spec.Resources.Requests.Storage().String()).To(Equal("2Gi"))
	w.Expect(restarts()).To(BeEmpty())
}

func TestAServiceKeepsWhatWasAllocatedToIt(t *testing.T) {
	w := running(t, cluster(1, 0, "{feSpec: {service: {type: NodePort}}}"))
	before := get[corev1.Service](w, "db-fe-service").Spec
	w.edit("{feSpec: {service: {type: LoadBalancer, annotations: {a: b}}}}")
	w.becomesReady()
	w.Expect(get[corev1.Service](w, "db-fe-service").Spec).To(And(HaveField("Type", BeEquivalentTo("LoadBalancer")), HaveField("ClusterIP", before.ClusterIP), HaveField("Ports", before.Ports)))
}

func TestAnFEGetsTimeToReplayItsJournal(t *testing.T) {
	w := running(t, cluster(1, 0, "{feSpec: {startTimeout: 3600}}"))
	probe := get[corev1.Pod](w, "db-fe-0").Spec.Containers[0].StartupProbe
	w.Expect(probe.FailureThreshold * probe.PeriodSeconds).To(BeEquivalentTo(3600))
}

func TestAPodOfTheReleaseGetsTimeToStop(t *testing.T) {
	w := running(t, cluster(1, 1))
	w.Expect(get[corev1.Pod](w, "db-be-0").Spec.TerminationGracePeriodSeconds).To(HaveValue(BeEquivalentTo(200)))

	w.replacePods("db-be", func(template *corev1.PodTemplateSpec) { template.Spec.TerminationGracePeriodSeconds = new(int64(0)) })
	w.edit("{beSpec: {image: 'be:2'}}")
	w.until(func() bool { return get[corev1.Pod](w, "db-be-0").DeletionTimestamp != nil })
	w.Expect(get[corev1.Pod](w, "db-be-0").DeletionGracePeriodSeconds).To(HaveValue(BeEquivalentTo(200)))
}
