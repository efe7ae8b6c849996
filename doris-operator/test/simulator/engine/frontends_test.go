package engine

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnEmptyFEZeroSplitsTheClusterInAnOutage(t *testing.T) {
	w := classicWorld(t, 3, 1)
	id := w.column("SHOW FRONTENDS", "ClusterId")[0]
	w.stop("fe-0", "fe-1", "fe-2")
	w.Erase("fe-0")
	w.start("fe-0")
	w.settle()
	w.Expect(w.Harms()).To(harmOf(SecondCluster))
	w.Expect(w.column("SHOW FRONTENDS", "ClusterId")).To(ConsistOf(Not(Equal(id))))

	w.stop("be-0")
	w.start("be-0")
	w.settle()
	w.Expect(w.column("SHOW BACKENDS", "ErrMsg")).To(ConsistOf(ContainSubstring("invalid cluster id")))
}

func TestAnEmptyFEZeroJoinsAMaster(t *testing.T) {
	w := classicWorld(t, 4, 0)
	w.stop("fe-0")
	w.settle()
	w.Erase("fe-0")
	w.start("fe-0")
	w.settle()
	w.Expect(w.Harms()).To(BeEmpty())
	w.Expect(w.column("SHOW FRONTENDS", "Alive")).To(HaveEach("true"))
	w.Expect(w.column("SHOW FRONTENDS", "Role")).To(Equal([]string{"FOLLOWER", "FOLLOWER", "FOLLOWER", "OBSERVER"}))
}

func TestANewMasterHasNotHeardOfSettings(t *testing.T) {
	w := classicWorld(t, 3, 0)
	w.Expect(w.send("fe-1", root, "", `ADMIN SET FRONTEND CONFIG ("disable_balance" = "true")`)).To(Succeed())
	const show = "ADMIN SHOW FRONTEND CONFIG LIKE 'disable%balance'"
	w.Expect(w.column(show, "Value")).To(Equal([]string{"true", "false", "false"}))
	w.stop("fe-0")
	w.settle()
	w.Expect(w.Master()).To(Equal("fe-1"))
	w.Expect(w.column(show, "Value")).To(HaveEach("false"))
}

func TestQuorumAndRecovery(t *testing.T) {
	w := classicWorld(t, 4, 0)
	w.stop("fe-2")
	w.settle()
	w.Expect(w.Exec(hosts(`ALTER SYSTEM DROP FOLLOWER "{fe-1}:9010"`))).To(refusedWith("Unable to drop this alive follower"))
	w.Blame(w.departing(Departure{}, "fe-1"))
	w.Expect(w.Harms()).To(harmOf(FEQuorum))
	w.stop("fe-1")
	w.settle()
	w.Expect(w.Master()).To(BeEmpty())
	w.Expect(w.status("fe-0").Serving).To(BeFalse())
	w.Expect(w.send("fe-3", root, "", "SHOW FRONTENDS")).To(refusedWith("not ready"))
	w.Expect(w.send("fe-3", root, "", "SET forward_to_master = false; SHOW FRONTENDS")).To(Succeed())

	w.stop("fe-0")
	w.files["/etc/podinfo/annotations"] = `selectdb.com.doris/recovery="false"`
	w.start("fe-0")
	w.settle()
	w.Expect(w.Master()).To(Equal("fe-0"))
}

func TestADroppedFENeverComesBackOnItsMetadata(t *testing.T) {
	w := classicWorld(t, 3, 0)
	w.do(`ALTER SYSTEM DROP FOLLOWER "{fe-2}:9010"`)
	w.settle()
	w.Expect(w.status("fe-2").Serving).To(BeFalse())
	w.Expect(w.column("SHOW FRONTENDS", "Host")).To(HaveLen(2))
}

func TestAMountedConfWithoutFQDNModeTiesAnFEToItsIP(t *testing.T) {
	w := newWorld(t)
	w.files["/etc/doris/fe.conf"] = "# enable_fqdn_mode = true\r\n"
	w.start("fe-0")
	w.settle()
	w.Expect(w.column("SHOW FRONTENDS", "Host")).To(ConsistOf(w.pods["fe-0"].IP))
	w.stop("fe-0")
	w.start("fe-0")
	w.settle()
	w.Expect(w.Master()).To(BeEmpty())
}

func TestTheScriptsLogin(t *testing.T) {
	for password, works := range map[string]bool{
		"plain":      true,
		"newline\n":  true,
		"two words":  false,
		"it's":       false,
		`back\slash`: false,
	} {
		w := newWorld(t)
		w.env["USER"] = "overridden"
		w.env["PASSWD"] = "overridden"
		w.files["/etc/basic_auth/username"] = "nodes"
		w.files["/etc/basic_auth/password"] = password
		w.start("fe-0", "be-0")
		w.settle()
		w.do("SET PASSWORD = PASSWORD('secret')")
		w.start("be-1", "broker-0")
		w.settle()
		w.Expect([]bool{w.status("be-1").Serving, w.status("broker-0").Serving}).To(HaveEach(works), password)
	}
}
