package integration_test

import (
	"context"
	"io"
	"net"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/shared/testkit/fleet"
)

func TestFleet(t *testing.T) {
	fleet.Run(t, func(*testing.T) fleet.Benchmark {
		return fleet.Benchmark{
			Env:      env,
			Account:  account,
			Scheme:   scheme.Scheme,
			Operator: nodegroup.OperatorName,
			Resource: func(string) component.Resource { return cluster(3, 3) },
			Pods: &fleet.Pods{
				NewModel: servedModel,
				Address:  queryAddress,
				Edit:     `{"spec": {"feSpec": {"service": {"annotations": {"round": "%d"}}}}}`,
			},
		}
	})
}

func queryAddress(pod *corev1.Pod) string {
	if pod.Spec.Containers[0].Name != "fe" {
		return ""
	}

	return net.JoinHostPort(pod.Status.PodIP, "9030")
}

func servedModel() (testkit.Model, func(net.Listener)) {
	m := simulator.New()
	return m, func(listener net.Listener) {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer func() { _ = conn.Close() }()

				if inside, err := m.Dial(context.Background(), listener.Addr().String()); err == nil {
					go func() {
						_, _ = io.Copy(inside, conn)
						_ = inside.Close()
					}()

					_, _ = io.Copy(conn, inside)
				}
			}()
		}
	}
}
