package hosted

import (
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
)

// working has a ready worker, and all that it needs.
func working(t *testing.T) State {
	t.Helper()

	return State{
		Networks: networks(t, "10.120.0.0/16", "10.121.0.0/16"),
		settings: config.Hosted{
			ServiceType: corev1.ServiceTypeNodePort,
			NodeAddress: "nodes.test",
			AddOns:      []string{"cni"},
		},
		service: &corev1.Service{Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: apiPort, NodePort: 30001}}}},
		survey: &addons.Survey{
			Addresses:    []netip.Addr{netip.MustParseAddr("192.0.2.1")},
			Workers:      1,
			ReadyWorkers: 1,
		},
	}
}

func TestRunsPodsNamesWhatAnApplicationLacks(t *testing.T) {
	noWorkers := func(s *State) {
		s.survey.Workers = 0
		s.survey.ReadyWorkers = 0
	}

	for name, test := range map[string]struct {
		change func(*State)
		reason string
		words  string
		ready  bool
	}{
		"all is there": {
			change: func(*State) {},
			ready:  true,
		},
		"no worker has joined": {
			change: noWorkers,
			reason: "NoWorkers",
			words:  "join-command",
			ready:  true,
		},
		"the default Service": {
			change: func(s *State) {
				noWorkers(s)
				s.settings.ServiceType = corev1.ServiceTypeClusterIP
			},
			reason: "NoWorkerAddress",
			words:  "set hosted.serviceType to LoadBalancer",
			ready:  true,
		},
		"a name that does not resolve": {
			change: func(s *State) {
				noWorkers(s)
				s.survey.Addresses = nil
			},
			reason: "NoWorkerAddress",
			words:  "no IPv4 address for nodes.test",
			ready:  true,
		},
		"an address that the cluster's own routes would capture": {
			change: func(s *State) {
				noWorkers(s)
				s.survey.Addresses = []netip.Addr{netip.MustParseAddr("10.121.3.4")}
			},
			reason: "NoWorkerAddress",
			words:  "hosted.serviceNetwork",
			ready:  true,
		},
		"a worker that has found its way all the same": {
			change: func(s *State) { s.settings.ServiceType = corev1.ServiceTypeClusterIP },
			ready:  true,
		},
		"no CNI": {
			change: func(s *State) {
				s.survey.ReadyWorkers = 0
				s.settings.AddOns = nil
			},
			reason: "WorkersNotReady",
			words:  "hosted.addOns",
		},
		"every machine is down": {
			change: func(s *State) { s.survey.ReadyWorkers = 0 },
			reason: "WorkersNotReady",
			words:  "kubectl describe nodes",
		},
		"DNS is down": {
			change: func(s *State) {
				s.survey.Down = []addons.ID{{Kind: "Deployment", Namespace: "kube-system", Name: "coredns"}}
			},
			reason: "AddOnNotReady",
			words:  "Deployment kube-system/coredns has no ready pod",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			s := working(t)
			test.change(&s)

			g.Expect(s.runsPods()).To(And(HaveField("Reason", test.reason), HaveField("Message", ContainSubstring(test.words))))
			g.Expect(s.AwaitWorkers().Done()).To(Equal(test.ready))
		})
	}
}
