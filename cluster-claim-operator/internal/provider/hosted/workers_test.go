package hosted

import (
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

// withReadyWorker returns a cluster that can run pods.
func withReadyWorker(t *testing.T) State {
	t.Helper()

	return State{
		networks: parseNetworks(t, "10.120.0.0/16", "10.121.0.0/16"),
		settings: config.Hosted{
			ServiceType: corev1.ServiceTypeNodePort,
			NodeAddress: "nodes.test",
			AddOns:      []string{"cni"},
		},
		service: &corev1.Service{
			Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: apiPort, NodePort: 30001}}},
		},
		survey: &addons.Survey{
			Addresses:    []netip.Addr{netip.MustParseAddr("192.0.2.1")},
			Workers:      1,
			ReadyWorkers: 1,
		},
	}
}

func TestRunsPodsNamesWhatAnApplicationLacks(t *testing.T) {
	noWorkers := func(state *State) {
		state.survey.Workers = 0
		state.survey.ReadyWorkers = 0
	}

	for name, test := range map[string]struct {
		change  func(*State)
		reason  string
		message string
		ready   bool
	}{
		"all is there": {
			change: func(*State) {},
			ready:  true,
		},
		"no worker has joined": {
			change:  noWorkers,
			reason:  "NoWorkers",
			message: "join-command",
			ready:   true,
		},
		"the default Service": {
			change: func(state *State) {
				noWorkers(state)
				state.settings.ServiceType = corev1.ServiceTypeClusterIP
			},
			reason:  "NoWorkerAddress",
			message: "set hosted.serviceType to LoadBalancer",
			ready:   true,
		},
		"a name that does not resolve": {
			change: func(state *State) {
				noWorkers(state)
				state.survey.Addresses = nil
			},
			reason:  "NoWorkerAddress",
			message: "no IPv4 address for nodes.test",
			ready:   true,
		},
		"an address that the cluster's own routes would capture": {
			change: func(state *State) {
				noWorkers(state)
				state.survey.Addresses = []netip.Addr{netip.MustParseAddr("10.121.3.4")}
			},
			reason:  "NoWorkerAddress",
			message: "hosted.serviceNetwork",
			ready:   true,
		},
		"a worker that has found its way all the same": {
			change: func(state *State) { state.settings.ServiceType = corev1.ServiceTypeClusterIP },
			ready:  true,
		},
		"no CNI": {
			change: func(state *State) {
				state.survey.ReadyWorkers = 0
				state.settings.AddOns = nil
			},
			reason:  "WorkersNotReady",
			message: "hosted.addOns",
		},
		"every machine is down": {
			change:  func(state *State) { state.survey.ReadyWorkers = 0 },
			reason:  "WorkersNotReady",
			message: "kubectl describe nodes",
		},
		"DNS is down": {
			change: func(state *State) {
				state.survey.Down = []addons.ID{{Kind: "Deployment", Namespace: "kube-system", Name: "coredns"}}
			},
			reason:  "AddOnNotReady",
			message: "Deployment kube-system/coredns has no ready pod",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			state := withReadyWorker(t)
			test.change(&state)

			result := state.runsPods()

			g.Expect(result.Reason).To(Equal(test.reason))
			g.Expect(result.Message).To(ContainSubstring(test.message))
			g.Expect(state.AwaitWorkers().Done()).To(Equal(test.ready))
		})
	}
}
