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
		feSpec: {image: fe, replicas: 3, electionNumber: 3, configMaps: [{name: conf}],
			persistentVolumes: [{` + claim + `}]},
		computeGroups: [{uniqueId: a, image: be, configMaps: [{name: conf}]}]}}`
)

var (
	frontendPods = []string{"db-fe-0", "db-fe-1", "db-fe-2"}

	// movedConf changes the query port and meta_dir, so that each script has to find the new ones.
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
		t.Skipf("set %s to a folder with Doris's entry-point scripts; see docs/doris-operator/simulator.md",
			scriptsVariable)
	}

	guardProgram := filepath.Join(t.TempDir(), "doris-guard")
	output, err := exec.Command("go", "build", "-o", guardProgram, "../../cmd/doris-guard").CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), string(output))

	for _, release := range []engine.Release{engine.Release21, engine.Release30, engine.Release40} {
		tests := map[string]func(*scriptedCluster){
			"classic":  testClassicCluster,
			"accounts": testAccountCreation,
			"defaults": testClassicDefaults,
		}

		if release != engine.Release21 {
			tests["disaggregated"] = testDisaggregatedCluster
			tests["disaggregated defaults"] = testDisaggregatedDefaults
			tests["mounted conf"] = testMountedConf
		}

		for name, test := range tests {
			t.Run(string(release)+"/"+name, func(t *testing.T) {
				t.Parallel()

				scriptsDir := filepath.Join(scripts, string(release))
				cluster := newScriptedCluster(t, release, scriptsDir, guardProgram)

				test(cluster)
			})
		}
	}
}

// foundCluster starts fe-0, checks that the guard holds it back, and then allows it to found the cluster.
func (c *scriptedCluster) foundCluster() {
	c.start("db-fe-0")
	c.runUntil(func() bool { return c.hasLogged("db-fe-0", "It founds no cluster") })
	c.Expect(c.sim.Master()).To(BeEmpty())

	c.allowFounding("db-fe-0")
	c.awaitAlive("SHOW FRONTENDS", 1)
}

// setRootPassword does what the operator does for rootPasswordSecretRef. The scripts then need the pods' account.
func (c *scriptedCluster) setRootPassword() {
	c.Expect(c.sim.Exec(`CREATE USER IF NOT EXISTS 'ops' IDENTIFIED BY 'secret';
		GRANT NODE_PRIV ON *.*.* TO 'ops'; SET PASSWORD = PASSWORD('unknown')`)).To(Succeed())
}

func (c *scriptedCluster) expectToSurviveAFullOutage() {
	c.stop(frontendPods...)
	c.runUntil(func() bool { return c.sim.Master() == "" })

	c.start(frontendPods...)
	c.awaitAlive("SHOW FRONTENDS", 3)
}

func (c *scriptedCluster) expectToSurviveLossOfMetadata(pod string) {
	c.stop(pod)
	c.erase(pod)
	c.awaitAlive("SHOW FRONTENDS", 2)

	c.start(pod)
	c.awaitAlive("SHOW FRONTENDS", 3)
}

func testClassicCluster(cluster *scriptedCluster) {
	cluster.render(classicManifest, movedConf)
	cluster.foundCluster()
	cluster.setRootPassword()

	cluster.start("db-fe-1", "db-fe-2", "db-be-0")
	cluster.awaitAlive("SHOW FRONTENDS", 3)
	cluster.awaitAlive("SHOW BACKENDS", 1)
	cluster.Expect(cluster.column("SHOW FRONTENDS", "Role")).To(HaveEach("FOLLOWER"))

	cluster.expectToSurviveAFullOutage()
	cluster.expectToSurviveLossOfMetadata("db-fe-0")
}

func testDisaggregatedCluster(cluster *scriptedCluster) {
	cluster.render(disaggregatedManifest, movedConf)
	cluster.start("db-ms-0")
	cluster.foundCluster()
	cluster.setRootPassword()

	cluster.start("db-fe-1", "db-fe-2", "db-a-0")
	cluster.awaitAlive("SHOW FRONTENDS", 3)
	cluster.awaitAlive("SHOW BACKENDS", 1)
	cluster.Expect(cluster.column("SHOW FRONTENDS", "Role")).To(HaveEach("FOLLOWER"))
	cluster.Expect(cluster.column("SHOW BACKENDS", "Tag")).To(ConsistOf(ContainSubstring(`"compute_group_name":"a"`)))

	cluster.Expect(cluster.confOf("db-ms-0")).To(ContainSubstring("fdb_cluster=a:b@fdb:4501"))
	cluster.Expect(cluster.confOf("db-fe-1")).To(ContainSubstring("meta_service_endpoint=db-ms.ns:5000"))
	cluster.Expect(cluster.confOf("db-a-0")).To(ContainSubstring("deploy_mode = cloud"))

	cluster.expectToSurviveAFullOutage()
	cluster.expectToSurviveLossOfMetadata("db-fe-0")
}

// testMountedConf confirms what the operator warns of: the scripts cannot add their settings to a mounted conf.
func testMountedConf(cluster *scriptedCluster) {
	cluster.render(disaggregatedManifest, map[string]string{
		"fe.conf": "qe_max_connection = 9\n",
		"be.conf": "mem_limit = 9%\n",
	})

	cluster.start("db-ms-0")
	cluster.foundCluster()

	cluster.start("db-a-0")
	cluster.awaitAlive("SHOW BACKENDS", 1)
	cluster.Expect(cluster.column("SHOW FRONTENDS", "Host")).To(ConsistOf(cluster.pods["db-fe-0"].Status.PodIP))

	wantConf := ContainSubstring("deploy_mode")
	if cluster.sim.Release == engine.Release30 {
		wantConf = Not(wantConf)
	}

	cluster.Expect(cluster.confOf("db-a-0")).To(wantConf)
}

// testAccountCreation confirms why the operator creates the pods' account itself: older scripts do not always do so.
func testAccountCreation(cluster *scriptedCluster) {
	const manifest = `{apiVersion: doris.selectdb.com/v1, kind: DorisCluster, spec: {
		adminUser: {name: operator, password: secret}, feSpec: {image: fe, replicas: 1}, beSpec: {image: be}}}`

	cluster.render(manifest, nil)
	cluster.foundCluster()

	cluster.start("db-be-0")
	cluster.awaitAlive("SHOW BACKENDS", 1)

	wantAccounts := ContainElement("'operator'@'%'")
	if cluster.sim.Release != engine.Release40 {
		wantAccounts = Not(wantAccounts)
	}

	cluster.Expect(cluster.column("SHOW ALL GRANTS", "UserIdentity")).To(wantAccounts)
}
