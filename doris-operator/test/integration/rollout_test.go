package integration_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

func TestAnUpgradeFollowsTheOrderThatDorisNeeds(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 4, be: 3}))
	restarts := w.trackRestarts()

	w.edit(newImages)
	w.runUntil(func() bool { return len(restarts()) > 0 })

	w.Expect(w.masterSetting("disable_balance")).To(Equal("true"))
	w.Expect(w.masterSetting("disable_colocate_balance")).To(Equal("true"))
	w.Expect(w.masterSetting("disable_tablet_scheduler")).To(Equal("false"))

	w.expectReady()

	w.Expect(restarts()).To(HaveExactElements(
		"db-be-2", "db-be-1", "db-be-0",
		"db-fe-3", "db-fe-2", "db-fe-1", "db-fe-0",
	))
	w.Expect(w.masterSetting("disable_balance")).To(Equal("false"))
}

func TestBalancingIsPutBackAsItWasAfterACrashAndAChangeOfMaster(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 3, be: 3}))
	w.setMasterSetting("disable_colocate_balance", "true")
	restarts := w.trackRestarts()

	w.edit(newImages)
	w.runUntil(func() bool { return len(restarts()) > 0 })

	// In the middle of the rollout, the master's pod is deleted and the operator restarts.
	w.deletePod(w.Model.Master())
	w.Expect(w.Restart()).To(Succeed())
	w.runUntil(func() bool { return slices.Contains(restarts(), "db-be-1") })

	w.Expect(w.masterSetting("disable_balance")).To(Equal("true"))
	w.Expect(w.container("db-fe-0").Image).To(Equal("fe:1"), "no FE is upgraded before the BEs")

	w.expectReady()

	w.Expect(w.masterSetting("disable_balance")).To(Equal("false"))
	w.Expect(w.masterSetting("disable_colocate_balance")).To(Equal("true"))
}

func TestABadImageStopsAfterOnePod(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 1, be: 3}))
	restarts := w.trackRestarts()

	w.edit("{beSpec: {image: '" + simulator.Unpullable + "'}}")
	w.expectStalled("PodNotRunning", "db-be-2")
	w.Expect(w.Model.UnreadyReasons()).To(HaveLen(1), "only one pod is down")

	w.edit("{beSpec: {image: 'be:1'}}")
	w.expectReady()
	w.Expect(restarts()).To(HaveExactElements("db-be-2"))
}

func TestARestartThatErasesDataNeedsConsent(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newClusterFromSpec(`{
		feSpec: {image: 'fe:1', replicas: 1, emptyDir: true},
		beSpec: {image: 'be:1', emptyDir: true}}`))
	w.createTable(table{tablets: 2, replicas: 1})
	restarts := w.trackRestarts()

	w.edit(newImages)
	w.expectStalled("RestartErasesData", restartConsentAnnotation)

	// Only the value in the message counts as consent.
	w.annotate(restartConsentAnnotation, "true")
	w.expectStalled("RestartErasesData", restartConsentAnnotation)
	w.Expect(restarts()).To(BeEmpty())

	w.Model.Tolerate(engine.TabletLost)
	w.giveConsent(restartConsentAnnotation)
	w.settle()
	w.Expect(w.condition(conditionReady)).To(HavePrefix("True"))

	// The consent does not extend to the next edit.
	w.edit("{beSpec: {image: 'be:3'}}")
	w.expectStalled("RestartErasesData", "db-be-0")
}

func TestAChangedConfOrTheAnnotationRestartsOnlyItsGroup(t *testing.T) {
	t.Parallel()

	resource := newCluster(replicas{fe: 1, be: 2},
		"{enableRestartWhenConfigChange: true, beSpec: {configMapInfo: {configMapName: be}}}")

	w := startCluster(t, resource, configMap("be", data{"be.conf": "mem_limit = 80%"}))
	restarts := w.trackRestarts()

	// The text changes, and the settings do not.
	w.apply(configMap("be", data{"be.conf": "\ufeff# saved on Windows\r\nmem_limit=80%\r\n"}))
	w.expectReady()
	w.Expect(restarts()).To(BeEmpty())

	w.apply(configMap("be", data{"be.conf": "mem_limit = 90%"}))
	w.expectReady()

	w.annotate("apache.doris.fe/restartedAt", "2026-01-01T00:00:00Z")
	w.expectReady()

	w.Expect(restarts()).To(HaveExactElements("db-be-1", "db-be-0", "db-fe-0"))
	w.Expect(w.statementsWith(`"disable_balance" = "true"`)).To(HaveLen(2))
}

func TestPortsAndPathsComeFromTheConf(t *testing.T) {
	t.Parallel()

	resource := newCluster(replicas{fe: 1, be: 1},
		"{feSpec: {configMapInfo: {configMapName: c}}, beSpec: {configMapInfo: {configMapName: c}}}")

	conf := configMap("c", data{
		"fe.conf": "enable_fqdn_mode = true\r\nquery_port = 9130 # moved\r\nmeta_dir = ${DORIS_HOME}/my.meta",
		"be.conf": "webserver_port=8140\nstorage_root_path = /d/a.ssd,medium:ssd;/d/b,medium:hdd",
	})

	w := startCluster(t, resource, conf)

	w.Expect(w.frontendService().Spec.Ports).To(ContainElement(HaveField("Port", BeEquivalentTo(9130))))
	w.Expect(w.container("db-be-0").VolumeMounts).To(ContainElements(
		HaveField("MountPath", "/d/a.ssd"),
		HaveField("MountPath", "/d/b"),
	))
}

func TestAMissingConfigMapBlocksTheChange(t *testing.T) {
	t.Parallel()

	conf := configMap("be", data{"be.conf": "storage_root_path = /data"})
	w := startCluster(t, newCluster(replicas{fe: 1, be: 1}, "{beSpec: {configMapInfo: {configMapName: be}}}"), conf)
	generation := w.statefulSet("db-be").Generation

	w.deleteObject(w.configMap("be"))
	w.edit(newImages)

	w.expectStalled("ReferenceUnreadable", "spec.beSpec.configMapInfo.configMapName: ConfigMap be does not exist")
	w.Expect(w.statefulSet("db-be").Generation).To(Equal(generation))

	w.apply(conf)
	w.expectReady()
}

func TestVolumesGrowWithNoRestart(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 1, be: 2}))
	restarts := w.trackRestarts()

	w.edit("{beSpec: {persistentVolumes: [{persistentVolumeClaimSpec: " + largerClaim + "}]}}")
	w.expectReady()

	w.Expect(w.claimSize("data-db-be-1")).To(Equal("2Gi"))
	w.Expect(restarts()).To(BeEmpty())
}

func TestAServiceKeepsWhatWasAllocatedToIt(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 1}, "{feSpec: {service: {type: NodePort}}}"))
	before := w.frontendService().Spec

	w.edit("{feSpec: {service: {type: LoadBalancer, annotations: {a: b}}}}")
	w.expectReady()

	after := w.frontendService().Spec
	w.Expect(after.Type).To(Equal(corev1.ServiceTypeLoadBalancer))
	w.Expect(after.ClusterIP).To(Equal(before.ClusterIP))
	w.Expect(after.Ports).To(Equal(before.Ports))
}

func TestAnFEGetsTimeToReplayItsJournal(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 1}, "{feSpec: {startTimeout: 3600}}"))

	probe := w.container("db-fe-0").StartupProbe
	w.Expect(probe.FailureThreshold * probe.PeriodSeconds).To(BeEquivalentTo(3600))
}

func TestAPodOfTheFirstReleaseGetsTimeToStop(t *testing.T) {
	t.Parallel()

	isDefaultGracePeriod := HaveValue(BeEquivalentTo(200))

	w := startCluster(t, newCluster(replicas{fe: 1, be: 1}))
	w.Expect(w.pod("db-be-0").Spec.TerminationGracePeriodSeconds).To(isDefaultGracePeriod)

	// Release 0.1.0 gave its pods no grace period.
	w.replacePods("db-be", func(template *corev1.PodTemplateSpec) {
		template.Spec.TerminationGracePeriodSeconds = new(int64(0))
	})

	w.edit("{beSpec: {image: 'be:2'}}")
	w.runUntil(func() bool { return w.pod("db-be-0").DeletionTimestamp != nil })

	w.Expect(w.pod("db-be-0").DeletionGracePeriodSeconds).To(isDefaultGracePeriod)
}
