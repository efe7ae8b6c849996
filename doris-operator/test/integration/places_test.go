package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
)

const (
	feConf = "enable_fqdn_mode = true\nmeta_dir = /data"
	beConf = "storage_root_path = /data"

	mountedAtData = "{configMapInfo: {configMapName: conf}, persistentVolumes: [{name: data, mountPath: /data}]}"
)

// withConf has one FE and one BE, each with a volume at /data.
func withConf() *classic {
	return cluster(1, 1, "{feSpec: "+mountedAtData+", beSpec: "+mountedAtData+"}")
}

func runningWithConf(t *testing.T) classicWorld {
	t.Helper()

	w := running(t, withConf(), configMap("conf", "fe.conf", feConf, "be.conf", beConf))
	w.Expect(w.Model.CreateTable("t", 4, 1)).To(Succeed())

	return w
}

func (w world[R, S]) restartContainer(pod string) {
	w.t.Helper()
	w.Model.Crash(pod)
	w.Model.Revive(pod)
	w.Expect(w.Settle()).To(Succeed())
}

func (w world[R, S]) servesItsTable() {
	w.t.Helper()
	w.Expect(w.Settle()).To(Succeed())
	w.exec("SELECT COUNT(*) FROM test.t")
}

func TestAConfThatLeavesDataBehindStallsAndReachesNoPod(t *testing.T) {
	t.Parallel()

	for name, test := range map[string]struct {
		pod   string
		files []string
	}{
		"meta_dir":          {"db-fe-0", []string{"fe.conf", feConf + "/new", "be.conf", beConf}},
		"storage_root_path": {"db-be-0", []string{"fe.conf", feConf, "be.conf", beConf + "/new"}},
		"onto no volume":    {"db-be-0", []string{"fe.conf", feConf, "be.conf", "storage_root_path = /elsewhere"}},
		"no be.conf":        {"db-be-0", []string{"fe.conf", feConf}},
	} {
		t.Run(name, func(t *testing.T) {
			w := runningWithConf(t)
			restarts := w.restarts()
			uid := get[corev1.Pod](w, test.pod).UID

			w.put(configMap("conf", test.files...))
			w.stalls("DataLeftBehind", "have data in /data (volume data")
			w.Expect(restarts()).To(BeEmpty())
			w.Expect(get[corev1.Pod](w, test.pod).UID).To(Equal(uid))

			w.restartContainer(test.pod)
			w.servesItsTable()

			w.deletePod(test.pod)
			w.servesItsTable()

			w.put(configMap("conf", "fe.conf", feConf, "be.conf", beConf))
			w.becomesReady()
			w.Expect(restarts()).To(HaveLen(2))
		})
	}
}

func TestAConfFileThatIsAddedReachesNoPodEither(t *testing.T) {
	t.Parallel()

	for name, test := range map[string]struct {
		present []string
		added   string
	}{
		"be.conf beside another file":   {[]string{"hdfs-site.xml", ""}, "be.conf"},
		"be.conf in an empty ConfigMap": {nil, "be.conf"},
		"be_custom.conf":                {[]string{"be.conf", "sys_log_level = INFO"}, "be_custom.conf"},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t, cluster(1, 1,
				"{beSpec: {configMapInfo: {configMapName: conf}}}"), configMap("conf", test.present...))
			w.Expect(w.Model.CreateTable("t", 4, 1)).To(Succeed())

			w.put(configMap("conf", append(test.present, test.added, beConf)...))
			w.stalls("DataLeftBehind", "/opt/apache-doris/be/storage")

			w.restartContainer("db-be-0")
			w.servesItsTable()
		})
	}
}

func TestTheGroupCommitLogIsNotLeftBehind(t *testing.T) {
	resource := cloud("{computeGroups: [{uniqueId: a, image: 'be:1', configMaps: [{name: be}]}]}")
	w := runningDisaggregated(t, resource, configMap("be", "be.conf", "group_commit_wal_path = /wal"))
	w.loadAsynchronously()

	w.put(configMap("be", "be.conf", "group_commit_wal_path = /wal/new"))
	w.restartContainer("db-a-0")
	w.stalls("DataLeftBehind", "spec.computeGroups[0]")
	w.hasEveryRow()
}

func TestMovingAVolumeFromUnderTheDataStalls(t *testing.T) {
	w := running(t, cluster(1, 0))

	w.edit("{feSpec: {persistentVolumes: [{mountPath: /opt/apache-doris/fe}]}}")
	w.stalls("DataLeftBehind", "mounted at /opt/apache-doris/fe)")
}

func TestAClusterThatIsAppliedAgainWithAnotherConfStalls(t *testing.T) {
	w := runningWithConf(t)
	w.deleteResource()

	w.put(configMap("conf", "fe.conf", feConf, "be.conf", beConf+"/new"))
	w.Expect(w.Create(withConf())).To(Succeed())
	w.stalls("DataLeftBehind", "spec.beSpec")

	w.put(configMap("conf", "fe.conf", feConf, "be.conf", beConf))
	w.becomesReady()
	w.servesItsTable()
}

func TestAnAcceptedMoveRestartsTheGroupAndAcceptsNoOther(t *testing.T) {
	w := running(t, withConf(), configMap("conf", "fe.conf", feConf, "be.conf", beConf))
	restarts := w.restarts()

	w.put(configMap("conf", "fe.conf", feConf, "be.conf", beConf+"/new"))
	w.stalls("DataLeftBehind", common.MoveAnnotation)

	w.consent(common.MoveAnnotation)
	w.until(func() bool { return len(restarts()) > 0 })
	w.Expect(restarts()).To(HaveExactElements("db-be-0"))

	w.put(configMap("conf", "fe.conf", feConf, "be.conf", beConf+"/newer"))
	w.stalls("DataLeftBehind", "/data/newer")
}

// mountConfItself is what version 0.1.0 and Apache's operator do.
func mountConfItself(template *corev1.PodTemplateSpec) {
	for i, volume := range template.Spec.Volumes {
		if volume.Name == "quartet-conf" {
			source := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: "conf"}}
			template.Spec.Volumes[i] = corev1.Volume{
				Name:         "direct",
				VolumeSource: corev1.VolumeSource{ConfigMap: source},
			}
		}
	}

	mounts := template.Spec.Containers[0].VolumeMounts
	for i := range mounts {
		if mounts[i].Name == "quartet-conf" {
			mounts[i].Name = "direct"
		}
	}
}

func TestAnOlderPodThatSeesTheConfDoesNotStartDorisWithIt(t *testing.T) {
	w := runningWithConf(t)
	w.replacePods("db-be", mountConfItself)
	restarts := w.restarts()

	moved := configMap("conf", "fe.conf", feConf, "be.conf", beConf+"/new")
	w.put(moved.DeepCopy())
	w.stalls("DataLeftBehind", "spec.beSpec")

	w.put(configMap("conf", "fe.conf", feConf, "be.conf", beConf))
	w.becomesReady()
	w.Expect(get[corev1.Pod](w, "db-be-0").Annotations).NotTo(HaveKey("selectdb.com.doris/runmode"))

	w.put(moved)
	w.stalls("DataLeftBehind", "spec.beSpec")
	w.Expect(restarts()).To(BeEmpty())

	w.restartContainer("db-be-0")
	w.servesItsTable()
	w.Expect(restarts()).To(HaveLen(1))
}
