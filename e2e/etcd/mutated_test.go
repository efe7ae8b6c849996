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
  store: {provider: S3, container: %[3]s, prefix: scheduled, endpointOverride: "%[4]s", secretRef: {name: backup-credentials}}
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

// awaitScheduledRuns waits for two in a row, since a run that never ends would hold back the second.
func (c *cluster) awaitScheduledRuns(ctx context.Context) {
	GinkgoHelper()

	backupReady := c.shortField("etcdbackup",
		`{range .status.conditions[?(@.type=="BackupReady")]}{.status} {.reason}: {.message}{end}`)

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
			etcd := example("etcd-backup.yaml")
			c := newCluster(ctx, etcd.Name)
			s3 := c.backUpToS3(ctx, &etcd.Spec.Backup)

			kind.Mutate(ctx, api, c.namespace)
			kind.DemandLimits(ctx, api, c.namespace)

			version(etcd35)(&etcd.Spec)
			c.submit(ctx, etcd)
			Eventually(ctx, c.condition(druid.ConditionStalled)).
				Should(And(HavePrefix("True PodRefused"), ContainSubstring("must specify limits.cpu")))

			By("giving only etcd's own container limits")
			c.edit(ctx, func(spec *druid.EtcdSpec) { spec.Etcd.Resources = withinQuota() })
			c.startTraffic(ctx)
			c.awaitBackups(ctx)

			c.roll(ctx, "upgrading to 3.6", version(etcd36))

			for ordinal := range 3 {
				Expect(c.pod(ctx, c.podName(ordinal))).To(kind.BeMutated("etcd", image(etcd36)))
				Eventually(ctx, c.memberStatus).WithArguments(ordinal).Should(HaveField("Version", etcd36))
			}

			c.verify(ctx)

			By("taking snapshots on a schedule")
			scheduled := kind.Create(ctx, api, fmt.Sprintf(scheduledBackup, c.namespace, c.name, kind.S3Bucket, s3.Endpoint))

			DeferCleanup(func(ctx SpecContext) {
				if CurrentSpecReport().Failed() {
					operator.Dump(ctx, c.namespace, "etcdbackups,jobs")
				}
			})

			c.awaitScheduledRuns(ctx)
			scheduled.Settles(ctx)

			By("copying the store")
			source := etcd.Spec.Backup.Store
			target := source.DeepCopy()
			target.Prefix = "copied"

			task := druid.EtcdCopyBackupsTaskSpec{SourceStore: *source, TargetStore: *target, Resources: withinQuota()}
			Expect(api.Create(ctx, &druid.EtcdCopyBackupsTask{ObjectMeta: c.meta("copy"), Spec: task})).To(Succeed())

			c.shortKubectl(ctx, "wait", "etcdcopybackupstask/copy", "--for", "condition=Succeeded", "--timeout", "3m")
		})
})

var _ = It(
	"A backup that fails beside a sidecar that never ends is tried again",
	Label("mutated"), func(ctx SpecContext) {
		c := &cluster{namespace: kind.Namespace(ctx, api), name: "astray"}
		s3 := c.backUpToS3(ctx, &example("etcd-backup.yaml").Spec.Backup)

		kind.Mutate(ctx, api, c.namespace)

		backup := kind.Create(ctx, api, fmt.Sprintf(scheduledBackup, c.namespace, c.name, kind.S3Bucket, s3.Endpoint))
		Expect(backup.Patch(ctx, "{spec: {clusterName: null, endpoints: 'http://127.0.0.1:2379'}}")).To(Succeed())

		phases := func() []string {
			return strings.Fields(c.shortKubectl(ctx, "get", "pods", "-l", "job-name",
				"-o", "jsonpath={.items[*].status.phase}"))
		}

		Eventually(ctx, phases).WithTimeout(5 * time.Minute).Should(ContainElements("Failed", "Running"))
	})
