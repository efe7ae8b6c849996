package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

// Both conf files end with the data directory, so that a test can append to its path.
const (
	feConf = "enable_fqdn_mode = true\nmeta_dir = /data"
	beConf = "storage_root_path = /data"
)

// newClusterAtData returns one FE and one BE. Each has a volume at /data, and mounts the ConfigMap "conf".
func newClusterAtData() *dorisCluster {
	const group = "{configMapInfo: {configMapName: conf}, persistentVolumes: [{name: data, mountPath: /data}]}"

	return newCluster(replicas{fe: 1, be: 1}, "{feSpec: "+group+", beSpec: "+group+"}")
}

// confFiles returns the ConfigMap of newClusterAtData.
func confFiles(fe, be string) *corev1.ConfigMap {
	return configMap("conf", data{"fe.conf": fe, "be.conf": be})
}

func startAtDataWithTable(t *testing.T) classicWorld {
	t.Helper()

	w := startCluster(t, newClusterAtData(), confFiles(feConf, beConf))
	w.createTable(table{tablets: 4, replicas: 1})

	return w
}

func TestAConfThatLeavesDataBehindStallsAndReachesNoPod(t *testing.T) {
	t.Parallel()

	tests := map[string]struct {
		pod  string
		conf *corev1.ConfigMap
	}{
		"meta_dir":          {pod: "db-fe-0", conf: confFiles(feConf+"/new", beConf)},
		"storage_root_path": {pod: "db-be-0", conf: confFiles(feConf, beConf+"/new")},
		"onto no volume":    {pod: "db-be-0", conf: confFiles(feConf, "storage_root_path = /elsewhere")},
		"no be.conf":        {pod: "db-be-0", conf: configMap("conf", data{"fe.conf": feConf})},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			w := startAtDataWithTable(t)
			restarts := w.trackRestarts()
			uid := w.pod(test.pod).UID

			w.apply(test.conf)
			w.expectStalled("DataLeftBehind", "have data in /data (volume data")
			w.Expect(restarts()).To(BeEmpty())
			w.Expect(w.pod(test.pod).UID).To(Equal(uid))

			w.restartContainer(test.pod)
			w.expectTableReadable()

			w.deletePod(test.pod)
			w.settle()
			w.expectTableReadable()

			w.apply(confFiles(feConf, beConf))
			w.expectReady()
			w.Expect(restarts()).To(HaveLen(2), "only the test's own")
		})
	}
}

func TestAConfFileThatIsAddedReachesNoPodEither(t *testing.T) {
	t.Parallel()

	tests := map[string]struct {
		before data
		after  data
	}{
		"be.conf beside another file": {
			before: data{"hdfs-site.xml": ""},
			after:  data{"hdfs-site.xml": "", "be.conf": beConf},
		},
		"be.conf in an empty ConfigMap": {
			after: data{"be.conf": beConf},
		},
		"be_custom.conf": {
			before: data{"be.conf": "sys_log_level = INFO"},
			after:  data{"be.conf": "sys_log_level = INFO", "be_custom.conf": beConf},
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			resource := newCluster(replicas{fe: 1, be: 1}, "{beSpec: {configMapInfo: {configMapName: conf}}}")
			w := startCluster(t, resource, configMap("conf", test.before))
			w.createTable(table{tablets: 4, replicas: 1})

			w.apply(configMap("conf", test.after))
			w.expectStalled("DataLeftBehind", "/opt/apache-doris/be/storage")

			w.restartContainer("db-be-0")
			w.expectTableReadable()
		})
	}
}

func TestTheGroupCommitLogIsNotLeftBehind(t *testing.T) {
	t.Parallel()

	resource := newCloudCluster("{computeGroups: [{uniqueId: a, image: 'be:1', configMaps: [{name: be}]}]}")
	w := startDisaggregated(t, resource, configMap("be", data{"be.conf": "group_commit_wal_path = /wal"}))
	w.loadAsynchronously()

	w.apply(configMap("be", data{"be.conf": "group_commit_wal_path = /wal/new"}))
	w.restartContainer("db-a-0")

	w.expectStalled("DataLeftBehind", "spec.computeGroups[0]")
	w.expectAllLoadedRows()
}

func TestMovingAVolumeFromUnderTheDataStalls(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 1}))

	w.edit("{feSpec: {persistentVolumes: [{mountPath: /opt/apache-doris/fe}]}}")

	w.expectStalled("DataLeftBehind", "mounted at /opt/apache-doris/fe)")
}

func TestAClusterThatIsAppliedAgainWithAnotherConfStalls(t *testing.T) {
	t.Parallel()

	w := startAtDataWithTable(t)
	w.deleteResource()

	w.apply(confFiles(feConf, beConf+"/new"))
	w.create(newClusterAtData())
	w.expectStalled("DataLeftBehind", "spec.beSpec")

	w.apply(confFiles(feConf, beConf))
	w.expectReady()
	w.expectTableReadable()
}

func TestAnAcceptedMoveRestartsTheGroupAndAcceptsNoOther(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newClusterAtData(), confFiles(feConf, beConf))
	restarts := w.trackRestarts()

	w.apply(confFiles(feConf, beConf+"/new"))
	w.expectStalled("DataLeftBehind", acceptMoveAnnotation)

	w.giveConsent(acceptMoveAnnotation)
	w.runUntil(func() bool { return len(restarts()) > 0 })
	w.Expect(restarts()).To(HaveExactElements("db-be-0"))

	w.apply(confFiles(feConf, beConf+"/newer"))
	w.expectStalled("DataLeftBehind", "/data/newer")
}

// mountConfDirectly replaces the operator's copy of the conf with the ConfigMap itself. Release 0.1.0 and Apache's
// operator mount it that way.
func mountConfDirectly(template *corev1.PodTemplateSpec) {
	const (
		copyVolume   = "quartet-conf"
		directVolume = "direct"
	)

	source := corev1.VolumeSource{
		ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "conf"}},
	}

	volumes := template.Spec.Volumes
	for i := range volumes {
		if volumes[i].Name == copyVolume {
			volumes[i] = corev1.Volume{Name: directVolume, VolumeSource: source}
		}
	}

	mounts := template.Spec.Containers[0].VolumeMounts
	for i := range mounts {
		if mounts[i].Name == copyVolume {
			mounts[i].Name = directVolume
		}
	}
}

func TestAnOlderPodThatSeesARefusedConfDoesNotStartDorisWithIt(t *testing.T) {
	t.Parallel()

	w := startAtDataWithTable(t)
	w.replacePods("db-be", mountConfDirectly)
	restarts := w.trackRestarts()

	// Reverting the edit takes the pod out of debug mode.
	w.apply(confFiles(feConf, beConf+"/new"))
	w.expectStalled("DataLeftBehind", "spec.beSpec")

	w.apply(confFiles(feConf, beConf))
	w.expectReady()
	w.Expect(w.pod("db-be-0").Annotations).NotTo(HaveKey("selectdb.com.doris/runmode"))

	// If the container restarts during the stall, the pod is replaced by one with the accepted conf.
	w.apply(confFiles(feConf, beConf+"/new"))
	w.expectStalled("DataLeftBehind", "spec.beSpec")
	w.Expect(restarts()).To(BeEmpty())

	w.restartContainer("db-be-0")
	w.expectTableReadable()
	w.Expect(restarts()).To(HaveLen(1))
}

func TestDataInADirectoryNamedAfterThePodOutlastsThePod(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newClusterAtData(), confFiles(feConf+"/${POD_NAME}", beConf+"/${POD_NAME}"))
	w.createTable(table{tablets: 4, replicas: 1})
	w.Expect(w.condition(conditionDataOnVolumes)).To(HavePrefix("True"))

	w.edit(newImages)
	w.expectReady()

	w.expectTableReadable()
}

func TestAVariableThatWouldMoveTheDataStalls(t *testing.T) {
	t.Parallel()

	resource := newClusterAtData()
	mergeSpecs(resource, "{beSpec: {envVars: [{name: DISK, value: a}]}}")

	w := startCluster(t, resource, confFiles(feConf, beConf+"/${DISK}"))
	restarts := w.trackRestarts()

	w.edit("{beSpec: {envVars: [{name: DISK, value: b}]}}")

	w.expectStalled("DataLeftBehind", "/data/a")
	w.Expect(restarts()).To(BeEmpty())
}
