package etcd_test

import (
	"context"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

const scheduledBackup = `
apiVersion: cluster.etcd.io/v1beta1
kind: EtcdBackup
metadata: {namespace: %[1]s, name: %[2]s}
spec:
  clusterName: %[2]s
  job: {schedule: "* * * * *"}
  store:
    provider: S3
    container: %[3]s
    prefix: scheduled
    endpointOverride: "%[4]s"
    secretRef: {name: backup-credentials}
`

func withinQuota() *corev1.ResourceRequirements {
	return &corev1.ResourceRequirements{
		Requests: corev1.ResourceList{
			corev1.ResourceCPU:    resource.MustParse("25m"),
			corev1.ResourceMemory: resource.MustParse("128Mi"),
		},
		Limits: corev1.ResourceList{
			corev1.ResourceCPU:    resource.MustParse("1"),
			corev1.ResourceMemory: resource.MustParse("512Mi"),
		},
	}
}

// scheduleBackups creates an EtcdBackup that takes a snapshot every minute.
func (c *testCluster) scheduleBackups(ctx context.Context, s3 kind.S3) *kind.Resource {
	GinkgoHelper()

	return kind.Create(ctx, api, fmt.Sprintf(scheduledBackup, c.namespace, c.name, kind.S3Bucket, s3.Endpoint))
}

// awaitScheduledRuns waits for two successful runs, because a run that never ends would hold back the second.
func (c *testCluster) awaitScheduledRuns(ctx context.Context) {
	GinkgoHelper()

	backupReady := c.field("etcdbackup", backupReadyPath)

	var first string

	Eventually(ctx, func() string {
		first = backupReady(ctx)
		return first
	}).Should(HavePrefix("True BackupSucceeded"))

	Eventually(ctx, backupReady).Should(And(HavePrefix("True BackupSucceeded"), Not(Equal(first))))
}

var _ = Describe("Behind a mesh, a mirror and a quota, an Etcd", Label("mutated"), func() {
	It(
		"says why its pods are refused, and is then upgraded, backed up on a schedule and copied",
		func(ctx SpecContext) {
			etcd := exampleEtcd("etcd-backup.yaml")
			cluster := newCluster(ctx, etcd.Name)
			s3 := cluster.backUpToS3(ctx, &etcd.Spec.Backup)

			kind.MutatePods(ctx, api, cluster.namespace)
			kind.RequireLimits(ctx, api, cluster.namespace)

			etcd.Spec.Etcd.Image = new(etcdImage(etcd35))
			cluster.createEtcd(ctx, etcd)
			Eventually(ctx, cluster.condition(druid.ConditionStalled)).
				Should(And(HavePrefix("True PodRefused"), ContainSubstring("must specify limits.cpu")))

			By("giving only etcd's own container limits")
			cluster.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.Resources = withinQuota() })
			cluster.startTraffic(ctx)
			cluster.awaitBackups(ctx)

			cluster.rollOut(ctx, "upgrading to 3.6", withVersion(etcd36))

			for ordinal := range 3 {
				Expect(cluster.pod(ctx, cluster.podName(ordinal))).To(kind.BeMutated("etcd", etcdImage(etcd36)))
				Eventually(ctx, cluster.memberStatus).WithArguments(ordinal).Should(HaveField("Version", etcd36))
			}

			cluster.verifyHistory(ctx)

			By("taking snapshots on a schedule")
			scheduled := cluster.scheduleBackups(ctx, s3)

			DeferCleanup(func(ctx SpecContext) {
				if CurrentSpecReport().Failed() {
					operator.Dump(ctx, cluster.namespace, "etcdbackups,jobs")
				}
			})

			cluster.awaitScheduledRuns(ctx)
			scheduled.AwaitSettled(ctx)

			By("copying the store")
			source := etcd.Spec.Backup.Store
			target := source.DeepCopy()
			target.Prefix = "copied"

			task := druid.EtcdCopyBackupsTaskSpec{SourceStore: *source, TargetStore: *target, Resources: withinQuota()}
			Expect(api.Create(ctx, &druid.EtcdCopyBackupsTask{ObjectMeta: cluster.meta("copy"), Spec: task})).
				To(Succeed())

			cluster.kubectl(ctx, "wait", "etcdcopybackupstask/copy", "--for", "condition=Succeeded", "--timeout", "3m")
		})
})

var _ = It(
	"A backup that fails beside a sidecar that never ends is tried again",
	Label("mutated"), func(ctx SpecContext) {
		cluster := &testCluster{namespace: kind.CreateNamespace(ctx, api), name: "astray"}
		s3 := cluster.backUpToS3(ctx, &exampleEtcd("etcd-backup.yaml").Spec.Backup)

		kind.MutatePods(ctx, api, cluster.namespace)

		backup := cluster.scheduleBackups(ctx, s3)
		Expect(backup.Patch(ctx, "{spec: {clusterName: null, endpoints: 'http://127.0.0.1:2379'}}")).To(Succeed())

		phases := func() []string {
			output := cluster.kubectl(ctx, "get", "pods", "-l", "job-name", "-o", "jsonpath={.items[*].status.phase}")

			return strings.Fields(output)
		}

		Eventually(ctx, phases).WithTimeout(5 * time.Minute).Should(ContainElements("Failed", "Running"))
	})
