package etcd_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// These specs are about the kinds EtcdCluster and EtcdBackup.

// JSONPaths into the status of an EtcdCluster or an EtcdBackup.
const (
	readinessPath     = `{.status.ready} {.status.conditions[?(@.type=="Ready")].status}`
	backupReadyPath   = `{range .status.conditions[?(@.type=="BackupReady")]}{.status} {.reason}: {.message}{end}`
	stalledReasonPath = `{.status.conditions[?(@.type=="` + druid.ConditionStalled + `")].reason}`
)

// Merge patches for an EtcdBackup.
const (
	// The schedule is 29 February, so that no run starts by itself. Above all, none may start before the endpoint
	// is this spec's own store.
	ownStorePatch = `{"spec": {"job": {"schedule": "0 0 29 2 *"}, "store": {"endpointOverride": "%s"}}}`

	byEndpointsPatch   = `{"spec": {"clusterName": null, "endpoints": "%s", "tlsSecretRef": {"name": "%s"}}}`
	byClusterNamePatch = `{"spec": {"clusterName": "quick", "endpoints": null, "tlsSecretRef": null}}`
)

// serviceToS3Patch is a JSON patch that points a member's Service at the spec's S3.
const serviceToS3Patch = `[
	{"op": "replace", "path": "/spec/selector", "value": {"app": "s3"}},
	{"op": "replace", "path": "/spec/ports/0/targetPort", "value": 8333}
]`

// field returns a function that reads a JSONPath from the resource of that kind that has the cluster's name.
func (c *testCluster) field(kindName, path string) func(context.Context) string {
	return func(ctx context.Context) string {
		return c.kubectl(ctx, "get", kindName, c.name, "-o", "jsonpath="+path)
	}
}

// takeSnapshot patches the EtcdBackup and starts a Job of that name from its CronJob. When the Job has ended, it
// returns the condition BackupReady as "Status Reason: message".
func (c *testCluster) takeSnapshot(ctx context.Context, job, patch string) string {
	GinkgoHelper()

	c.kubectl(ctx, "patch", "etcdbackup", c.name, "--type=merge", "-p", patch)

	generation := c.field("etcdbackup", "{.metadata.generation}")(ctx)
	Eventually(ctx, c.field("etcdbackup", "{.status.observedGeneration}")).Should(Equal(generation))

	c.kubectl(ctx, "create", "job", job, "--from=cronjob/"+c.name)

	backupReady := c.field("etcdbackup", backupReadyPath)
	Eventually(ctx, backupReady).Should(Or(HavePrefix("True"), ContainSubstring("Job "+job+" has failed")))

	return backupReady(ctx)
}

// exposeS3 makes the spec's S3 reachable from outside Kubernetes, and returns its URL. It takes over the last
// node port, which no member uses.
func (c *testCluster) exposeS3(ctx context.Context) string {
	GinkgoHelper()

	const spare = kind.PortsPerSpec - 1

	c.kubectl(ctx, "patch", "service", fmt.Sprint("direct-", spare), "--type=json", "-p", serviceToS3Patch)

	return "http://" + c.addresses[spare]
}

// restoreLocally runs `etcd-agent restore` outside Kubernetes, starts an etcd on the result, and returns its ledger.
func (c *testCluster) restoreLocally(ctx context.Context, s3 kind.S3, storeURL string) []string {
	GinkgoHelper()

	localEndpoint := c.exposeS3(ctx)
	localStoreURL := strings.Replace(storeURL, s3.Endpoint, localEndpoint, 1)

	credentialsDir := GinkgoT().TempDir()
	for key, value := range s3.Secret {
		Expect(os.WriteFile(filepath.Join(credentialsDir, key), []byte(value), 0o600)).To(Succeed())
	}

	GinkgoT().Setenv("AWS_EC2_METADATA_DISABLED", "true")

	// Each process has a loopback address of its own, so that the fixed ports do not collide.
	host := fmt.Sprintf("127.55.%d.%d", os.Getpid()/250%250, 1+os.Getpid()%250)
	peerURL := "http://" + host + ":22380"
	clientURL := "http://" + host + ":22379"
	dataDir := filepath.Join(GinkgoT().TempDir(), "restored")

	Eventually(ctx, func() (string, error) {
		return kind.Try(ctx, "etcd-agent", "restore", "--store", localStoreURL,
			"--credentials", credentialsDir, "--data-dir", dataDir, "--initial-advertise-peer-urls", peerURL)
	}).ShouldNot(BeEmpty())

	etcd := exec.Command(testenv.Program(GinkgoTB(), "etcd-3.6"), "--data-dir", dataDir,
		"--listen-peer-urls", peerURL, "--listen-client-urls", clientURL, "--advertise-client-urls", clientURL)
	Expect(etcd.Start()).To(Succeed())

	defer func() {
		_ = etcd.Process.Kill()
		_ = etcd.Wait()
	}()

	restored := &testCluster{addresses: []string{host + ":22379"}}

	return restored.ledgerKeys(ctx, 0)
}

var _ = Describe("EtcdCluster and EtcdBackup", Label("etcdcluster"), func() {
	It("makes three lines a cluster with TLS, whose EtcdBackup restores", Label("smoke"), func(ctx SpecContext) {
		cluster := newCluster(ctx, "quick")
		DeferCleanup(func(ctx SpecContext) {
			if CurrentSpecReport().Failed() {
				operator.Dump(ctx, cluster.namespace, "etcdclusters,etcdbackups,etcds")
			}

			cluster.kubectl(ctx, "delete", "etcdbackup,etcdcluster", "--all", "--timeout=3m")
		})

		cluster.kubectl(ctx, "apply", "-f", kind.Path("etcd-druid", "examples", "cluster.yaml"))
		s3 := kind.StartS3(ctx, api, cluster.namespace)
		Eventually(ctx, cluster.field("etcdcluster", readinessPath)).Should(Equal("3/3 True"))

		By("connecting with the Secret that the status names")
		secretName := cluster.field("etcdcluster", "{.status.clientSecretName}")(ctx)
		secret := &corev1.Secret{}
		Expect(api.Get(ctx, client.ObjectKey{Namespace: cluster.namespace, Name: secretName}, secret)).To(Succeed())

		pair, err := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"])
		Expect(err).NotTo(HaveOccurred())

		cluster.tls = &tls.Config{
			RootCAs:      x509.NewCertPool(),
			ServerName:   "quick-client." + cluster.namespace + ".svc",
			Certificates: []tls.Certificate{pair},
		}

		Expect(cluster.tls.RootCAs.AppendCertsFromPEM(secret.Data["ca.crt"])).To(BeTrue())
		cluster.startTraffic(ctx)

		By("being told of the backup's missing Secret")
		cluster.kubectl(ctx, "apply", "-f", kind.Path("etcd-druid", "examples", "cluster-backup.yaml"))
		cluster.kubectl(ctx, "patch", "etcdbackup", cluster.name,
			"--type=merge", "-p", fmt.Sprintf(ownStorePatch, s3.Endpoint))

		stalled := cluster.field("etcdbackup", stalledReasonPath)
		Eventually(ctx, stalled).Should(Equal("SecretNotFound"))

		Expect(api.Create(ctx, &corev1.Secret{
			ObjectMeta: cluster.meta("backup-credentials"),
			StringData: s3.Secret,
		})).To(Succeed())

		Eventually(ctx, stalled).Should(Equal("NotStalled"))

		By("being told of a name that the certificate lacks, and of an endpoint that is not there")
		wrongEndpoints := fmt.Sprintf(byEndpointsPatch, "direct-3:2379,direct-0:2379", secret.Name)
		Expect(cluster.takeSnapshot(ctx, "astray", wrongEndpoints)).To(And(
			HavePrefix("False CertificateMismatch"),
			ContainSubstring("https://direct-3:2379: cannot be reached"),
			ContainSubstring("not direct-0"),
		))

		By("taking a snapshot, and restoring it")
		acknowledged := cluster.traffic.History()
		Expect(cluster.takeSnapshot(ctx, "first", byClusterNamePatch)).
			To(HavePrefix("True BackupSucceeded: stored and verified"))

		storeURL := cluster.field("etcdbackup", "{.status.store}")(ctx)
		ledger := cluster.restoreLocally(ctx, s3, storeURL)
		Expect(ledger).NotTo(BeEmpty())
		Expect(acknowledged.Lost(ledger)).To(BeEmpty())

		cluster.changeWhileServing(ctx, "scaling the EtcdCluster in", func() {
			cluster.kubectl(ctx, "scale", "etcdcluster", cluster.name, "--replicas=2")
			Eventually(ctx, cluster.field("etcdcluster", "{.status.ready}")).Should(Equal("2/2"))
		})

		cluster.verifyHistory(ctx)
	})

	It("runs the pods of a template", func(ctx SpecContext) {
		cluster := &testCluster{namespace: kind.CreateNamespace(ctx, api), name: "own"}
		cluster.kubectl(ctx, "apply", "-f", kind.Path("etcd-druid", "examples", "etcdcluster-template.yaml"))
		Eventually(ctx, cluster.field("etcdcluster", "{.status.ready}")).Should(Equal("3/3"))

		endpoints := cluster.field("etcdcluster", "{.status.endpoints}")(ctx)
		Eventually(ctx, func() (string, error) {
			return kind.TryKubectl(ctx, cluster.namespace, "exec", "own-etcd-0", "--", "etcdctl",
				"--endpoints", endpoints, "put", "greeting", "hello")
		}).Should(Equal("OK"))
	})
})
