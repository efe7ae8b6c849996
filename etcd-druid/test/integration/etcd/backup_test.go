package etcd_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func TestAStoreOutageShowsInBackupReadyAlone(t *testing.T) {
	w := newWorld(t, oneWithBackup, storeSecret("s3"))
	w.Expect(w.condition("BackupReady")).To(HavePrefix("True BackupSucceeded"))

	w.Model.CutOffStores(true)

	emptied := w.secret("s3")
	emptied.Data = nil
	writes := w.update(emptied)

	w.Expect(writes).To(BeEmpty())
	w.Expect(w.condition("BackupReady")).To(Equal("False BackupFailed: the store does not answer"))
	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
	w.Expect(w.condition("Stalled")).To(HavePrefix("False"))
}

func TestANewClusterWaitsForItsStore(t *testing.T) {
	w := emptyWorld(t)
	w.Model.CutOffStores(true)

	w.create(etcdWith(oneWithBackup), storeSecret("s3"))

	w.Expect(w.condition("Stalled")).To(And(HavePrefix("True StoreUnreachable"), ContainSubstring("spec.backup.store")))
	w.Expect(w.Model.Members()).To(BeEmpty())

	w.edit(func(db *v1alpha1.Etcd) { db.Spec.Backup.Store = nil })

	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
}

func TestBadBackupSettingsNameTheirField(t *testing.T) {
	keyless := secret("keyless", map[string][]byte{"region": []byte("somewhere")})
	w := newWorld(t, "{replicas: 1}", storeSecret("s3"), keyless)

	cases := []struct{ backup, message string }{
		{
			backup:  "store: {provider: swift, container: backups, prefix: db}",
			message: "spec.backup.store.provider: .*unsupported",
		},
		{
			backup:  "store: {provider: S3, prefix: db}",
			message: "spec.backup.store.container",
		},
		{
			backup:  "store: {provider: S3, container: backups, prefix: db, secretRef: {name: absent}}",
			message: "spec.backup.store.secretRef.*absent",
		},
		{
			backup:  "store: {provider: S3, container: backups, prefix: db, secretRef: {name: keyless}}",
			message: "spec.backup.store.secretRef.*accessKeyID",
		},
		{
			backup:  s3Store + ", fullSnapshotSchedule: '0 22-2 * * *'",
			message: "spec.backup.fullSnapshotSchedule: .*low to high",
		},
		{
			backup:  s3Store + ", maxBackupsLimitBasedGC: 0",
			message: "spec.backup.maxBackupsLimitBasedGC",
		},
		{
			backup:  s3Store + ", port: 2379",
			message: "spec.backup.port",
		},
	}

	for _, c := range cases {
		backup := etcdWith("{backup: {" + c.backup + "}}").Spec.Backup

		writes := w.edit(func(db *v1alpha1.Etcd) { db.Spec.Backup = backup })

		w.Expect(writes).To(BeEmpty(), c.backup)
		w.Expect(w.condition("Stalled")).To(MatchRegexp("True InvalidSpec: "+c.message), c.backup)
	}
}

func TestATenantCannotMountTheNode(t *testing.T) {
	const localStore = "{backup: {store: {provider: Local, container: etc, prefix: db, secretRef: {name: local}}}}"

	w := newWorld(t, "{replicas: 1}", secret("local", map[string][]byte{"hostPath": []byte("/")}))

	writes := w.edit(setting(localStore))

	w.Expect(writes).To(BeEmpty())
	w.Expect(w.condition("Stalled")).To(And(
		ContainSubstring(`spec.backup.store.secretRef: "/etc"`),
		ContainSubstring("controllers.hostPathRoots"),
	))

	w.edit(setting("{backup: {store: {secretRef: null}}}"))

	w.Expect(w.condition("BackupReady")).To(HavePrefix("True"), "Gardener's directory stays allowed")
}
