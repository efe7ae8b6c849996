package claims_test

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const flushTask = `
apiVersion: druid.gardener.cloud/v1alpha1
kind: EtcdOpsTask
metadata: {namespace: %s, name: flush}
spec:
  etcdName: etcd
  config: {onDemandSnapshot: {type: delta}}
`

// backupSetting is an argument for Helm's --set-json.
const backupSetting = `config.hosted.etcd.backup={"store": {` +
	`"provider": "S3", "container": %q, "endpointOverride": %q, "secretRef": {"name": %q}}}`

// enableBackups starts an S3, and configures the operator to back hosted clusters up to it until the spec ends.
func enableBackups(ctx context.Context, namespace string) {
	GinkgoHelper()

	store := kind.StartS3(ctx, api, namespace)
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: string(operator), Name: namespace},
		StringData: store.Secret,
	}

	Expect(api.Create(ctx, secret)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) { Expect(api.Delete(ctx, secret)).To(Succeed()) })

	backup := fmt.Sprintf(backupSetting, kind.S3Bucket, store.Endpoint, secret.Name)
	operator.Reconfigure(ctx, "--set-json", backup, "--set", "config.hosted.etcd.etcd.metrics=extensive")
}

var _ = It(
	"A hosted cluster whose namespace is deleted stalls, or comes back from its backup",
	Serial, func(ctx SpecContext) {
		sandbox := createSandbox(ctx)
		Expect(sandbox.conditionReason("BackedUp")(ctx)).To(Equal("NoBackupStore"))

		By("losing it without a backup")
		kind.Run(ctx, "kubectl", "delete", "namespace", sandbox.hostedNamespace, "--timeout=3m")
		Eventually(ctx, sandbox.conditionReason("Stalled")).Should(Equal("ClusterLost"))
		Expect(kind.Run(ctx, "kubectl", "get", "namespace", sandbox.hostedNamespace, "--ignore-not-found")).
			To(BeEmpty())

		By("accepting that, with a store this time")
		enableBackups(ctx, sandbox.namespace)
		sandbox.adminKubectl(ctx, "annotate clustermanager/sandbox claims.quartet.dev/accept-loss=true")
		sandbox.awaitStatus(ctx, "Ready,v1.34.3,1")
		Eventually(ctx, sandbox.conditionReason("BackedUp")).Should(Equal("BackupReady"))
		Expect(sandbox.conditionReason("SettingsCurrent")(ctx)).
			To(Equal("SettingsChanged"), "only the backups reach a cluster at once")

		owner := sandbox.alice.Connect(ctx, "sandbox")
		owner.Run(ctx, "kubectl create configmap kept")
		kind.Create(ctx, api, fmt.Sprintf(flushTask, sandbox.hostedNamespace)).AwaitSettled(ctx)

		By("losing it again, and coming back to it with the same kubeconfig")
		kind.Kubectl(ctx, sandbox.hostedNamespace, "delete", "etcdopstask/flush")
		kind.Run(ctx, "kubectl", "delete", "namespace", sandbox.hostedNamespace, "--timeout=3m")
		Eventually(ctx, func() (string, error) {
			return owner.Try(ctx, "kubectl get configmap/kept -o name --request-timeout=5s")
		}).Should(Equal("configmap/kept"))
		sandbox.awaitStatus(ctx, "Ready,v1.34.3,1")
	})
