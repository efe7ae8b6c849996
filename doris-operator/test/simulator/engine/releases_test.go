package engine

import (
	"testing"

	. "github.com/onsi/gomega"
)

// disaggregatedCluster returns a testbed in which a meta service and the pods have come up.
func disaggregatedCluster(t *testing.T, release Release, pods ...string) *testbed {
	bed := withMetaService(t)
	bed.Release = release
	bed.env["ELECT_NUMBER"] = "3"

	bed.start(pods...)
	bed.settle()

	return bed
}

func TestOnlyTheLaterDisaggregatedScriptNamesAHelper(t *testing.T) {
	launchByRelease := map[Release]OmegaMatcher{
		Release30: HaveExactElements(HaveSuffix("start_fe.sh"), "--console"),
		Release40: ContainElement("--helper"),
	}

	for release, launch := range launchByRelease {
		bed := disaggregatedCluster(t, release, "fe-0")
		bed.start("fe-1")
		bed.Expect(bed.status("fe-1").Launch).To(launch)

		bed.settle()
		bed.Expect(bed.column("SHOW FRONTENDS", "Alive")).To(HaveExactElements("true", "true"))
	}
}

func TestTheMetaServicesFirstFEFoundsAClusterWheneverItIsEmpty(t *testing.T) {
	for _, release := range []Release{Release30, Release40} {
		bed := disaggregatedCluster(t, release, "fe-0", "fe-1", "fe-2")
		restartEmpty := func(pod string) {
			bed.stop(pod)
			bed.Erase(pod)
			bed.settle()
			bed.start(pod)
			bed.settle()
		}

		restartEmpty("fe-1")
		bed.Expect(bed.Harms()).To(BeEmpty())

		restartEmpty("fe-0")
		bed.Expect(bed.Harms()).To(containHarm(SecondCluster), "although there is a master")
	}
}

func TestARepeatedDecommissionOverwritesTheMastersOnlyReport(t *testing.T) {
	bed := disaggregatedCluster(t, Release40, "fe-0", "be-0", "be-1", "be-2")

	// be-1 is decommissioned once, and be-2 again and again.
	bed.mustExec(`ALTER SYSTEM DECOMMISSION BACKEND "{be-1}:9050"`)

	for range 20 {
		bed.mustExec(`ALTER SYSTEM DECOMMISSION BACKEND "{be-2}:9050"`)
		bed.round()
	}

	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "SystemDecommissioned")).To(HaveExactElements("false", "true", "false"))

	// A new master reports be-2 again.
	bed.stop("fe-0")
	bed.start("fe-0")
	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "SystemDecommissioned")).To(HaveExactElements("false", "true", "true"))
}

func TestADisaggregatedDropShowsLate(t *testing.T) {
	bed := disaggregatedCluster(t, Release30, "fe-0", "be-0")
	drop := withHosts(`ALTER SYSTEM DROPP BACKEND "{be-0}:9050"`)

	bed.mustExec(drop)
	bed.Expect(bed.column("SHOW BACKENDS", "Host")).To(HaveLen(1))
	bed.Expect(bed.Exec(drop)).To(beRefusedWith("can not find to drop node"))

	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "Host")).To(BeEmpty())
}

func TestTheComputeScriptOf30LosesDeployModeToAMountedConf(t *testing.T) {
	worksByConf := map[string]bool{"mem_limit = 80%": false, "deploy_mode = cloud": true}

	for conf, works := range worksByConf {
		bed := disaggregatedCluster(t, Release30, "fe-0")
		bed.files["/etc/doris/be.conf"] = conf
		bed.start("be-0")
		bed.settle()

		bed.Expect(bed.CreateTable("t", 1, 1)).To(Succeed())

		err := bed.Exec("SELECT COUNT(*) FROM test.t")
		bed.Expect(err == nil).To(Equal(works), conf)
	}
}

func TestWhichAccountsTheScriptsCreate(t *testing.T) {
	tests := []struct {
		release Release
		user    string
		// wantPrivileges has an entry for each account that is created.
		wantPrivileges []string
	}{
		{release: Release21, user: "ops"},
		{release: Release30, user: "ops", wantPrivileges: []string{"Node_priv"}},
		{release: Release30, user: "operator"},
		{release: Release40, user: "operator", wantPrivileges: []string{"Node_priv"}},
		{release: Release40, user: "doris-ops", wantPrivileges: []string{Null}},
	}

	for _, test := range tests {
		bed := newTestbed(t)
		bed.Release = test.release
		bed.files["/etc/basic_auth/username"] = test.user

		bed.start("fe-0", "be-0")
		bed.settle()

		// The list begins with admin, and ends with root.
		privileges := bed.column("SHOW ALL GRANTS", "GlobalPrivs")
		created := privileges[1 : len(privileges)-1]

		bed.Expect(created).To(ConsistOf(test.wantPrivileges), "%+v", test)
	}
}

func TestTheRecycleBinCountsOnBackendsAndNotInHealth(t *testing.T) {
	bed := clusterOfSixBackends(t)
	bed.mustExec("DROP TABLE test.t")
	bed.Expect(bed.health("TabletNum")).To(Equal("0"))
	bed.Expect(bed.column("SHOW BACKENDS", "TabletNum")).NotTo(ContainElement("0"))

	bed.mustExec(decommissionThree)
	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "Host")).To(HaveLen(3))
}

func TestDorisDropsABackendOnlyOnceItsLogIsEmpty(t *testing.T) {
	bed := clusterOfSixBackends(t)
	bed.mustExec(`SET group_commit = async_mode; INSERT INTO test.t SELECT number FROM numbers("number" = "60")`)
	bed.mustExec(`ALTER SYSTEM DECOMMISSION BACKEND "{be-4}:9050", "{be-5}:9050"`)

	for range 5 {
		bed.round()
	}

	// be-4 and be-5 have no tablets left, but Doris still lists them.
	bed.Expect(bed.column("SHOW BACKENDS", "TabletNum")[4:]).To(HaveExactElements("0", "0"))

	bed.mustExec(`ALTER SYSTEM DROPP BACKEND "{be-5}:9050"`)
	bed.settle()
	bed.Expect(bed.Harms()).To(containHarm(WritesLost))
	bed.Expect(bed.column("SHOW BACKENDS", "Host")).To(HaveLen(4))
	bed.Expect(bed.column("SELECT COUNT(*) FROM test.t", "count(*)")).To(ConsistOf("50"))
}

func TestColocatedTabletsLeaveOnlyWithColocateBalancingOn(t *testing.T) {
	bed := classicCluster(t, 1, 4)
	bed.mustExec(`CREATE DATABASE test;
		CREATE TABLE test.t (k INT) DISTRIBUTED BY HASH(k) BUCKETS 4 PROPERTIES ("colocate_with" = "g")`)

	bed.mustExec(`ADMIN SET FRONTEND CONFIG ("disable_colocate_balance" = "true")`)
	bed.mustExec(`ALTER SYSTEM DECOMMISSION BACKEND "{be-3}:9050"`)
	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "TabletNum")[3]).To(Equal("3"))

	bed.mustExec(`ADMIN SET FRONTEND CONFIG ("disable_colocate_balance" = "false")`)
	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "Host")).To(HaveLen(3))
	bed.Expect(bed.health("HealthyNum")).To(Equal("4"))
}

func TestABadReplicaIsNotReportedAsMissing(t *testing.T) {
	bed := classicCluster(t, 1, 3)
	bed.Expect(bed.CreateTable("plain", 2, 3)).To(Succeed())
	bed.mustExec(`CREATE TABLE test.joined (k INT) DISTRIBUTED BY HASH(k) BUCKETS 3 PROPERTIES ("colocate_with" = "g")`)
	bed.settle()

	bed.DamageReplicas("be-0")
	bed.Expect(bed.health("ReplicaMissingNum")).To(Equal("0"))
	bed.Expect(bed.health("ForceRedundantNum")).To(Equal("2"))
	bed.Expect(bed.health("ColocateRedundantNum")).To(Equal("3"))

	bed.round()
	bed.Expect(bed.health("ColocateMismatchNum")).To(Equal("3"))

	bed.settle()
	bed.Expect(bed.health("HealthyNum")).To(Equal("5"))
}
