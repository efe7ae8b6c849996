package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
)

const rootFromSecret = "{rootPasswordSecretRef: {name: root}}"

func TestRootsPasswordIsSetOnEveryRelease(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(newCluster(replicas{fe: 1}, rootFromSecret), rootSecret("one"))

		hasPassword := w.queryColumn("SHOW ALL GRANTS", "Password")
		w.Expect(hasPassword).To(HaveExactElements("Yes", "Yes"), "admin, and then root")
	})
}

func TestThePodsAccountExistsBeforeRootGetsAPassword(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		// The BE's image cannot be pulled, so its script cannot create the account.
		resource := newCluster(replicas{fe: 1, be: 1},
			rootFromSecret,
			"{adminUser: {name: ops, password: secret}}",
			"{beSpec: {image: '"+simulator.Unpullable+"'}}",
		)

		w.create(resource, rootSecret("one"))
		w.runUntilSent("SET PASSWORD")

		w.edit("{beSpec: {image: 'be:1'}, feSpec: {replicas: 2}}")
		w.expectReady()
	})
}

func TestAnAccountThatIsAddedAfterRootHasAPasswordWorks(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 1}, rootFromSecret), rootSecret("one"))

	w.edit("{adminUser: {name: ops, password: secret}, beSpec: {replicas: 1}}")
	w.expectReady()
}

// The images' scripts mistake "operator" for root's role, and cannot grant to a name with a hyphen or a dot.
func TestAnAccountThatTheScriptsCannotCreateWorks(t *testing.T) {
	t.Parallel()

	for _, name := range []string{"operator", "doris-ops.eu"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			onEachClassicRelease(t, func(w classicWorld) {
				w.start(newCluster(replicas{fe: 1, be: 1}, "{adminUser: {name: "+name+", password: secret}}"))
				w.exec("SET PASSWORD = PASSWORD('unknown')")

				w.edit("{beSpec: {replicas: 2}}")
				w.expectReady()
			})
		})
	}
}

// A crash of the operator between CREATE USER and GRANT leaves such an account too.
func TestAnAccountThatTheScriptsLeftWithoutPrivilegesGetsNodePriv(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(newCluster(replicas{fe: 1}))
		w.exec("CREATE USER 'doris-ops' IDENTIFIED BY 'secret'")

		w.edit("{adminUser: {name: doris-ops, password: secret}}")
		w.expectReady()

		// The rows are for admin, doris-ops and root.
		privileges := w.queryColumn("SHOW ALL GRANTS", "GlobalPrivs")
		w.Expect(privileges[1]).To(Equal("Node_priv"))
	})
}

func TestAnAccountThatWorksIsLeftAlone(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 1}, rootFromSecret), rootSecret("one"))
	w.exec("CREATE USER 'ops' IDENTIFIED BY 'secret'; GRANT ADMIN_PRIV ON *.*.* TO 'ops'")

	for _, account := range []string{"{name: ops, password: secret}", "{name: admin, password: wrong}"} {
		w.edit("{adminUser: " + account + "}")
		w.settle()
	}

	w.Expect(w.statementsWith("GRANT")).To(BeEmpty())
}
