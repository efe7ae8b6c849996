package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestRootsPasswordIsSetAndRotatedAndNodesStillLogIn(t *testing.T) {
	t.Parallel()

	// This is MySQL's hash of 123456.
	const firstHash = "*6BB4837EB74329105EE4568DDA7DC67ED2CA2AD9"

	w := startCluster(t, newCluster(replicas{fe: 3, be: 1}, rootFromSecret), rootSecret("123456\n"))
	w.Expect(w.statementsWith("SET PASSWORD")).To(HaveExactElements(ContainSubstring(firstHash)))

	restarts := w.trackRestarts()

	// These have characters that are special in SQL and in a shell.
	for _, password := range []string{`it's"\;--`, "$(x)`y`"} {
		w.apply(rootSecret(password))
		w.expectReady()
	}

	statements := w.statementsWith("SET PASSWORD")
	w.Expect(statements).To(HaveLen(3))
	w.Expect(statements).To(HaveEach(MatchRegexp(`^SET PASSWORD = '\*[0-9A-F]{40}'$`)))
	w.Expect(restarts()).To(BeEmpty())

	w.deletePod("db-be-0")
	w.edit("{beSpec: {replicas: 2}, feSpec: {replicas: 4}}")
	w.expectReady()
}

func TestAPasswordThatTheImagesCannotUseIsRefused(t *testing.T) {
	t.Parallel()

	resource := newCluster(replicas{fe: 1, be: 1}, "{authSecret: login}")
	w := startCluster(t, resource, loginSecret("ops\n", "fine\"\r\n"))

	tests := []struct {
		password string
		cause    string
	}{
		{password: "a b", cause: "a space"},
		{password: "a\tb", cause: "control character"},
		{password: "it's", cause: "single quote"},
		{password: `a\b`, cause: "backslash"},
	}

	for _, test := range tests {
		w.apply(loginSecret("ops", test.password))
		w.expectStalled("InvalidReference", test.cause)
	}
}

func TestAnAccountWithOnlyNodePrivScalesAndSaysWhatItLacks(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 1, be: 4}, "{adminUser: {name: ops, password: secret}}"))
	w.exec("SET PASSWORD = PASSWORD('unknown')")

	w.edit("{beSpec: {replicas: 3}}")
	w.expectReady()

	w.Expect(w.replicasOf("db-be")).To(Equal(3))
	w.Expect(w.condition(conditionFullyManaged)).To(And(HavePrefix("False"), ContainSubstring("ADMIN_PRIV")))
	w.Expect(w.container("db-be-0").Env).NotTo(ContainElement(HaveField("Value", "secret")))
}

func TestAWrongPasswordStopsChangesAndSaysWhy(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 1, be: 4}))
	w.exec("SET PASSWORD = PASSWORD('changed')")

	w.edit("{beSpec: {replicas: 3}}")
	w.expectStalled("AccessDenied", "spec.authSecret")
	w.Expect(w.replicasOf("db-be")).To(Equal(4))

	w.apply(loginSecret("root", "changed"))
	w.edit("{authSecret: login}")
	w.expectReady()
}

// startWithExternalFE returns a world with two BEs, which have joined a simulated FE at the host.
func startWithExternalFE(t *testing.T, host string) classicWorld {
	t.Helper()

	w := newWorld(t, newClassicSuite())
	w.Model.ExternalFE(host)

	w.start(newClusterFromSpec(
		"{beSpec: {image: 'be:1', replicas: 2, feAddress: {endpoints: {':address': [" + host + "]}}}}"))

	return w
}

func TestAnExternalFEThatIsAllowedIsCalled(t *testing.T) {
	t.Parallel()

	w := startWithExternalFE(t, "fe.example.test")

	w.edit("{beSpec: {replicas: 1}}")
	w.expectReady()

	w.Expect(w.backendPods()).To(ConsistOf("db-be-0"))
}

func TestAnExternalFEThatIsNotAllowedStopsAScaleIn(t *testing.T) {
	t.Parallel()

	w := startWithExternalFE(t, "fe.elsewhere.test")

	w.edit("{beSpec: {replicas: 1}}")
	w.expectStalled("ExternalFENotAllowed", "--allowed-fe-hosts")

	w.Expect(w.replicasOf("db-be")).To(Equal(2))
}
