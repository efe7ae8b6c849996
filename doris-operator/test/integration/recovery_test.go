package integration_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// recoveries are the pods in which an FE has started with --metadata_failure_recovery, once for each time.
func (w world[R, S]) recoveries() (pods []string) {
	for _, start := range w.Model.Starts() {
		if start.Recovery {
			pods = append(pods, start.Pod)
		}
	}

	return pods
}

// withoutAMaster has fe-1 annotated for recovery, and every FE down.
func withoutAMaster(t *testing.T) classicWorld {
	t.Helper()

	w := running(t, cluster(3, 0))
	w.Model.Crash("db-fe-0", "db-fe-1", "db-fe-2")

	pod := get[corev1.Pod](w, "db-fe-1")
	pod.Annotations[doris.RecoveryAnnotation] = "true"
	w.put(pod)
	w.Expect(w.Settle()).To(Succeed())

	return w
}

func TestOneFollowerIsRecoveredByItsAnnotationAndOnlyOnce(t *testing.T) {
	w := withoutAMaster(t)

	w.Model.Revive("db-fe-1")
	w.Expect(w.Settle()).To(Succeed())
	w.Expect(w.Model.Master()).To(Equal("db-fe-1"))

	w.restartContainer("db-fe-1")
	w.Expect(w.Model.Master()).To(Equal("db-fe-1"))
	w.Expect(w.recoveries()).To(HaveExactElements("db-fe-1"))
	w.Expect(strings.Join(w.Writes(), "\n")).NotTo(ContainSubstring("DELETE pods"))
}

func TestARecoveryIsCalledOffIfTheOthersElectAMaster(t *testing.T) {
	w := withoutAMaster(t)

	w.Model.Revive("db-fe-0", "db-fe-2")
	w.Expect(w.Settle()).To(Succeed())

	w.Model.Revive("db-fe-1")
	w.becomesReady()
	w.Expect(w.recoveries()).To(BeEmpty())
}

func TestTheSpecCannotHaveEveryFERecover(t *testing.T) {
	w := running(t, cluster(3, 0))

	w.edit("{feSpec: {annotations: {" + doris.RecoveryAnnotation + ": 'true'}}}")
	w.becomesReady()
	w.Expect(w.recoveries()).To(BeEmpty())
	w.Expect(w.condition(common.ConditionFieldsSupported)).To(ContainSubstring("annotate its pod"))
}
