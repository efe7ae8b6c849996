package integration_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
)

func TestRootsPasswordIsSetOnEveryRelease(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(cluster(1, 0, "{rootPasswordSecretRef: {name: root}}"), secret("root", "password", "one"))
		w.Expect(w.column("SHOW ALL GRANTS", "Password")).To(HaveExactElements("Yes", "Yes"), "admin, and then root")
	})
}

func TestThePodsAccountExistsBeforeRootGetsAPassword(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		// No BE gets to create the account while its image is being pulled.
		resource := cluster(1, 1, "{rootPasswordSecretRef: {name: root}, adminUser: {name: ops, password: secret}}",
			"{beSpec: {image: '"+simulator.Unpullable+"'}}")
		w.Expect(w.Create(resource, secret("root", "password", "one"))).To(Succeed())
		w.until(func() bool { return len(w.sent("SET PASSWORD")) > 0 })

		w.edit("{beSpec: {image: 'be:1'}, feSpec: {replicas: 2}}")
		w.becomesReady()
	})
}

func TestAClusterWhosePodsAreLockedOutIsMended(t *testing.T) {
	w := running(t, cluster(1, 0, "{rootPasswordSecretRef: {name: root}}"), secret("root", "password", "one"))

	w.edit("{adminUser: {name: ops, password: secret}, beSpec: {replicas: 1}}")
	w.becomesReady()
}

// The scripts take "operator" for root's role, and cannot grant to a name with a hyphen or a dot.
func TestAnAccountThatTheScriptsCannotCreateWorks(t *testing.T) {
	t.Parallel()

	for _, name := range []string{"operator", "doris-ops.eu"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			onEachClassicRelease(t, func(w classicWorld) {
				w.start(cluster(1, 1, fmt.Sprintf("{adminUser: {name: %s, password: secret}}", name)))
				w.exec("SET PASSWORD = PASSWORD('unknown')")

				w.edit("{beSpec: {replicas: 2}}")
				w.becomesReady()
			})
		})
	}
}

// This is also what a crash between CREATE USER and GRANT leaves.
func TestAnAccountThatTheScriptsLeftWithoutPrivilegesGetsNodePriv(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(cluster(1, 0))
		w.exec("CREATE USER 'doris-ops' IDENTIFIED BY 'secret'")

		w.edit("{adminUser: {name: doris-ops, password: secret}}")
		w.becomesReady()
		w.Expect(w.column("SHOW ALL GRANTS", "GlobalPrivs")[1]).To(Equal("Node_priv"))
	})
}

func TestAnAccountThatWorksIsLeftAlone(t *testing.T) {
	w := running(t, cluster(1, 0, "{rootPasswordSecretRef: {name: root}}"), secret("root", "password", "one"))
	w.exec("CREATE USER 'ops' IDENTIFIED BY 'secret'; GRANT ADMIN_PRIV ON *.*.* TO 'ops'")

	for _, account := range []string{"{name: ops, password: secret}", "{name: admin, password: wrong}"} {
		w.edit("{adminUser: " + account + "}")
		w.Expect(w.Settle()).To(Succeed())
	}

	w.Expect(w.sent("GRANT")).To(BeEmpty())
}
