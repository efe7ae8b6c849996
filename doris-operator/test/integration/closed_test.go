package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// A cluster is "closed" if nobody can get in without a secret. This file tests the accounts, and
// closedmetaservice_test.go the meta service.

// The Secrets that the operator creates for the DorisCluster "db".
const (
	generatedRootSecret = "db-dcr-root-password"
	rootHistorySecret   = "db-dcr-root"
	podLoginSecret      = "db-dcr-auth"
)

func (w world[R, S]) passwordIn(secretName string) string {
	w.t.Helper()

	return string(w.secret(secretName).Data["password"])
}

// firstFE returns the endpoint of db-fe-0.
func (w world[R, S]) firstFE() doris.Endpoint {
	w.t.Helper()

	return doris.Endpoint{Name: "db-fe-0", Address: queryAddress(w.pod("db-fe-0"))}
}

// acceptsLogin logs in as any client would.
func (w world[R, S]) acceptsLogin(user, password string) bool {
	w.t.Helper()

	target := doris.Target{
		Endpoints: []doris.Endpoint{w.firstFE()},
		Accounts:  []doris.Account{{User: user, Password: password}},
	}

	survey := doris.MySQLClient{Dial: w.Model.Dial}.Survey(w.t.Context(), target)

	hasAnswered := survey.Known() || survey.Denied
	w.Expect(hasAnswered).To(BeTrue(), survey.Problem)

	return survey.Known()
}

func (w world[R, S]) expectClosed(rootPassword string) {
	w.t.Helper()

	w.Expect(w.acceptsLogin("root", rootPassword)).To(BeTrue())
	w.Expect(w.acceptsLogin("root", "")).To(BeFalse())
	w.Expect(w.acceptsLogin("admin", "")).To(BeFalse())
	w.Expect(w.condition(conditionClosed)).To(HavePrefix("True"))
}

// startWithRandomPassword lets the operator generate real passwords, so that a second one would differ from the first.
func startWithRandomPassword(t *testing.T) classicWorld {
	t.Helper()

	suite := newClassicSuite()
	suite.Define = defineClassicWith(func(options *common.Options) {
		options.GenerateSecret = nil
	})

	w := newWorld(t, suite)
	w.start(newCluster(replicas{fe: 1, be: 1}))

	return w
}

func TestANewClusterIsClosedAndNodesStillJoin(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(newCluster(replicas{fe: 1}))
		w.expectClosed(w.passwordIn(generatedRootSecret))

		w.edit(`{
			feSpec: {replicas: 2},
			beSpec: {replicas: 1},
			cnSpec: {image: 'be:1'},
			brokerSpec: {image: 'broker:1'}}`)
		w.expectReady()
	})

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(newCloudCluster())
		w.expectClosed(w.passwordIn("db-ddc-root-password"))

		w.edit(threeFollowers)
		w.expectReady()
	})
}

func TestAPasswordInTheManifestIsTheOneThatIsSet(t *testing.T) {
	t.Parallel()

	t.Run("for root", func(t *testing.T) {
		t.Parallel()

		w := startCluster(t, newCluster(replicas{fe: 1, be: 1}, "{authSecret: login}"), loginSecret("root", "chosen"))

		w.expectClosed("chosen")
	})

	t.Run("for admin", func(t *testing.T) {
		t.Parallel()

		w := startCluster(t, newCluster(replicas{fe: 1}, "{adminUser: {name: admin, password: chosen}}"))
		w.Expect(w.acceptsLogin("admin", "chosen")).To(BeTrue())

		w.edit("{beSpec: {replicas: 1}}")
		w.expectReady()
	})
}

func TestRemovingRootsSecretFromTheManifestKeepsItsPassword(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 1}, rootFromSecret), rootSecret("chosen"))

	w.edit("{rootPasswordSecretRef: null}")
	w.expectReady()

	w.expectClosed("chosen")
	w.Expect(w.passwordIn(generatedRootSecret)).To(Equal("chosen"))
}

func TestTheGeneratedPasswordOutlivesTheResourceAndCanBeChanged(t *testing.T) {
	t.Parallel()

	w := startWithRandomPassword(t)

	password := w.passwordIn(generatedRootSecret)
	w.Expect(len(password)).To(BeNumerically(">=", 26))

	w.deleteResource()
	w.deleteObject(w.configMap("db-dcr-records"))
	w.start(newCluster(replicas{fe: 1, be: 1}))
	w.expectClosed(password)

	w.apply(secret(generatedRootSecret, data{"password": "changed\n"}))
	w.expectReady()
	w.expectClosed("changed")
}

func TestALostPasswordIsRestoredAndNeverGeneratedAgain(t *testing.T) {
	t.Parallel()

	w := startWithRandomPassword(t)
	password := w.passwordIn(generatedRootSecret)
	restarts := w.trackRestarts()

	// The operator restores the Secret from its own copy.
	w.deleteObject(w.secret(generatedRootSecret))
	w.expectReady()
	w.Expect(w.passwordIn(generatedRootSecret)).To(Equal(password))

	// Without that copy, it stalls.
	w.deleteObject(w.secret(generatedRootSecret))
	w.deleteObject(w.secret(rootHistorySecret))
	w.expectStalled("RootPasswordLost", generatedRootSecret)
	w.Expect(w.passwordIn(podLoginSecret)).To(Equal(password), "the pods keep their login")

	w.apply(secret(generatedRootSecret, data{"password": password}))
	w.expectReady()
	w.expectClosed(password)
	w.Expect(restarts()).To(BeEmpty())
}

func TestAnOlderClusterKeepsItsLoginsAndSaysThatItIsOpen(t *testing.T) {
	t.Parallel()

	w := newWorld(t, newClassicSuite())
	w.startAsFirstRelease(newCluster(replicas{fe: 1, be: 1}))
	w.deleteResource()
	w.start(newCluster(replicas{fe: 1, be: 1}))

	w.Expect(w.acceptsLogin("root", "")).To(BeTrue())
	w.Expect(w.acceptsLogin("admin", "")).To(BeTrue())
	w.Expect(w.condition(conditionClosed)).To(MatchRegexp("^False RootHasNoPassword: .*rootPasswordSecretRef.*admin"))

	w.apply(rootSecret("chosen"))
	w.edit(rootFromSecret)
	w.expectReady()
	w.Expect(w.condition(conditionClosed)).To(HavePrefix("False AdminHasNoPassword"))

	w.exec("ALTER USER 'admin' IDENTIFIED BY 'another'")
	w.expectReady()
	w.expectClosed("chosen")
}

func TestAnAccountWithOnlyNodePrivSeesThatRootIsOpen(t *testing.T) {
	t.Parallel()

	w := newWorld(t, newClassicSuite())
	w.startAsFirstRelease(newCluster(replicas{fe: 1, be: 1}, "{adminUser: {name: ops, password: secret}}"))
	w.Expect(w.condition(conditionClosed)).To(HavePrefix("False RootHasNoPassword"))

	w.exec("SET PASSWORD = PASSWORD('unknown')")
	w.expectReady()
	w.Expect(w.condition(conditionClosed)).To(HavePrefix("Unknown AccountsHidden"))
}
