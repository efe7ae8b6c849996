package engine

import (
	"testing"

	. "github.com/onsi/gomega"
)

func disaggregatedWorld(t *testing.T, release Release, pods ...string) *world {
	w := cloudWorld(t)
	w.Release = release
	w.env["ELECT_NUMBER"] = "3"

	w.start(pods...)
	w.settle()

	return w
}

func TestOnlyTheLaterDisaggregatedScriptNamesAHelper(t *testing.T) {
	for release, launch := range map[Release]OmegaMatcher{
		Release30: HaveExactElements(HaveSuffix("start_fe.sh"), "--console"),
		Release40: ContainElement("--helper"),
	} {
		w := disaggregatedWorld(t, release, "fe-0")
		w.start("fe-1")
		w.Expect(w.status("fe-1").Launch).To(launch)

		w.settle()
		w.Expect(w.column("SHOW FRONTENDS", "Alive")).To(HaveExactElements("true", "true"))
	}
}

func TestTheMetaServicesFirstFEFoundsAClusterWheneverItIsEmpty(t *testing.T) {
	for _, release := range []Release{Release30, Release40} {
		w := disaggregatedWorld(t, release, "fe-0", "fe-1", "fe-2")
		empty := func(pod string) {
			w.stop(pod)
			w.Erase(pod)
			w.settle()
			w.start(pod)
			w.settle()
		}

		empty("fe-1")
		w.Expect(w.Harms()).To(BeEmpty())

		empty("fe-0")
		w.Expect(w.Harms()).To(harmOf(SecondCluster), "although there is a master")
	}
}

func TestARepeatedDecommissionOverwritesTheMastersOnlyReport(t *testing.T) {
	w := disaggregatedWorld(t, Release40, "fe-0", "be-0", "be-1", "be-2")

	w.do(`ALTER SYSTEM DECOMMISSION BACKEND "{be-1}:9050"`)

	for range 20 {
		w.do(`ALTER SYSTEM DECOMMISSION BACKEND "{be-2}:9050"`)
		w.round()
	}

	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "SystemDecommissioned")).To(HaveExactElements("false", "true", "false"))

	w.stop("fe-0")
	w.start("fe-0")
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "SystemDecommissioned")).To(HaveExactElements("false", "true", "true"))
}

func TestADisaggregatedDropShowsLate(t *testing.T) {
	w := disaggregatedWorld(t, Release30, "fe-0", "be-0")
	drop := hosts(`ALTER SYSTEM DROPP BACKEND "{be-0}:9050"`)

	w.do(drop)
	w.Expect(w.column("SHOW BACKENDS", "Host")).To(HaveLen(1))
	w.Expect(w.Exec(drop)).To(refusedWith("can not find to drop node"))

	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "Host")).To(BeEmpty())
}

func TestTheComputeScriptOf30LosesDeployModeToAMountedConf(t *testing.T) {
	for conf, works := range map[string]bool{"mem_limit = 80%": false, "deploy_mode = cloud": true} {
		w := disaggregatedWorld(t, Release30, "fe-0")
		w.files["/etc/doris/be.conf"] = conf
		w.start("be-0")
		w.settle()

		w.Expect(w.CreateTable("t", 1, 1)).To(Succeed())
		w.Expect(w.Exec("SELECT COUNT(*) FROM test.t") == nil).To(Equal(works), conf)
	}
}

func TestWhichAccountsTheScriptsCreate(t *testing.T) {
	for _, test := range []struct {
		release Release
		user    string
		want    []string
	}{
		{Release21, "ops", nil},
		{Release30, "ops", []string{"Node_priv"}},
		{Release30, "operator", nil},
		{Release40, "operator", []string{"Node_priv"}},
		{Release40, "doris-ops", []string{Null}},
	} {
		w := newWorld(t)
		w.Release = test.release
		w.files["/etc/basic_auth/username"] = test.user
		w.start("fe-0", "be-0")
		w.settle()

		// The list begins with admin, and ends with root.
		privileges := w.column("SHOW ALL GRANTS", "GlobalPrivs")
		w.Expect(privileges[1:len(privileges)-1]).To(ConsistOf(test.want), "%+v", test)
	}
}

func TestTheRecycleBinCountsOnBackendsAndNotInHealth(t *testing.T) {
	w := sixBackends(t)
	w.do("DROP TABLE test.t")
	w.Expect(w.health("TabletNum")).To(Equal("0"))
	w.Expect(w.column("SHOW BACKENDS", "TabletNum")).NotTo(ContainElement("0"))

	w.do(drainThree)
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "Host")).To(HaveLen(3))
}

func TestDorisDropsABackendOnlyOnceItsLogIsEmpty(t *testing.T) {
	w := sixBackends(t)
	w.do(`SET group_commit = async_mode; INSERT INTO test.t SELECT number FROM numbers("number" = "60")`)
	w.do(`ALTER SYSTEM DECOMMISSION BACKEND "{be-4}:9050", "{be-5}:9050"`)

	for range 5 {
		w.round()
	}

	w.Expect(w.column("SHOW BACKENDS", "TabletNum")[4:]).To(HaveExactElements("0", "0"))

	w.do(`ALTER SYSTEM DROPP BACKEND "{be-5}:9050"`)
	w.settle()
	w.Expect(w.Harms()).To(harmOf(WritesLost))
	w.Expect(w.column("SHOW BACKENDS", "Host")).To(HaveLen(4))
	w.Expect(w.column("SELECT COUNT(*) FROM test.t", "count(*)")).To(ConsistOf("50"))
}

func TestColocatedTabletsLeaveOnlyWithColocateBalancingOn(t *testing.T) {
	w := classicWorld(t, 1, 4)
	w.do(`CREATE DATABASE test;
		CREATE TABLE test.t (k INT) DISTRIBUTED BY HASH(k) BUCKETS 4 PROPERTIES ("colocate_with" = "g")`)

	w.do(`ADMIN SET FRONTEND CONFIG ("disable_colocate_balance" = "true")`)
	w.do(`ALTER SYSTEM DECOMMISSION BACKEND "{be-3}:9050"`)
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "TabletNum")[3]).To(Equal("3"))

	w.do(`ADMIN SET FRONTEND CONFIG ("disable_colocate_balance" = "false")`)
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "Host")).To(HaveLen(3))
	w.Expect(w.health("HealthyNum")).To(Equal("4"))
}

func TestABadReplicaIsNotReportedAsMissing(t *testing.T) {
	w := classicWorld(t, 1, 3)
	w.Expect(w.CreateTable("plain", 2, 3)).To(Succeed())
	w.do(`CREATE TABLE test.joined (k INT) DISTRIBUTED BY HASH(k) BUCKETS 3 PROPERTIES ("colocate_with" = "g")`)
	w.settle()

	w.DamageReplicas("be-0")
	w.Expect(w.health("ReplicaMissingNum")).To(Equal("0"))
	w.Expect(w.health("ForceRedundantNum")).To(Equal("2"))
	w.Expect(w.health("ColocateRedundantNum")).To(Equal("3"))

	w.round()
	w.Expect(w.health("ColocateMismatchNum")).To(Equal("3"))

	w.settle()
	w.Expect(w.health("HealthyNum")).To(Equal("5"))
}
