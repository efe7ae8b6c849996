package etcd

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/etcd/etcdtest"
	"github.com/quartet-operators/quartet/shared/testkit/fleet"
)

func benchmark() fleet.Benchmark[*model] {
	return fleet.Benchmark[*model]{
		Env: suite.Env, Account: suite.Account, Scheme: suite.Scheme, Operator: OperatorName,
		Resource: etcdWith("{replicas: 3, labels: {team: blue}, storageCapacity: 1Gi}"), NewModel: etcdtest.New, Serve: serveReports,
	}
}

func serveReports(ctx context.Context, m *model, pod *corev1.Pod) error {
	address, _ := addressOf(pod, reportPort)
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if report, err := m.Report(request.Context(), address); err != nil || json.NewEncoder(w).Encode(report) != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(ctx, func() { _ = server.Close() })
	return nil
}

func TestFleet(t *testing.T) { benchmark().Run(t) }

func TestTheProgramRunsASmallFleetAndLinksNoTestCode(t *testing.T) {
	g, program := NewWithT(t), filepath.Join(t.TempDir(), "etcd-druid")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../../cmd/etcd-druid").CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), string(output))
	packages, err := exec.Command("go", "list", "-deps", "../../cmd/...").Output()
	g.Expect(string(packages), err).To(And(ContainSubstring("shared/component"), Not(MatchRegexp(`(?m)testkit|testenv|kubesim|quorumtest|agenttest|certtest|etcdtest|storetest|restoretest|envtest|gomega`))))

	packages, err = exec.Command("go", "list", "-deps", "../../cmd/etcd-druid").Output()
	g.Expect(string(packages), err).NotTo(MatchRegexp(`aws-sdk|azure-sdk`), "cloud SDKs belong in the agent")

	figures, err := benchmark().Measure(t, fleet.Size{Program: program, Count: 3, Noise: 2, Rest: time.Second, Idle: 2 * time.Second})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(figures.Ready.Writes).To(And(HaveKeyWithValue("statefulsets", 3), HaveKeyWithValue("services", 6)))
	g.Expect(figures.Idle.Writes).To(BeEmpty())
	g.Expect(figures.PeakMemory).To(BeNumerically(">", 10<<20))
}
