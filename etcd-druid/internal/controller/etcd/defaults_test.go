package etcd

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func (w *world) etcdSettings() string {
	return get[corev1.ConfigMap](w, "db-config").Data[member.EtcdConfigFile]
}

func TestANewClusterIsClosedSpreadAndSizedByItsVolume(t *testing.T) {
	w := newWorld(t, "{replicas: 3, storageCapacity: 3Gi}")
	pod := get[corev1.Pod](w, "db-0").Spec

	w.Expect(w.Model.Members()).To(HaveEach(HaveField("PeerURLs", ConsistOf(HavePrefix("https://")))))
	w.Expect(w.etcdSettings()).To(ContainSubstring("quota-backend-bytes: 1073741824\n"))
	w.Expect(pod.Containers[0].Resources.Requests.Memory().String()).To(Equal("256Mi"))
	w.Expect(w.condition("DefaultsCurrent")).To(HavePrefix("True"))

	apart := pod.Affinity.PodAntiAffinity
	w.Expect(apart.RequiredDuringSchedulingIgnoredDuringExecution).To(BeEmpty(), "one node has to be enough")

	w.Expect(apart.PreferredDuringSchedulingIgnoredDuringExecution).To(ConsistOf(
		HaveField("PodAffinityTerm.TopologyKey", corev1.LabelHostname),
		HaveField("PodAffinityTerm.TopologyKey", corev1.LabelTopologyZone),
	))
}

func TestSettingOnlyTheCPUKeepsTheDefaultMemory(t *testing.T) {
	spec := podDefaults{Edition: edition, Quota: 4 << 30}.apply(etcdWith("{etcd: {resources: {limits: {cpu: 2}}}}").Spec)

	NewWithT(t).Expect(spec.Etcd.Resources.Requests.Memory().String()).To(Equal("1Gi"))
}

func TestTheSpecsOwnPlacementIsNotAddedTo(t *testing.T) {
	w := newWorld(t, "{replicas: 1, schedulingConstraints: {topologySpreadConstraints: "+spread("rack")+"}}")

	w.Expect(get[corev1.Pod](w, "db-0").Spec.Affinity).To(BeNil())
}

func TestAClusterThatJoinsOneWithoutTLSHasNone(t *testing.T) {
	w := newWorld(t, "{replicas: 1, "+joinHost+"}")
	startHost(w.Model)
	w.settle()

	w.Expect(w.Model.Members()).To(And(HaveLen(2), HaveEach(HaveField("PeerURLs", ConsistOf(HavePrefix("http://"))))))
}

func TestAReleasedClusterGetsTheNewDefaultsOnRequestAndSaysWhatWaits(t *testing.T) {
	w := releasedWorld(t, "{replicas: 3, storageCapacity: 3Gi}")

	w.Expect(restarts(w.edit(setting("{replicas: 2}")))).To(BeEmpty())

	w.Expect(w.condition("DefaultsCurrent")).To(And(
		HavePrefix("False NewerDefaults"),
		HaveSuffix(
			"TLS between the members; a NetworkPolicy; spreading over nodes and zones; a quota of 1Gi; "+
				"a memory request of 256Mi"),
	))

	w.edit(annotating(v1alpha1.UpdateImagesAnnotation, "true"))

	w.Expect(w.condition("DefaultsCurrent")).To(HavePrefix("True"))
	w.Expect(w.Model.Members()).To(HaveEach(HaveField("PeerURLs", ConsistOf(HavePrefix("https://")))))
	w.Expect(get[networkingv1.NetworkPolicy](w, "db-members").Spec.Ingress).NotTo(BeEmpty())
}

func TestTheDefaultQuotaNeverFallsBelowTheDatabase(t *testing.T) {
	w := releasedWorld(t, "{replicas: 1, storageCapacity: 3Gi}")
	w.Model.Grow(1200<<20, 0)
	w.settle()

	w.edit(annotating(v1alpha1.UpdateImagesAnnotation, "true"))

	w.Expect(w.etcdSettings()).To(ContainSubstring("quota-backend-bytes: 8589934592\n"))
	w.Expect(w.condition("DatabaseHealthy")).To(HavePrefix("True"))
}

func TestAnEtcdThatStartsOnExistingVolumesKeepsTheirVersion(t *testing.T) {
	w := newWorld(t, "{replicas: 3, "+image("3.5.27")+"}")
	w.deleteEtcd()

	w.Expect(w.Create(etcdWith("{replicas: 3}"))).To(Succeed())
	w.settle()

	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
	w.Expect(w.images().Etcd).To(Equal(testDefaults.Etcd35))
	w.Expect(w.etcd().Status.Version).To(HavePrefix("3.5."))
}

func TestAReleasedPodGetsTheNewRetentionWithNoRestartOfEtcd(t *testing.T) {
	w := releasedWorld(t, backedUp, storeSecret("s3"))
	before := get[corev1.Pod](w, "db-0")

	newer := testDefaults
	newer.Agent = "example.invalid/agent:2"
	w.upgradeOperator(true, newer)
	w.settle()

	after := get[corev1.Pod](w, "db-0")
	w.Expect(after.UID).To(Equal(before.UID))
	w.Expect(after.Spec.Containers).To(HaveExactElements(Equal(before.Spec.Containers[0]), HaveField("Image", newer.Agent)))
	w.Expect(after.Annotations[member.BackupRequestAnnotation]).To(ContainSubstring(`"daily":true`))

	after.Status.ContainerStatuses = append(after.Status.ContainerStatuses[:1], corev1.ContainerStatus{Name: backupContainer, RestartCount: 1})
	w.Expect(w.Client.Status().Update(t.Context(), after)).To(Succeed())
	w.Expect(restarts(w.edit(setting("{replicas: 2}")))).To(BeEmpty())

	template := get[appsv1.StatefulSet](w, "db").Spec.Template
	w.Expect(template.Spec.Containers[1].Image).To(Equal(newer.Agent),
		"a pod that is created again must not sweep by the old retention")
	w.Expect(template.Annotations[member.BackupRequestAnnotation]).To(ContainSubstring(`"daily":true`))
	w.Expect(w.condition("AllMembersUpdated")).To(HavePrefix("True"))
}

func TestRetentionKeepsADayUnlessTheManifestSaysOtherwise(t *testing.T) {
	for backup, expected := range map[string]member.Retention{
		"{}":                                     {Daily: true, Limit: 7, Deltas: day},
		"{fullSnapshotSchedule: '@weekly'}":      {Daily: true, Limit: 7, Deltas: 7 * day},
		"{deltaSnapshotRetentionPeriod: 168h}":   {Daily: true, Limit: 7, Deltas: 7 * day},
		"{deltaSnapshotRetentionPeriod: 0s}":     {Daily: true, Limit: 7},
		"{garbageCollectionPolicy: Exponential}": {Exponential: true, Limit: 7, Deltas: day},
		"{maxBackupsLimitBasedGC: 3}":            {Limit: 3, Deltas: 2 * time.Hour},
	} {
		expected.Period = time.Minute

		NewWithT(t).Expect(retentionOf(etcdWith("{backup: "+backup+"}").Spec.Backup)).To(Equal(expected), backup)
	}
}

func TestATenantCannotMountTheNode(t *testing.T) {
	const local = "{backup: {store: {provider: Local, container: etc, prefix: db, secretRef: {name: local}}}}"

	w := newWorld(t, "{replicas: 1}", secret("local", map[string][]byte{"hostPath": []byte("/")}))

	w.Expect(w.edit(setting(local))).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(And(ContainSubstring(`spec.backup.store.secretRef: "/etc"`), ContainSubstring("controllers.hostPathRoots")))

	w.edit(setting("{backup: {store: {secretRef: null}}}"))
	w.Expect(w.condition("BackupReady")).To(HavePrefix("True"), "Gardener's directory stays allowed")
}

func TestLostQuorumShowsInAGaugeAndHibernationDoesNot(t *testing.T) {
	w := newWorld(t, "{replicas: 3}")
	lost := func() float64 {
		value, _ := quorumLost.Value(w.etcd(), State{})
		return value
	}

	w.edit(setting("{replicas: 0}"))
	w.Expect(lost()).To(BeZero())
	w.edit(setting("{replicas: 3}"))
	w.Expect(lost()).To(BeZero())

	w.Model.Wipe(w.Model.VolumeOf("db-0"))
	w.Model.Wipe(w.Model.VolumeOf("db-1"))
	w.settle()
	w.Expect(lost()).To(Equal(1.0))
}
