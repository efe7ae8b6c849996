package etcd_test

import (
	"encoding/json"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/kitmodel"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/shared/testkit/fleet"
)

// fleetEdit is the patch whose delay the benchmark measures. Its argument is the number of the round.
const fleetEdit = `{
	"metadata": {"annotations": {"druid.gardener.cloud/operation": "reconcile"}},
	"spec": {"etcd": {"clientService": {"labels": {"round": "%d"}}}}}`

func benchmark(*testing.T) fleet.Benchmark {
	return fleet.Benchmark{
		Env:      suite.Env,
		Account:  suite.Account,
		Scheme:   suite.Scheme,
		Operator: "etcd-druid",
		Resource: func(string) component.Resource {
			return etcdWith("{replicas: 3, labels: {team: blue}, storageCapacity: 1Gi}")
		},
		Pods: &fleet.Pods{NewModel: newServedModel, Edit: fleetEdit, Address: agentAddress},
	}
}

// agentAddress returns "" until the pod has an IP address.
func agentAddress(pod *corev1.Pod) string {
	if pod.Status.PodIP == "" {
		return ""
	}

	return net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(agentPort)))
}

// newServedModel returns a model, and a function that serves one member's reports as its agent would.
func newServedModel() (testkit.Model, func(net.Listener)) {
	members := kitmodel.New()

	serve := func(listener net.Listener) {
		// Serving ends with an error when the benchmark closes the listener.
		_ = http.Serve(listener, reportHandler(members, listener.Addr().String()))
	}

	return members, serve
}

func reportHandler(members *model, address string) http.HandlerFunc {
	return func(response http.ResponseWriter, request *http.Request) {
		report, err := members.Report(request.Context(), address)
		if err != nil {
			response.WriteHeader(http.StatusServiceUnavailable)
			return
		}

		if err := json.NewEncoder(response).Encode(report); err != nil {
			response.WriteHeader(http.StatusServiceUnavailable)
		}
	}
}

func TestFleet(t *testing.T) {
	fleet.Run(t, benchmark)
}

func TestTheProgramRunsASmallFleet(t *testing.T) {
	g := NewWithT(t)
	program := filepath.Join(t.TempDir(), "etcd-druid")

	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../../../cmd/etcd-druid").
		CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), string(output))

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
	g.Expect(figures.Ready.Writes).To(HaveKeyWithValue("statefulsets", 3))
	g.Expect(figures.Ready.Writes).To(HaveKeyWithValue("services", 6))
	g.Expect(figures.Bare).To(BeNumerically(">", 0))
	g.Expect(figures.Delay).To(BeNumerically(">", 0))
	g.Expect(figures.Idle.Writes).To(BeEmpty())
	g.Expect(figures.PeakMemory).To(BeNumerically(">", 10<<20))
}
