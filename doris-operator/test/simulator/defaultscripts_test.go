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

// closeAsTheOperatorDoes gives root the generated password, and admin another. It returns the former.
func (c *scriptedCluster) closeAsTheOperatorDoes(authSecret string) string {
	login := &corev1.Secret{}
	c.Expect(c.objects.Get(c.t.Context(), client.ObjectKey{Namespace: "ns", Name: authSecret}, login)).To(Succeed())

	password := string(login.Data[corev1.BasicAuthPasswordKey])
	c.Expect(password).NotTo(BeEmpty())
	c.Expect(c.sim.Exec("ALTER USER 'admin' IDENTIFIED BY 'unknown';" + doris.SetRootPassword(password))).To(Succeed())

	return password
}

func (c *scriptedCluster) neverLogged(secret string) {
	for pod := range c.containers {
		c.Expect(c.hasLogged(pod, secret)).To(BeFalse(), pod)
	}
}

// restartWith gives a pod those annotations, and a new container.
func (c *scriptedCluster) restartWith(pod string, annotations map[string]string) {
	c.stop(pod)
	c.pods[pod].Annotations = annotations
	c.start(pod)
}

// defaultScripts has a manifest that names no volume and no login.
func defaultScripts(c *scriptedCluster) {
	c.render(`{apiVersion: doris.selectdb.com/v1, kind: DorisCluster, spec: {
		feSpec: {image: fe, replicas: 2, electionNumber: 1}, brokerSpec: {image: broker},
		beSpec: {image: be, configMapInfo: {configMapName: conf}}}}`, map[string]string{"be.conf": "storage_root_path = /opt/data\n"})
	c.found()
	password := c.closeAsTheOperatorDoes("db-dcr-auth")

	c.start("db-fe-1", "db-be-0", "db-broker-0")
	c.awaitAlive("SHOW FRONTENDS", 2)
	c.awaitAlive("SHOW BACKENDS", 1)
	c.awaitAlive("SHOW BROKER", 1)
	c.neverLogged(password)
	c.stop("db-fe-1", "db-broker-0")

	c.keepsTheAcceptedConf("db-be-0")
	c.canBeParked("db-be-0")
	c.recoversOnlyWhileAnnotated("db-fe-0")
}

func (c *scriptedCluster) keepsTheAcceptedConf(pod string) {
	moved := &corev1.ConfigMap{
		ObjectMeta: named("conf"),
		Data:       map[string]string{"be.conf": "storage_root_path = /opt/moved\n"},
	}

	c.Expect(c.objects.Update(c.t.Context(), moved)).To(Succeed())

	c.restartWith(pod, nil)
	c.awaitAlive("SHOW BACKENDS", 1)
	c.Expect(c.containers[pod].Files["/etc/doris/be.conf"]).To(ContainSubstring("/opt/data"))
	c.Expect(c.confOf(pod)).NotTo(ContainSubstring("/opt/moved"))
}

func (c *scriptedCluster) canBeParked(pod string) {
	c.restartWith(pod, map[string]string{"selectdb.com.doris/runmode": "debug"})
	c.until(func() bool { return c.hasLogged(pod, "parked for debugging") })
	c.Expect(c.containers[pod].launched).To(BeFalse())
	c.stop(pod)
}

func (c *scriptedCluster) recoversOnlyWhileAnnotated(pod string) {
	before := len(c.sim.Starts())

	for _, annotations := range []map[string]string{{doris.RecoveryAnnotation: "true"}, nil} {
		c.restartWith(pod, annotations)
		c.awaitAlive("SHOW FRONTENDS", 1)
	}

	c.Expect(c.sim.Starts()[before:]).To(HaveExactElements(HaveField("Recovery", true), HaveField("Recovery", false)))
}

func disaggregatedDefaultScripts(c *scriptedCluster) {
	c.render(`{apiVersion: disaggregated.cluster.doris.com/v1, kind: DorisDisaggregatedCluster, spec: {
		metaService: {image: ms, replicas: 1, fdb: {address: "a:b@fdb:4501"}},
		feSpec: {image: fe}, computeGroups: [{uniqueId: a, image: be}]}}`, nil)
	c.start("db-ms-0")
	c.found()
	password := c.closeAsTheOperatorDoes("db-ddc-auth")

	c.start("db-fe-1", "db-a-0")
	c.awaitAlive("SHOW FRONTENDS", 2)
	c.awaitAlive("SHOW BACKENDS", 1)

	// These are of the conf as the script has left it.
	metaService := c.containers["db-ms-0"].Container
	c.Expect(metaService.Conf("fdb_cluster")).To(Equal("a:b@fdb:4501"))
	c.Expect(metaService.Conf("http_token")).NotTo(BeElementOf("", meta.DefaultToken))

	c.neverLogged(password)
	c.neverLogged(metaService.Conf("http_token"))

	compute := c.containers["db-a-0"].Container
	c.Expect(isEphemeral(compute, slices.Concat(compute.LogDirs(), []string{engine.Root + "/be/file_cache"}))).To(BeFalse())
}
