package etcd_test

import (
	"context"
	"fmt"
	"os"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// createClusterWithBackups is like createCluster, but uses the example with backups. They go to an S3 of the spec's
// own.
func createClusterWithBackups(ctx context.Context, changes ...func(*druid.EtcdSpec)) (*testCluster, kind.S3) {
	GinkgoHelper()

	etcd := exampleEtcd("etcd-backup.yaml")
	cluster := newCluster(ctx, etcd.Name)
	s3 := cluster.backUpToS3(ctx, &etcd.Spec.Backup)

	for _, change := range changes {
		change(&etcd.Spec)
	}

	cluster.createEtcd(ctx, etcd)
	cluster.startTraffic(ctx)
	cluster.awaitBackups(ctx)

	return cluster, s3
}

// backUpToS3 starts an S3 in the cluster's namespace, and points the settings at it.
func (c *testCluster) backUpToS3(ctx context.Context, backup *druid.BackupSpec) kind.S3 {
	GinkgoHelper()

	s3 := kind.StartS3(ctx, api, c.namespace)
	Expect(api.Create(ctx, &corev1.Secret{
		ObjectMeta: c.meta(backup.Store.SecretRef.Name),
		StringData: s3.Secret,
	})).To(Succeed())

	backup.Store.EndpointOverride = &s3.Endpoint
	backup.DeltaSnapshotPeriod = &metav1.Duration{Duration: 5 * time.Second}
	backup.Env = []corev1.EnvVar{{Name: "AWS_EC2_METADATA_DISABLED", Value: "true"}}

	return s3
}

func (c *testCluster) awaitBackups(ctx context.Context) {
	GinkgoHelper()

	Eventually(ctx, c.condition(druid.ConditionBackupReady)).Should(HavePrefix("True"))
}

func exampleTask(name string) *druid.EtcdOpsTask {
	GinkgoHelper()

	content, err := os.ReadFile(kind.Path("etcd-druid", "examples", name))
	Expect(err).NotTo(HaveOccurred())
	task := &druid.EtcdOpsTask{}
	Expect(yaml.UnmarshalStrict(content, task)).To(Succeed())

	return task
}

// runTask creates a task with the same spec under a new name, waits until it has ended, and returns its status.
func (c *testCluster) runTask(ctx context.Context, task *druid.EtcdOpsTask) druid.EtcdOpsTaskStatus {
	GinkgoHelper()

	task = &druid.EtcdOpsTask{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, GenerateName: "task-"},
		Spec:       task.Spec,
	}

	task.Spec.EtcdName = c.name

	began := time.Now()
	Expect(api.Create(ctx, task)).To(Succeed())

	Eventually(ctx, func() (druid.TaskState, error) {
		err := api.Get(ctx, client.ObjectKeyFromObject(task), task)
		return task.Status.State, err
	}).Should(BeElementOf(druid.TaskSucceeded, druid.TaskFailed, druid.TaskRejected))

	By(fmt.Sprintf("%s after %.0f s: %s", task.Status.State, time.Since(began).Seconds(),
		task.Status.LastOperation.Description))

	return task.Status
}

func snapshotTask(config druid.OnDemandSnapshotConfig) *druid.EtcdOpsTask {
	return &druid.EtcdOpsTask{Spec: druid.EtcdOpsTaskSpec{Config: druid.EtcdOpsTaskConfig{OnDemandSnapshot: &config}}}
}

func haveSucceeded() OmegaMatcher { return HaveField("State", druid.TaskSucceeded) }

var _ = Describe("Backups", Label("backup"), func() {
	It("serve through a store outage, and move to another Etcd by a copy", func(ctx SpecContext) {
		cluster, s3 := createClusterWithBackups(ctx)
		pods := cluster.uids(ctx, "Pod")

		cluster.whileServing(ctx, "cutting the store off", func() {
			resume := s3.Freeze(ctx, api)
			Eventually(ctx, cluster.condition(druid.ConditionBackupReady)).WithTimeout(5 * time.Minute).
				Should(HavePrefix("False BackupFailed"))
			AddReportEntry("BackupReady", cluster.condition(druid.ConditionBackupReady)(ctx))

			resume(ctx)
			cluster.awaitBackups(ctx)
		})

		Expect(cluster.uids(ctx, "Pod")).To(Equal(pods))

		cluster.verifyHistory(ctx)

		By("copying the store once there is a final snapshot")
		etcd := cluster.getEtcd(ctx)
		source := etcd.Spec.Backup.Store
		target := etcd.Spec.Backup.Store.DeepCopy()
		target.Prefix = "moved"

		Expect(api.Create(ctx, &druid.EtcdCopyBackupsTask{
			ObjectMeta: cluster.meta("move"),
			Spec: druid.EtcdCopyBackupsTaskSpec{
				SourceStore:          *source,
				TargetStore:          *target,
				WaitForFinalSnapshot: &druid.WaitForFinalSnapshotSpec{Enabled: true},
			},
		})).To(Succeed())

		finalSnapshot := snapshotTask(druid.OnDemandSnapshotConfig{Type: druid.SnapshotFull, IsFinal: new(true)})
		Expect(cluster.runTask(ctx, finalSnapshot)).To(haveSucceeded())
		cluster.kubectl(ctx, "wait", "etcdcopybackupstask/move",
			"--for", "condition=Succeeded", "--timeout", "3m")

		By("starting another Etcd on the copy")
		cluster.deleteEtcd(ctx)

		cluster.name = "moved"
		etcd.Spec.Replicas = 1
		etcd.Spec.Backup.Store = target
		cluster.kubectl(ctx, "set", "selector", "service/direct-0",
			"statefulset.kubernetes.io/pod-name="+cluster.podName(0))

		cluster.createEtcd(ctx, &druid.Etcd{ObjectMeta: cluster.meta(cluster.name), Spec: etcd.Spec})
		cluster.awaitSettled(ctx)
		cluster.awaitBackups(ctx)

		Expect(cluster.traffic.History().Lost(cluster.ledgerKeys(ctx, 0))).To(BeEmpty())
	})
})
