package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

// recoveries returns a pod's name for each time that its FE has started with --metadata_failure_recovery.
func (w world[R, S]) recoveries() []string {
	var podNames []string
	for _, start := range w.Model.Starts() {
		if start.Recovery {
			podNames = append(podNames, start.Pod)
		}
	}

	return podNames
}

// startRecovery returns a world in which all three FEs are down, and db-fe-1 is annotated for recovery.
func startRecovery(t *testing.T) classicWorld {
	t.Helper()

	w := startCluster(t, newCluster(replicas{fe: 3}))
	w.Model.Crash("db-fe-0", "db-fe-1", "db-fe-2")

	pod := w.pod("db-fe-1")
	pod.Annotations[recoveryAnnotation] = "true"
	w.apply(pod)
	w.settle()

	return w
}

func TestOneFollowerIsRecoveredByItsAnnotationAndOnlyOnce(t *testing.T) {
	t.Parallel()

	w := startRecovery(t)

	w.Model.Revive("db-fe-1")
	w.settle()
	w.Expect(w.Model.Master()).To(Equal("db-fe-1"))

	w.restartContainer("db-fe-1")
	w.Expect(w.Model.Master()).To(Equal("db-fe-1"))

	w.Expect(w.recoveries()).To(HaveExactElements("db-fe-1"))
	w.Expect(w.Writes()).NotTo(ContainElement(ContainSubstring("DELETE pods")))
}

func TestARecoveryIsCalledOffIfTheOthersElectAMaster(t *testing.T) {
	t.Parallel()

	w := startRecovery(t)

	w.Model.Revive("db-fe-0", "db-fe-2")
	w.settle()

	w.Model.Revive("db-fe-1")
	w.expectReady()

	w.Expect(w.recoveries()).To(BeEmpty())
}

func TestTheSpecCannotMakeEveryFERecover(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 3}))

	w.edit("{feSpec: {annotations: {" + recoveryAnnotation + ": 'true'}}}")
	w.expectReady()

	w.Expect(w.recoveries()).To(BeEmpty())
	w.Expect(w.condition(conditionFieldsSupported)).To(ContainSubstring("annotate its pod"))
}
