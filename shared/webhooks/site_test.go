package webhooks

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/pki"
	"github.com/quartet-operators/quartet/shared/testenv"
)

var (
	env   *testenv.Env
	admin client.Client
)

func TestMain(m *testing.M) {
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(25 * time.Millisecond)

	testenv.Main(m, testenv.Options{}, func(started *testenv.Env) (err error) {
		env = started
		admin, err = client.New(env.Config, client.Options{})

		return err
	})
}

// site is a release of the chart in testdata. The API server calls the replica at Address.
type site struct {
	*WithT
	*testenv.Release
	Options

	t        *testing.T
	replicas []string
}

func newSite(t *testing.T) *site {
	s := &site{WithT: NewWithT(t), t: t}
	s.Address = testenv.FreeAddress(t)
	var err error
	s.Release, err = env.InstallChartWebhooks("testdata/chart", s.Address)
	s.Expect(err).NotTo(HaveOccurred())
	s.Configuration = s.Namespace + "-stamp." + s.Namespace
	s.Secret = client.ObjectKey{Namespace: s.Namespace, Name: s.Namespace + "-stamp-webhook"}

	return s
}

// start runs a replica that never becomes the leader, since it has no rights to a lease.
func (s *site) start(address string) (ready func() bool, stop func()) {
	probes := testenv.FreeAddress(s.t)
	options := s.Options
	options.Address = address
	s.replicas = append(s.replicas, address)
	mgr, err := manager.New(s.Account, manager.Options{
		HealthProbeBindAddress:  probes,
		Metrics:                 metricsserver.Options{BindAddress: "0"},
		LeaderElection:          true,
		LeaderElectionID:        "never",
		LeaderElectionNamespace: s.Namespace,
	})

	s.Expect(err).NotTo(HaveOccurred())

	s.Expect(Serve(mgr, options, Handlers{
		Mutating:   map[string]admission.Handler{"/mutating": admission.HandlerFunc(stamp)},
		Validating: map[string]admission.Handler{"/validating": admission.HandlerFunc(refuseBad)},
	})).To(Succeed())

	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- mgr.Start(ctx) }()

	stop = sync.OnceFunc(func() {
		cancel()
		s.Expect(<-ended).To(Succeed())
	})

	s.t.Cleanup(stop)

	return func() bool {
		response, err := http.Get("http://" + probes + "/readyz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, stop
}

func stamp(context.Context, admission.Request) admission.Response {
	return admission.PatchResponseFromRaw([]byte(`{}`), []byte(`{"data": {"stamped": "yes"}}`))
}

func refuseBad(_ context.Context, request admission.Request) admission.Response {
	return admission.ValidationResponse(request.Name != "bad", "that name is bad")
}

// submit succeeds only if the API server has reached both webhooks.
func (s *site) submit(name string) error {
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: s.Namespace,
		Name:      name,
		Labels:    map[string]string{"release": s.Namespace},
	}}

	err := admin.Create(context.Background(), object, client.DryRunAll)
	if err == nil && object.Data["stamped"] != "yes" {
		return errors.New("the mutating webhook was not called")
	}

	return err
}

func (s *site) configurations() configurations {
	all := configurations{&validating{}, &mutating{}}
	for _, configuration := range all {
		s.Expect(admin.Get(s.t.Context(), client.ObjectKey{Name: s.Configuration}, configuration)).To(Succeed())
	}

	return all
}

func (s *site) secret() *corev1.Secret {
	secret := &corev1.Secret{}
	s.Expect(client.IgnoreNotFound(admin.Get(s.t.Context(), s.Secret, secret))).To(Succeed())

	return secret
}

func (s *site) keys() pki.Keyring { return keysIn(s.secret(), pki.Keyring{}) }

func (s *site) store(keys pki.Keyring) {
	encoded, err := json.Marshal(keys)
	s.Expect(err).NotTo(HaveOccurred())
	s.storeRaw(encoded)
}

func (s *site) storeRaw(content []byte) {
	secret := s.secret()
	secret.Namespace = s.Secret.Namespace
	secret.Name = s.Secret.Name
	secret.Data = map[string][]byte{keyringKey: content}
	if secret.UID == "" {
		s.Expect(admin.Create(s.t.Context(), secret)).To(Succeed())
	} else {
		s.Expect(admin.Update(s.t.Context(), secret)).To(Succeed())
	}
}

// handshake calls a replica as the API server would, on a new connection.
func (s *site) handshake(address string, bundle []byte) (*x509.Certificate, error) {
	config := &tls.Config{RootCAs: x509.NewCertPool(), ServerName: s.Secret.Name + "." + s.Namespace + ".svc"}
	config.RootCAs.AppendCertsFromPEM(bundle)

	connection, err := tls.DialWithDialer(&net.Dialer{Timeout: 20 * time.Second}, "tcp", address, config)
	if err != nil {
		return nil, err
	}
	defer connection.Close()

	return connection.ConnectionState().PeerCertificates[0], nil
}

// agree waits until the configurations and every replica use the stored keys, and returns those.
func (s *site) agree() (keys pki.Keyring) {
	s.t.Helper()

	s.Eventually(func(g Gomega) {
		keys = s.keys()
		stored, err := tls.X509KeyPair(keys.Leaves[servingLeaf].Cert, keys.Leaves[servingLeaf].Key)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(s.configurations().trust(keys.Bundle())).To(BeTrue())

		for _, replica := range s.replicas {
			g.Expect(s.handshake(replica, keys.Bundle())).To(Satisfy(stored.Leaf.Equal))
		}

		g.Expect(s.submit("good")).To(Succeed())
	}).Should(Succeed())

	return keys
}
