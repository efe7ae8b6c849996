package simulator

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// scriptsVariable names a folder with Doris's *_entrypoint.sh files, in subfolders 2.1, 3.0 and 4.0.
const scriptsVariable = "QUARTET_DORIS_SCRIPTS"

const (
	claim = "persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}"

	classicManifest = `{apiVersion: doris.selectdb.com/v1, kind: DorisCluster, spec: {
		adminUser: {name: ops, password: secret},
		feSpec: {image: fe, replicas: 3, configMapInfo: {configMapName: conf},
			persistentVolumes: [{name: meta, ` + claim + `}]},
		beSpec: {image: be}}}`

	disaggregatedManifest = `{apiVersion: disaggregated.cluster.doris.com/v1, kind: DorisDisaggregatedCluster, spec: {
		adminUser: {name: ops, password: secret},
		metaService: {image: ms, replicas: 1, fdb: {address: "a:b@fdb:4501"}},
		feSpec: {image: fe, replicas: 3, electionNumber: 3, configMaps: [{name: conf}], persistentVolumes: [{` + claim + `}]},
		computeGroups: [{uniqueId: a, image: be, configMaps: [{name: conf}]}]}}`
)

var (
	frontendPods = []string{"db-fe-0", "db-fe-1", "db-fe-2"}
	// movedConf has another query port and meta_dir, which each script has to be led to.
	movedConf = map[string]string{
		"fe.conf": "enable_fqdn_mode = true\nquery_port = 9130\nmeta_dir = /opt/meta\n",
		"be.conf": "deploy_mode = cloud\n",
	}
)

// TestRealEntryPoints runs Doris's own scripts, unchanged, in the pods that the operator renders and behind the
// real guard. The simulator plays only what they start.
func TestRealEntryPoints(t *testing.T) {
	scripts := os.Getenv(scriptsVariable)
	if scripts == "" {
		t.Skipf(
			"set %s to a folder with Doris's entry-point scripts; see docs/doris-operator/simulator.md",
			scriptsVariable)
	}

	guardProgram := filepath.Join(t.TempDir(), "doris-guard")
	output, err := exec.Command("go", "build", "-o", guardProgram, "../../cmd/doris-guard").CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), string(output))

	for _, release := range []engine.Release{engine.Release21, engine.Release30, engine.Release40} {
		tests := map[string]func(*scriptedCluster){
			"classic":  classicScripts,
			"accounts": accountScripts,
			"defaults": defaultScripts,
		}

		if release != engine.Release21 {
			tests["disaggregated"] = disaggregatedScripts
			tests["disaggregated defaults"] = disaggregatedDefaultScripts
			tests["mounted conf"] = mountedConfScripts
		}

		for name, test := range tests {
			t.Run(string(release)+"/"+name, func(t *testing.T) {
				t.Parallel()
				test(newScriptedCluster(t, release, filepath.Join(scripts, string(release)), guardProgram))
			})
		}
	}
}

// found shows first that the guard holds fe-0 back without the order.
func (c *scriptedCluster) found() {
	c.start("db-fe-0")
	c.until(func() bool { return c.hasLogged("db-fe-0", "It founds no cluster") })
	c.Expect(c.sim.Master()).To(BeEmpty())

	c.orderFounding("db-fe-0")
	c.awaitAlive("SHOW FRONTENDS", 1)
}

// closeRoot does what the operator does for rootPasswordSecretRef, so that the scripts need the pods' account.
func (c *scriptedCluster) closeRoot() {
	c.Expect(c.sim.Exec(`CREATE USER IF NOT EXISTS 'ops' IDENTIFIED BY 'secret';
		GRANT NODE_PRIV ON *.*.* TO 'ops'; SET PASSWORD = PASSWORD('unknown')`)).To(Succeed())
}

func (c *scriptedCluster) survivesAFullOutage() {
	c.stop(frontendPods...)
	c.until(func() bool { return c.sim.Master() == "" })

	c.start(frontendPods...)
	c.awaitAlive("SHOW FRONTENDS", 3)
}

func (c *scriptedCluster) survivesEmptying(pod string) {
	c.stop(pod)
	c.erase(pod)
	c.awaitAlive("SHOW FRONTENDS", 2)

	c.start(pod)
	c.awaitAlive("SHOW FRONTENDS", 3)
}

func classicScripts(c *scriptedCluster) {
	c.render(classicManifest, movedConf)
	c.found()
	c.closeRoot()

	c.start("db-fe-1", "db-fe-2", "db-be-0")
	c.awaitAlive("SHOW FRONTENDS", 3)
	c.awaitAlive("SHOW BACKENDS", 1)
	c.Expect(c.column("SHOW FRONTENDS", "Role")).To(HaveEach("FOLLOWER"))

	c.survivesAFullOutage()
	c.survivesEmptying("db-fe-0")
}

func disaggregatedScripts(c *scriptedCluster) {
	c.render(disaggregatedManifest, movedConf)
	c.start("db-ms-0")
	c.found()
	c.closeRoot()

	c.start("db-fe-1", "db-fe-2", "db-a-0")
	c.awaitAlive("SHOW FRONTENDS", 3)
	c.awaitAlive("SHOW BACKENDS", 1)
	c.Expect(c.column("SHOW FRONTENDS", "Role")).To(HaveEach("FOLLOWER"))
	c.Expect(c.column("SHOW BACKENDS", "Tag")).To(ConsistOf(ContainSubstring(`"compute_group_name":"a"`)))

	c.Expect(c.confOf("db-ms-0")).To(ContainSubstring("fdb_cluster=a:b@fdb:4501"))
	c.Expect(c.confOf("db-fe-1")).To(ContainSubstring("meta_service_endpoint=db-ms.ns:5000"))
	c.Expect(c.confOf("db-a-0")).To(ContainSubstring("deploy_mode = cloud"))

	c.survivesAFullOutage()
	c.survivesEmptying("db-fe-0")
}

// mountedConfScripts confirms what the operator warns of.
func mountedConfScripts(c *scriptedCluster) {
	c.render(disaggregatedManifest, map[string]string{
		"fe.conf": "qe_max_connection = 9\n",
		"be.conf": "mem_limit = 9%\n",
	})

	c.start("db-ms-0")
	c.found()

	c.start("db-a-0")
	c.awaitAlive("SHOW BACKENDS", 1)
	c.Expect(c.column("SHOW FRONTENDS", "Host")).To(ConsistOf(c.pods["db-fe-0"].Status.PodIP))

	keepsDeployMode := ContainSubstring("deploy_mode")
	if c.sim.Release == engine.Release30 {
		keepsDeployMode = Not(keepsDeployMode)
	}

	c.Expect(c.confOf("db-a-0")).To(keepsDeployMode)
}

// accountScripts confirms why the operator creates the account itself.
func accountScripts(c *scriptedCluster) {
	c.render(`{apiVersion: doris.selectdb.com/v1, kind: DorisCluster, spec: {
		adminUser: {name: operator, password: secret}, feSpec: {image: fe, replicas: 1}, beSpec: {image: be}}}`, nil)
	c.found()

	c.start("db-be-0")
	c.awaitAlive("SHOW BACKENDS", 1)

	hasAccount := ContainElement("'operator'@'%'")
	if c.sim.Release != engine.Release40 {
		hasAccount = Not(hasAccount)
	}

	c.Expect(c.column("SHOW ALL GRANTS", "UserIdentity")).To(hasAccount)
}
