package simulator

import (
	"slices"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

// setGeneratedPasswords does what the operator does in a new cluster. It gives root the password in the generated
// Secret, and admin another one. It returns root's password.
func (c *scriptedCluster) setGeneratedPasswords(authSecret string) string {
	login := &corev1.Secret{}
	key := client.ObjectKey{Namespace: "ns", Name: authSecret}
	c.Expect(c.objects.Get(c.t.Context(), key, login)).To(Succeed())

	password := string(login.Data[corev1.BasicAuthPasswordKey])
	c.Expect(password).NotTo(BeEmpty())
	c.Expect(c.sim.Exec("ALTER USER 'admin' IDENTIFIED BY 'unknown';" + doris.SetRootPassword(password))).To(Succeed())

	return password
}

func (c *scriptedCluster) expectNeverLogged(secret string) {
	for pod := range c.containers {
		c.Expect(c.hasLogged(pod, secret)).To(BeFalse(), pod)
	}
}

// restartWith replaces a pod's annotations, and restarts its container.
func (c *scriptedCluster) restartWith(pod string, annotations map[string]string) {
	c.stop(pod)
	c.pods[pod].Annotations = annotations
	c.start(pod)
}

// testClassicDefaults uses a manifest that names no volume and no login.
func testClassicDefaults(cluster *scriptedCluster) {
	const manifest = `{apiVersion: doris.selectdb.com/v1, kind: DorisCluster, spec: {
		feSpec: {image: fe, replicas: 2, electionNumber: 1}, brokerSpec: {image: broker},
		beSpec: {image: be, configMapInfo: {configMapName: conf}}}}`

	cluster.render(manifest, map[string]string{"be.conf": "storage_root_path = /opt/data\n"})
	cluster.foundCluster()
	password := cluster.setGeneratedPasswords("db-dcr-auth")

	cluster.start("db-fe-1", "db-be-0", "db-broker-0")
	cluster.awaitAlive("SHOW FRONTENDS", 2)
	cluster.awaitAlive("SHOW BACKENDS", 1)
	cluster.awaitAlive("SHOW BROKER", 1)
	cluster.expectNeverLogged(password)
	cluster.stop("db-fe-1", "db-broker-0")

	cluster.expectToKeepTheAcceptedConf("db-be-0")
	cluster.expectDebugModeToPark("db-be-0")
	cluster.expectRecoveryOnlyWhileAnnotated("db-fe-0")
}

func (c *scriptedCluster) expectToKeepTheAcceptedConf(pod string) {
	moved := &corev1.ConfigMap{
		ObjectMeta: objectMeta("conf"),
		Data:       map[string]string{"be.conf": "storage_root_path = /opt/moved\n"},
	}

	c.Expect(c.objects.Update(c.t.Context(), moved)).To(Succeed())

	c.restartWith(pod, nil)
	c.awaitAlive("SHOW BACKENDS", 1)
	c.Expect(c.containers[pod].Files["/etc/doris/be.conf"]).To(ContainSubstring("/opt/data"))
	c.Expect(c.confOf(pod)).NotTo(ContainSubstring("/opt/moved"))
}

func (c *scriptedCluster) expectDebugModeToPark(pod string) {
	c.restartWith(pod, map[string]string{"selectdb.com.doris/runmode": "debug"})
	c.runUntil(func() bool { return c.hasLogged(pod, "parked for debugging") })
	c.Expect(c.containers[pod].launched).To(BeFalse())
	c.stop(pod)
}

func (c *scriptedCluster) expectRecoveryOnlyWhileAnnotated(pod string) {
	earlierStarts := len(c.sim.Starts())

	c.restartWith(pod, map[string]string{doris.RecoveryAnnotation: "true"})
	c.awaitAlive("SHOW FRONTENDS", 1)

	c.restartWith(pod, nil)
	c.awaitAlive("SHOW FRONTENDS", 1)

	newStarts := c.sim.Starts()[earlierStarts:]
	c.Expect(newStarts).To(HaveExactElements(HaveField("Recovery", true), HaveField("Recovery", false)))
}

// testDisaggregatedDefaults uses a manifest that names no volume, no login and no token.
func testDisaggregatedDefaults(cluster *scriptedCluster) {
	const manifest = `{apiVersion: disaggregated.cluster.doris.com/v1, kind: DorisDisaggregatedCluster, spec: {
		metaService: {image: ms, replicas: 1, fdb: {address: "a:b@fdb:4501"}},
		feSpec: {image: fe}, computeGroups: [{uniqueId: a, image: be}]}}`

	cluster.render(manifest, nil)
	cluster.start("db-ms-0")
	cluster.foundCluster()
	password := cluster.setGeneratedPasswords("db-ddc-auth")

	cluster.start("db-fe-1", "db-a-0")
	cluster.awaitAlive("SHOW FRONTENDS", 2)
	cluster.awaitAlive("SHOW BACKENDS", 1)

	// Conf reads the file as the entry point has left it.
	metaService := cluster.containers["db-ms-0"].Container
	cluster.Expect(metaService.Conf("fdb_cluster")).To(Equal("a:b@fdb:4501"))
	cluster.Expect(metaService.Conf("http_token")).NotTo(BeElementOf("", meta.DefaultToken))

	cluster.expectNeverLogged(password)
	cluster.expectNeverLogged(metaService.Conf("http_token"))

	compute := cluster.containers["db-a-0"].Container
	logAndCacheDirs := slices.Concat(compute.LogDirs(), []string{engine.Root + "/be/file_cache"})
	cluster.Expect(isAnyEphemeral(compute, logAndCacheDirs)).To(BeFalse())
}
