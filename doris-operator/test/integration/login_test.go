package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
)

func TestRootsPasswordIsSetAndRotatedAndNodesStillLogIn(t *testing.T) {
	w := running(t, cluster(3, 1, "{rootPasswordSecretRef: {name: root}}"), secret("root", "password", "123456\n"))
	w.Expect(w.sent("SET PASSWORD")).To(HaveExactElements(ContainSubstring("*6BB4837EB74329105EE4568DDA7DC67ED2CA2AD9")))
	restarts := w.restarts()

	for _, password := range []string{`it's"\;--`, "$(x)`y`"} {
		w.put(secret("root", "password", password))
		w.becomesReady()
	}

	w.Expect(w.sent("SET PASSWORD")).To(And(HaveLen(3), HaveEach(MatchRegexp(`^SET PASSWORD = '\*[0-9A-F]{40}'$`))))
	w.Expect(restarts()).To(BeEmpty())
	w.deletePod("db-be-0")
	w.edit("{beSpec: {replicas: 2}, feSpec: {replicas: 4}}")
	w.becomesReady()
}

func TestAPasswordThatTheImagesCannotUseIsRefused(t *testing.T) {
	w := running(t, cluster(1, 1, "{authSecret: login}"), secret("login", "username", "ops\n", "password", "fine\"\r\n"))
	for password, cause := range map[string]string{
		"a b":  "a space",
		"a\tb": "control character",
		"it's": "single quote",
		`a\b`:  "backslash",
	} {
		w.put(secret("login", "username", "ops", "password", password))
		w.stalls("InvalidReference", cause)
	}
}

func TestAnAccountWithOnlyNodePrivScalesAndSaysWhatItLacks(t *testing.T) {
	w := loaded(t, cluster(1, 4, "{adminUser: {name: ops, password: secret}}"))
	w.Expect(w.Model.Exec("SET PASSWORD = PASSWORD('unknown')")).To(Succeed())
	w.edit("{beSpec: {replicas: 3}}")
	w.becomesReady()
	w.Expect(w.size("db-be")).To(Equal(3))
	w.Expect(w.condition(common.ConditionFullyManaged)).To(And(HavePrefix("False"), ContainSubstring("ADMIN_PRIV")))
	w.Expect(get[corev1.Pod](w, "db-be-0").Spec.Containers[0].Env).NotTo(ContainElement(HaveField("Value", "secret")))
}

func TestAWrongPasswordStopsChangesAndSaysWhy(t *testing.T) {
	w := loaded(t, cluster(1, 4))
	w.Expect(w.Model.Exec("SET PASSWORD = PASSWORD('changed')")).To(Succeed())
	w.edit("{beSpec: {replicas: 3}}")
	w.stalls("AccessDenied", "spec.authSecret")
	w.Expect(w.size("db-be")).To(Equal(4))
	w.put(secret("login", "username", "root", "password", "changed"))
	w.edit("{authSecret: login}")
	w.becomesReady()
}

func TestExternalFrontendsAreCalledOnlyIfAllowed(t *testing.T) {
	for host, allowed := range map[string]bool{externalFE: true, "fe.elsewhere.test": false} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, classicSuite())
			w.Model.ExternalFE(host)
			w.start(named[classic]("{beSpec: {image: 'be:1', replicas: 2, feAddress: {endpoints: {':address': [" + host + "]}}}}"))
			w.edit("{beSpec: {replicas: 1}}")

			if allowed {
				w.becomesReady()
				w.Expect(w.column("SHOW BACKENDS", "Host")).To(ConsistOf("db-be-0"))
			} else {
				w.stalls("ExternalFENotAllowed", "--allowed-fe-hosts")
				w.Expect(w.size("db-be")).To(Equal(2))
			}
		})
	}
}
