package etcd

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func TestAStoreOutageShowsInBackupReadyAlone(t *testing.T) {
	w := newWorld(t, "{replicas: 1, backup: {"+s3Store+"}}", storeSecret("s3"))
	w.Expect(w.condition(v1alpha1.ConditionBackupReady)).To(HavePrefix("True BackupSucceeded"))

	w.Model.CutOffStores(true)
	spoilt := get[corev1.Secret](w, "s3")
	spoilt.Data = nil
	w.Expect(w.Client.Update(t.Context(), spoilt)).To(Succeed())
	w.Expect(w.edit(func(*v1alpha1.Etcd) {})).To(BeEmpty())
	w.Expect(w.condition(v1alpha1.ConditionBackupReady)).To(Equal("False BackupFailed: the store does not answer"))
	w.Expect(w.condition(v1alpha1.ConditionReady)).To(HavePrefix("True"))
	w.Expect(w.condition(v1alpha1.ConditionStalled)).To(HavePrefix("False"))
}

func TestANewClusterWaitsForItsStore(t *testing.T) {
	w := emptyWorld(t)
	w.Model.CutOffStores(true)
	w.Expect(w.Create(etcdWith("{replicas: 1, backup: {"+s3Store+"}}"), storeSecret("s3"))).To(Succeed())
	w.settle()
	w.Expect(w.condition(v1alpha1.ConditionStalled)).To(And(HavePrefix("True StoreUnreachable"), ContainSubstring("spec.backup.store")))
	w.Expect(w.Model.Members()).To(BeEmpty())

	w.edit(func(etcd *v1alpha1.Etcd) { etcd.Spec.Backup.Store = nil })
	w.Expect(w.condition(v1alpha1.ConditionReady)).To(HavePrefix("True"))
}

func TestBadBackupSettingsNameTheirField(t *testing.T) {
	w := newWorld(t, "{replicas: 1}", storeSecret("s3"), secret("keyless", map[string][]byte{"region": []byte("somewhere")}))
	for backup, problem := range map[string]string{
		"store: {provider: swift, container: backups, prefix: db}":                          "spec.backup.store.provider: .*unsupported",
		"store: {provider: S3, prefix: db}":                                                 "spec.backup.store.container",
		"store: {provider: S3, container: backups, prefix: db, secretRef: {name: absent}}":  "spec.backup.store.secretRef.*absent",
		"store: {provider: S3, container: backups, prefix: db, secretRef: {name: keyless}}": "spec.backup.store.secretRef.*accessKeyID",
		s3Store + ", fullSnapshotSchedule: '0 22-2 * * *'":                                  "spec.backup.fullSnapshotSchedule: .*low to high",
		s3Store + ", maxBackupsLimitBasedGC: 0":                                             "spec.backup.maxBackupsLimitBasedGC",
		s3Store + ", port: 2379":                                                            "spec.backup.port",
	} {
		w.Expect(w.edit(func(etcd *v1alpha1.Etcd) { etcd.Spec.Backup = etcdWith("{backup: {" + backup + "}}").Spec.Backup })).To(BeEmpty(), backup)
		w.Expect(w.condition(v1alpha1.ConditionStalled)).To(MatchRegexp("True InvalidSpec: "+problem), backup)
	}
}
