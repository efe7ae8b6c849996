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

const flush = `{apiVersion: druid.gardener.cloud/v1alpha1, kind: EtcdOpsTask, metadata: {namespace: %s, name: flush},
	spec: {etcdName: etcd, config: {onDemandSnapshot: {type: delta}}}}`

// giveBackups edits the operator's settings until the spec ends.
func giveBackups(ctx context.Context, namespace string) {
	GinkgoHelper()

	store := kind.StartS3(ctx, api, namespace)
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: string(operator), Name: namespace},
		StringData: store.Secret,
	}

	Expect(api.Create(ctx, secret)).To(Succeed())
	DeferCleanup(func(ctx SpecContext) { Expect(api.Delete(ctx, secret)).To(Succeed()) })

	const backup = `config.hosted.etcd.backup={"store": {"provider": "S3", "container": %q, "endpointOverride": %q, "secretRef": {"name": %q}}}`
	operator.Reconfigure(ctx, "--set-json", fmt.Sprintf(backup, kind.S3Bucket, store.Endpoint, secret.Name),
		"--set", "config.hosted.etcd.etcd.metrics=extensive")
}

var _ = It(
	"A hosted cluster whose namespace is deleted stalls, or comes back from its backup",
	Serial, func(ctx SpecContext) {
		s := begin(ctx)
		Expect(s.reason("BackedUp")(ctx)).To(Equal("NoBackupStore"))

		By("losing it without a backup")
		kind.Run(ctx, "kubectl", "delete", "namespace", s.home, "--timeout=3m")
		Eventually(ctx, s.reason("Stalled")).Should(Equal("ClusterLost"))
		Expect(kind.Run(ctx, "kubectl", "get", "namespace", s.home, "--ignore-not-found")).To(BeEmpty())

		By("accepting that, with a store this time")
		giveBackups(ctx, s.namespace)
		s.admin(ctx, "annotate clustermanager/sandbox claims.quartet.dev/accept-loss=true")
		s.becomes(ctx, "Ready,v1.34.3,1")
		Eventually(ctx, s.reason("BackedUp")).Should(Equal("BackupReady"))
		Expect(s.reason("SettingsCurrent")(ctx)).
			To(Equal("SettingsChanged"), "only the backups reach a cluster at once")

		owner := s.alice.Kubeconfig(ctx, "sandbox")
		owner.Run(ctx, "kubectl create configmap kept")
		kind.Create(ctx, api, fmt.Sprintf(flush, s.home)).Settles(ctx)

		By("losing it again, and coming back to it with the same kubeconfig")
		kind.Run(ctx, "kubectl", "-n", s.home, "delete", "etcdopstask/flush")
		kind.Run(ctx, "kubectl", "delete", "namespace", s.home, "--timeout=3m")
		Eventually(ctx, func() (string, error) {
			return owner.Try(ctx, "kubectl get configmap/kept -o name --request-timeout=5s")
		}).Should(Equal("configmap/kept"))
		s.becomes(ctx, "Ready,v1.34.3,1")
	})
