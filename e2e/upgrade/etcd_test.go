package upgrade_test

import (
	"context"
	"encoding/json"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const etcdOperator = kind.Operator("etcd-druid")

const backedUpEtcd = `
apiVersion: druid.gardener.cloud/v1alpha1
kind: Etcd
metadata: {namespace: %s, name: main}
spec:
  replicas: 3
  storageCapacity: 1Gi
  certificates: {peer: true}
  backup:
    deltaSnapshotPeriod: 2s
    env: [{name: AWS_EC2_METADATA_DISABLED, value: "true"}]
    store: {provider: S3, container: %s, prefix: main, endpointOverride: %q, secretRef: {name: store}}
`

const etcdTask = `
apiVersion: druid.gardener.cloud/v1alpha1
kind: EtcdOpsTask
metadata: {namespace: %s, name: %s}
spec: {etcdName: main, config: %s}
`

// runEtcdTask creates an EtcdOpsTask with that config, and waits until it has succeeded.
func runEtcdTask(ctx context.Context, namespace, name, config string) {
	GinkgoHelper()

	task := kind.Create(ctx, api, fmt.Sprintf(etcdTask, namespace, name, config))
	task.AwaitSettled(ctx)
}

// seedEtcd creates a cluster with issued certificates, and a backup that holds two values of one key.
func seedEtcd(ctx context.Context) upgradeFixture {
	namespace := kind.CreateNamespace(ctx, api)
	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			etcdOperator.Dump(ctx, namespace, "etcds,etcdopstasks")
		}
	})

	etcdctl := func(ctx context.Context, args ...string) (string, error) {
		exec := []string{"exec", "main-0", "-c", "etcd", "--", "etcdctl"}

		return kind.TryKubectl(ctx, namespace, append(exec, args...)...)
	}

	balance := func(ctx context.Context) (string, error) {
		return etcdctl(ctx, "get", "balance", "--print-value-only")
	}

	store := kind.StartS3(ctx, api, namespace)
	credentials := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "store"},
		StringData: store.Secret,
	}

	Expect(api.Create(ctx, credentials)).To(Succeed())

	etcd := kind.Create(ctx, api, fmt.Sprintf(backedUpEtcd, namespace, kind.S3Bucket, store.Endpoint))
	etcd.AwaitSettled(ctx)
	Eventually(ctx, etcd.Conditions(ctx)).Should(ContainElement(HavePrefix("BackupReady=True")))

	reply, err := etcdctl(ctx, "put", "balance", "100", "--write-out=json")
	Expect(err).NotTo(HaveOccurred())

	var first struct{ Header struct{ Revision int64 } }
	Expect(json.Unmarshal([]byte(reply), &first)).To(Succeed())

	Expect(etcdctl(ctx, "put", "balance", "250")).To(Equal("OK"))
	runEtcdTask(ctx, namespace, "flush", "{onDemandSnapshot: {type: delta}}")

	verify := func(ctx context.Context) {
		etcd.AwaitSettled(ctx)
		Eventually(ctx, etcd.Conditions(ctx)).Should(ContainElement(HavePrefix("BackupReady=True")))
		Expect(balance(ctx)).To(Equal("250"))

		By("checking that the backup containers are the new ones, and that the rest waits")
		backupImage := kind.Kubectl(ctx, namespace, "get", "pod", "main-0",
			"-o", "jsonpath={.spec.containers[1].image}")
		Expect(backupImage).NotTo(HaveSuffix(releasedTag))
		Expect(etcd.Conditions(ctx)()).
			To(ContainElement(And(HavePrefix("DefaultsCurrent=False"), ContainSubstring("a NetworkPolicy"))))

		By("restoring the release's backup, through the release's agents")
		restore := fmt.Sprintf("{restore: {toRevision: %d}}", first.Header.Revision)
		runEtcdTask(ctx, namespace, "undo", restore)
		Eventually(ctx, balance).Should(Equal("100"))

		By("asking for the new defaults")
		kind.Kubectl(ctx, namespace, "annotate", "etcd", "main", "etcd.quartet.dev/update-images=true")
		Eventually(ctx, etcd.Conditions(ctx)).Should(ContainElement(HavePrefix("DefaultsCurrent=True")))
		etcd.AwaitSettled(ctx)
		Eventually(ctx, etcd.Conditions(ctx)).Should(ContainElement(HavePrefix("BackupReady=True")))
		Eventually(ctx, balance).Should(Equal("100"))
	}

	return upgradeFixture{operator: etcdOperator, namespaces: []string{namespace}, verify: verify}
}
