package integration_test

import (
	"context"
	"io"
	"net"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/shared/testkit/fleet"
)

// TestFleet is the benchmark of `make bench`. It runs the real program, which reaches the simulator over TCP.
func TestFleet(t *testing.T) {
	fleet.Run(t, func(*testing.T) fleet.Benchmark {
		return fleet.Benchmark{
			Env:      env,
			Account:  operatorAccount,
			Scheme:   scheme.Scheme,
			Operator: "doris-operator",
			Resource: func(string) component.Resource { return newCluster(replicas{fe: 3, be: 3}) },
			Pods: &fleet.Pods{
				NewModel: newServedModel,
				Address:  queryAddress,
				Edit:     `{"spec": {"feSpec": {"service": {"annotations": {"round": "%d"}}}}}`,
			},
		}
	})
}

// queryAddress returns where an FE's pod accepts MySQL clients, and "" for any other pod.
func queryAddress(pod *corev1.Pod) string {
	if pod.Spec.Containers[0].Name != "fe" {
		return ""
	}

	return net.JoinHostPort(pod.Status.PodIP, "9030")
}

// newServedModel returns a simulator, and a function that serves it on a listener until that is closed.
func newServedModel() (testkit.Model, func(net.Listener)) {
	m := simulator.New()

	serve := func(listener net.Listener) {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}

			go forward(conn, m, listener.Addr().String())
		}
	}

	return m, serve
}

// forward copies between a real connection and the simulated node at the address, until either side closes.
func forward(conn net.Conn, m *model, address string) {
	defer func() { _ = conn.Close() }()

	simulated, err := m.Dial(context.Background(), address)
	if err != nil {
		return
	}

	go func() {
		_, _ = io.Copy(simulated, conn)
		_ = simulated.Close()
	}()

	_, _ = io.Copy(conn, simulated)
}
