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

func (c *cluster) shortKubectl(ctx context.Context, args ...string) string {
	GinkgoHelper()
	return kind.Run(ctx, "kubectl", append([]string{"-n", c.namespace}, args...)...)
}

// shortField returns a function that reads a JSONPath of the kind's resource that has the cluster's name.
func (c *cluster) shortField(kindName, path string) func(context.Context) string {
	return func(ctx context.Context) string {
		return c.shortKubectl(ctx, "get", kindName, c.name, "-o", "jsonpath="+path)
	}
}

// takeSnapshot starts a run at once, and returns BackupReady as "Status Reason: message" when that run has ended.
func (c *cluster) takeSnapshot(ctx context.Context, job, patch string) string {
	GinkgoHelper()
	c.shortKubectl(ctx, "patch", "etcdbackup", c.name, "--type=merge", "-p", patch)
	Eventually(ctx, c.shortField("etcdbackup", "{.status.observedGeneration}")).
		Should(Equal(c.shortField("etcdbackup", "{.metadata.generation}")(ctx)))
	c.shortKubectl(ctx, "create", "job", job, "--from=cronjob/"+c.name)
	read := c.shortField("etcdbackup",
		`{range .status.conditions[?(@.type=="BackupReady")]}{.status} {.reason}: {.message}{end}`)
	Eventually(ctx, read).Should(Or(HavePrefix("True"), ContainSubstring("Job "+job+" has failed")))

	return read(ctx)
}

// restoreLocally runs etcd-agent restore outside Kubernetes, and returns the ledger of an etcd on its result.
func (c *cluster) restoreLocally(ctx context.Context, s3 kind.S3, url string) []string {
	GinkgoHelper()
	const spare = kind.PortsPerSpec - 1
	c.shortKubectl(ctx, "patch", "service", fmt.Sprint("direct-", spare), "--type=json", "-p",
		`[{"op": "replace", "path": "/spec/selector", "value": {"app": "s3"}}, {"op": "replace", "path": "/spec/ports/0/targetPort", "value": 8333}]`)
	keys := GinkgoT().TempDir()
	dataDir := filepath.Join(GinkgoT().TempDir(), "restored")

	for key, value := range s3.Secret {
		Expect(os.WriteFile(filepath.Join(keys, key), []byte(value), 0o600)).To(Succeed())
	}

	GinkgoT().Setenv("AWS_EC2_METADATA_DISABLED", "true")
	host := fmt.Sprintf("127.55.%d.%d", os.Getpid()/250%250, 1+os.Getpid()%250)
	peerURL := "http://" + host + ":22380"
	clientURL := "http://" + host + ":22379"

	Eventually(ctx, func() (string, error) {
		return kind.Try(ctx, "etcd-agent", "restore", "--store", strings.Replace(url, s3.Endpoint,
			"http://"+c.addresses[spare], 1),
			"--credentials", keys, "--data-dir", dataDir, "--initial-advertise-peer-urls", peerURL)
	}).ShouldNot(BeEmpty())

	etcd := exec.Command(testenv.Program(GinkgoTB(), "etcd-3.6"), "--data-dir", dataDir,
		"--listen-peer-urls", peerURL, "--listen-client-urls", clientURL, "--advertise-client-urls", clientURL)
	Expect(etcd.Start()).To(Succeed())
	defer func() {
		_ = etcd.Process.Kill()
		_ = etcd.Wait()
	}()

	return (&cluster{addresses: []string{host + ":22379"}}).ledger(ctx, 0)
}

var _ = Describe("The short way", Label("shortway"), func() {
	It("makes three lines a cluster with TLS, whose EtcdBackup restores", Label("smoke"), func(ctx SpecContext) {
		c := newCluster(ctx, "quick")
		DeferCleanup(func(ctx SpecContext) {
			if CurrentSpecReport().Failed() {
				operator.Dump(ctx, c.namespace, "etcdclusters,etcdbackups,etcds")
			}

			c.shortKubectl(ctx, "delete", "etcdbackup,etcdcluster", "--all", "--timeout=3m")
		})

		c.shortKubectl(ctx, "apply", "-f", kind.Path("etcd-druid", "examples", "cluster.yaml"))
		s3 := kind.StartS3(ctx, api, c.namespace)
		Eventually(ctx, c.shortField("etcdcluster", `{.status.ready} {.status.conditions[?(@.type=="Ready")].status}`)).
			Should(Equal("3/3 True"))

		By("connecting with the Secret that the status names")
		secret := &corev1.Secret{}
		Expect(api.Get(ctx, client.ObjectKey{
			Namespace: c.namespace,
			Name:      c.shortField("etcdcluster", "{.status.clientSecretName}")(ctx),
		}, secret)).To(Succeed())

		pair, err := tls.X509KeyPair(secret.Data["tls.crt"], secret.Data["tls.key"])
		Expect(err).NotTo(HaveOccurred())

		c.tls = &tls.Config{
			RootCAs:      x509.NewCertPool(),
			ServerName:   "quick-client." + c.namespace + ".svc",
			Certificates: []tls.Certificate{pair},
		}

		Expect(c.tls.RootCAs.AppendCertsFromPEM(secret.Data["ca.crt"])).To(BeTrue())
		c.startTraffic(ctx)

		By("being told of the backup's missing Secret")
		c.shortKubectl(ctx, "apply", "-f", kind.Path("etcd-druid", "examples", "cluster-backup.yaml"))

		// No run may come due by itself, least of all before the store's address is this spec's own.
		c.shortKubectl(ctx, "patch", "etcdbackup", c.name,
			"--type=merge", "-p", `{"spec": {"job": {"schedule": "0 0 29 2 *"}, "store": {"endpointOverride": "`+s3.Endpoint+`"}}}`)
		stalled := c.shortField("etcdbackup", `{.status.conditions[?(@.type=="`+druid.ConditionStalled+`")].reason}`)
		Eventually(ctx, stalled).Should(Equal("SecretNotFound"))

		Expect(api.Create(ctx, &corev1.Secret{
			ObjectMeta: c.meta("backup-credentials"),
			StringData: s3.Secret,
		})).To(Succeed())

		Eventually(ctx, stalled).Should(Equal("NotStalled"))

		By("being told of a name that the certificate lacks, and of an endpoint that is not there")
		from := func(endpoints string) string {
			return `{"spec": {"clusterName": null, "endpoints": "` + endpoints + `", "tlsSecretRef": {"name": "` + secret.Name + `"}}}`
		}
		Expect(c.takeSnapshot(ctx, "astray", from("direct-3:2379,direct-0:2379"))).To(And(
			HavePrefix("False CertificateMismatch"), ContainSubstring("https://direct-3:2379: cannot be reached"), ContainSubstring("not direct-0")))

		By("taking a snapshot, and restoring it")
		acknowledged := c.traffic.History()
		Expect(c.takeSnapshot(ctx, "first", `{"spec": {"clusterName": "quick", "endpoints": null, "tlsSecretRef": null}}`)).
			To(HavePrefix("True BackupSucceeded: stored and verified"))
		ledger := c.restoreLocally(ctx, s3, c.shortField("etcdbackup", "{.status.store}")(ctx))
		Expect(ledger).NotTo(BeEmpty())
		Expect(acknowledged.Lost(ledger)).To(BeEmpty())

		c.change(ctx, "scaling the EtcdCluster in", func() {
			c.shortKubectl(ctx, "scale", "etcdcluster", c.name, "--replicas=2")
			Eventually(ctx, c.shortField("etcdcluster", "{.status.ready}")).Should(Equal("2/2"))
		})

		c.verify(ctx)
	})

	It("runs the pods of a template", func(ctx SpecContext) {
		c := &cluster{namespace: kind.Namespace(ctx, api), name: "own"}
		c.shortKubectl(ctx, "apply", "-f", kind.Path("etcd-druid", "examples", "etcdcluster-template.yaml"))
		Eventually(ctx, c.shortField("etcdcluster", "{.status.ready}")).Should(Equal("3/3"))
		endpoints := c.shortField("etcdcluster", "{.status.endpoints}")(ctx)
		Eventually(ctx, func() (string, error) {
			return kind.Try(ctx, "kubectl", "-n", c.namespace, "exec", "own-etcd-0", "--", "etcdctl",
				"--endpoints", endpoints, "put", "greeting", "hello")
		}).Should(Equal("OK"))
	})
})
