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
	"github.com/quartet-operators/quartet/e2e/internal/traffic"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// createBackedUp is create for the example with backups, which go to an S3 of the spec's own.
func createBackedUp(ctx context.Context, changes ...func(*druid.EtcdSpec)) (*cluster, kind.S3) {
	GinkgoHelper()
	etcd := example("etcd-backup.yaml")
	c := newCluster(ctx, etcd.Name)
	s3 := c.backUpToS3(ctx, &etcd.Spec.Backup)

	for _, change := range changes {
		change(&etcd.Spec)
	}

	c.submit(ctx, etcd)
	c.startTraffic(ctx)
	c.awaitBackups(ctx)

	return c, s3
}

// backUpToS3 starts an S3 in the cluster's namespace, and points the settings at it.
func (c *cluster) backUpToS3(ctx context.Context, backup *druid.BackupSpec) kind.S3 {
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

func (c *cluster) awaitBackups(ctx context.Context) {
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

// perform applies a task under a new name, and returns its status once it has ended.
func (c *cluster) perform(ctx context.Context, task *druid.EtcdOpsTask) druid.EtcdOpsTaskStatus {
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

func succeeded() OmegaMatcher { return HaveField("State", druid.TaskSucceeded) }

// ledger is what a member holds of the clients' keys.
func (c *cluster) ledger(ctx context.Context, ordinal int) (keys []string) {
	GinkgoHelper()

	Eventually(ctx, func() (err error) {
		keys, err = ask(ctx, c, ordinal, (*traffic.Member).Ledger)
		return err
	}).Should(Succeed())

	return keys
}

var _ = Describe("Backups", Label("backup"), func() {
	It("serve through a store outage, and move to another Etcd by a copy", func(ctx SpecContext) {
		c, s3 := createBackedUp(ctx)
		pods := c.uids(ctx, "Pod")

		c.keepsServing(ctx, "cutting the store off", func() {
			mend := s3.CutOff(ctx, api)
			Eventually(ctx, c.condition(druid.ConditionBackupReady)).WithTimeout(5 * time.Minute).
				Should(HavePrefix("False BackupFailed"))
			AddReportEntry("BackupReady", c.condition(druid.ConditionBackupReady)(ctx))
			mend(ctx)
			c.awaitBackups(ctx)
		})

		Expect(c.uids(ctx, "Pod")).To(Equal(pods))
		c.verify(ctx)

		By("copying the store once there is a final snapshot")
		etcd := c.get(ctx)
		source := etcd.Spec.Backup.Store
		target := etcd.Spec.Backup.Store.DeepCopy()
		target.Prefix = "moved"
		Expect(api.Create(ctx, &druid.EtcdCopyBackupsTask{
			ObjectMeta: c.meta("move"),
			Spec: druid.EtcdCopyBackupsTaskSpec{
				SourceStore:          *source,
				TargetStore:          *target,
				WaitForFinalSnapshot: &druid.WaitForFinalSnapshotSpec{Enabled: true},
			},
		})).To(Succeed())

		Expect(c.perform(ctx, snapshotTask(druid.OnDemandSnapshotConfig{Type: druid.SnapshotFull, IsFinal: new(true)}))).
			To(succeeded())
		kind.Run(ctx, "kubectl", "-n", c.namespace, "wait", "etcdcopybackupstask/move",
			"--for", "condition=Succeeded", "--timeout", "3m")

		By("starting another Etcd on the copy")
		c.delete(ctx)
		c.name = "moved"
		etcd.Spec.Replicas = 1
		etcd.Spec.Backup.Store = target
		kind.Run(ctx, "kubectl", "-n", c.namespace, "set", "selector", "service/direct-0",
			"statefulset.kubernetes.io/pod-name="+c.podName(0))
		c.submit(ctx, &druid.Etcd{ObjectMeta: c.meta(c.name), Spec: etcd.Spec})
		c.settle(ctx)
		c.awaitBackups(ctx)
		Expect(c.traffic.History().Lost(c.ledger(ctx, 0))).To(BeEmpty())
	})
})
