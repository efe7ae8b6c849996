package engine

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnEmptyFEZeroSplitsTheClusterInAnOutage(t *testing.T) {
	bed := classicCluster(t, 3, 1)
	firstID := bed.column("SHOW FRONTENDS", "ClusterId")[0]

	bed.stop("fe-0", "fe-1", "fe-2")
	bed.Erase("fe-0")
	bed.start("fe-0")
	bed.settle()
	bed.Expect(bed.Harms()).To(containHarm(SecondCluster))
	bed.Expect(bed.column("SHOW FRONTENDS", "ClusterId")).To(ConsistOf(Not(Equal(firstID))))

	bed.stop("be-0")
	bed.start("be-0")
	bed.settle()
	bed.Expect(bed.column("SHOW BACKENDS", "ErrMsg")).To(ConsistOf(ContainSubstring("invalid cluster id")))
}

func TestAnEmptyFEZeroJoinsAMaster(t *testing.T) {
	bed := classicCluster(t, 4, 0)
	bed.stop("fe-0")
	bed.settle()

	bed.Erase("fe-0")
	bed.start("fe-0")
	bed.settle()

	bed.Expect(bed.Harms()).To(BeEmpty())
	bed.Expect(bed.column("SHOW FRONTENDS", "Alive")).To(HaveEach("true"))
	bed.Expect(bed.column("SHOW FRONTENDS", "Role")).To(
		Equal([]string{"FOLLOWER", "FOLLOWER", "FOLLOWER", "OBSERVER"}))
}

func TestANewMasterDoesNotInheritSettings(t *testing.T) {
	const show = "ADMIN SHOW FRONTEND CONFIG LIKE 'disable%balance'"

	bed := classicCluster(t, 3, 0)

	// fe-1 forwards the statement to the master, fe-0.
	bed.Expect(bed.send("fe-1", rootUser, "", `ADMIN SET FRONTEND CONFIG ("disable_balance" = "true")`)).To(Succeed())
	bed.Expect(bed.column(show, "Value")).To(Equal([]string{"true", "false", "false"}))

	bed.stop("fe-0")
	bed.settle()
	bed.Expect(bed.Master()).To(Equal("fe-1"))
	bed.Expect(bed.column(show, "Value")).To(HaveEach("false"))
}

func TestQuorumAndRecovery(t *testing.T) {
	bed := classicCluster(t, 4, 0)
	bed.stop("fe-2")
	bed.settle()
	bed.Expect(bed.exec(`ALTER SYSTEM DROP FOLLOWER "{fe-1}:9010"`)).To(
		beRefusedWith("Unable to drop this alive follower"))

	bed.checkRestart("fe-1")
	bed.Expect(bed.Harms()).To(containHarm(FEQuorum))

	bed.stop("fe-1")
	bed.settle()
	bed.Expect(bed.Master()).To(BeEmpty())
	bed.Expect(bed.status("fe-0").Serving).To(BeFalse())
	bed.Expect(bed.send("fe-3", rootUser, "", "SHOW FRONTENDS")).To(beRefusedWith("not ready"))
	bed.Expect(bed.send("fe-3", rootUser, "", "SET forward_to_master = false; SHOW FRONTENDS")).To(Succeed())

	// The entry point ignores the annotation's value.
	bed.stop("fe-0")
	bed.files["/etc/podinfo/annotations"] = `selectdb.com.doris/recovery="false"`
	bed.start("fe-0")
	bed.settle()
	bed.Expect(bed.Master()).To(Equal("fe-0"))
}

func TestADroppedFENeverComesBackOnItsMetadata(t *testing.T) {
	bed := classicCluster(t, 3, 0)
	bed.mustExec(`ALTER SYSTEM DROP FOLLOWER "{fe-2}:9010"`)
	bed.settle()
	bed.Expect(bed.status("fe-2").Serving).To(BeFalse())
	bed.Expect(bed.column("SHOW FRONTENDS", "Host")).To(HaveLen(2))
}

func TestAMountedConfWithoutFQDNModeTiesAnFEToItsIP(t *testing.T) {
	bed := newTestbed(t)
	bed.files["/etc/doris/fe.conf"] = "# enable_fqdn_mode = true\r\n"
	bed.start("fe-0")
	bed.settle()
	bed.Expect(bed.column("SHOW FRONTENDS", "Host")).To(ConsistOf(bed.pods["fe-0"].IP))

	bed.stop("fe-0")
	bed.start("fe-0")
	bed.settle()
	bed.Expect(bed.Master()).To(BeEmpty())
}

func TestWhichPasswordsTheEntryPointsCanUse(t *testing.T) {
	worksByPassword := map[string]bool{
		"plain":      true,
		"newline\n":  true,
		"two words":  false,
		"it's":       false,
		`back\slash`: false,
	}

	for password, works := range worksByPassword {
		bed := newTestbed(t)
		bed.env["USER"] = "overridden"
		bed.env["PASSWD"] = "overridden"
		bed.files["/etc/basic_auth/username"] = "nodes"
		bed.files["/etc/basic_auth/password"] = password

		bed.start("fe-0", "be-0")
		bed.settle()

		// Once root has a password, new nodes need the pods' account.
		bed.mustExec("SET PASSWORD = PASSWORD('secret')")
		bed.start("be-1", "broker-0")
		bed.settle()

		bed.Expect(bed.status("be-1").Serving).To(Equal(works), password)
		bed.Expect(bed.status("broker-0").Serving).To(Equal(works), password)
	}
}
