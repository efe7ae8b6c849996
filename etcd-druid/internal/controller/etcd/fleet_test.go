package etcd

import (
	"encoding/json"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/kitmodel"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/shared/testkit/fleet"
)

func benchmark(*testing.T) fleet.Benchmark {
	return fleet.Benchmark{
		Env:      suite.Env,
		Account:  suite.Account,
		Scheme:   suite.Scheme,
		Operator: OperatorName,
		Resource: func(string) component.Resource {
			return etcdWith("{replicas: 3, labels: {team: blue}, storageCapacity: 1Gi}")
		},
		Pods: &fleet.Pods{
			NewModel: servedModel,
			Edit:     `{"metadata": {"annotations": {"druid.gardener.cloud/operation": "reconcile"}}, "spec": {"etcd": {"clientService": {"labels": {"round": "%d"}}}}}`,
			Address: func(pod *corev1.Pod) string {
				address, _ := addressOf(pod, reportPort)
				return address
			},
		},
	}
}

func servedModel() (testkit.Model, func(net.Listener)) {
	m := kitmodel.New()
	return m, func(listener net.Listener) {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if report, err := m.Report(request.Context(), listener.Addr().String()); err != nil || json.NewEncoder(w).Encode(report) != nil {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
		}))
	}
}

func TestFleet(t *testing.T) { fleet.Run(t, benchmark) }

func TestTheProgramRunsASmallFleetAndLinksNoTestCode(t *testing.T) {
	g := NewWithT(t)
	program := filepath.Join(t.TempDir(), "etcd-druid")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../../../cmd/etcd-druid").CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), string(output))
	packages, err := exec.Command("go", "list", "-deps", "../../../cmd/...").Output()
	g.Expect(string(packages), err).To(And(ContainSubstring("shared/component"), Not(MatchRegexp(`(?m)testkit|testenv|kubesim|etcd-druid/test/|envtest|gomega`))))

	packages, err = exec.Command("go", "list", "-deps", "../../../cmd/etcd-druid").Output()
	g.Expect(string(packages), err).NotTo(MatchRegexp(`aws-sdk|azure-sdk`), "cloud SDKs belong in the agent")

	figures, err := benchmark(t).Measure(t, fleet.Size{
		Program:     program,
		Count:       3,
		Noise:       2,
		Unreachable: 1,
		Rest:        time.Second,
		Idle:        2 * time.Second,
		Outage:      time.Second,
	})

	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(figures.Ready.Writes).To(And(HaveKeyWithValue("statefulsets", 3), HaveKeyWithValue("services", 6)))
	g.Expect([]time.Duration{figures.Bare, figures.Delay}).To(HaveEach(BeNumerically(">", 0)))
	g.Expect(figures.Idle.Writes).To(BeEmpty())
	g.Expect(figures.PeakMemory).To(BeNumerically(">", 10<<20))
}
