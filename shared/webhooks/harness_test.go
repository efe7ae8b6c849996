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

	testenv.Main(m, testenv.Options{}, func(started *testenv.Env) error {
		env = started

		var err error
		admin, err = client.New(env.Config, client.Options{})

		return err
	})
}

// testRelease is a release of the chart in testdata. The API server calls the replica at Address.
type testRelease struct {
	*WithT
	*testenv.Release
	Options

	t        *testing.T
	replicas []string
}

func installRelease(t *testing.T) *testRelease {
	release := &testRelease{WithT: NewWithT(t), t: t}
	release.Address = testenv.FreeAddress(t)

	var err error
	release.Release, err = env.InstallChartWebhooks("testdata/chart", release.Address)
	release.Expect(err).NotTo(HaveOccurred())

	release.Configuration = release.Namespace + "-stamp." + release.Namespace
	release.Secret = client.ObjectKey{Namespace: release.Namespace, Name: release.Namespace + "-stamp-webhook"}

	return release
}

// startReplica runs a replica at that address. It never becomes the leader, because it has no rights to a lease.
func (r *testRelease) startReplica(address string) (ready func() bool, stop func()) {
	probes := testenv.FreeAddress(r.t)
	options := r.Options
	options.Address = address
	r.replicas = append(r.replicas, address)

	mgr, err := manager.New(r.Account, manager.Options{
		HealthProbeBindAddress:  probes,
		Metrics:                 metricsserver.Options{BindAddress: "0"},
		LeaderElection:          true,
		LeaderElectionID:        "never",
		LeaderElectionNamespace: r.Namespace,
	})

	r.Expect(err).NotTo(HaveOccurred())

	r.Expect(Serve(mgr, options, Handlers{
		Mutating:   map[string]admission.Handler{"/mutating": admission.HandlerFunc(stamp)},
		Validating: map[string]admission.Handler{"/validating": admission.HandlerFunc(refuseBad)},
	})).To(Succeed())

	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- mgr.Start(ctx) }()

	stop = sync.OnceFunc(func() {
		cancel()
		r.Expect(<-ended).To(Succeed())
	})

	r.t.Cleanup(stop)

	ready = func() bool { return answersOK("http://" + probes + "/readyz") }

	return ready, stop
}

func answersOK(url string) bool {
	response, err := http.Get(url)
	if err != nil {
		return false
	}
	defer response.Body.Close()

	return response.StatusCode == http.StatusOK
}

func stamp(context.Context, admission.Request) admission.Response {
	return admission.PatchResponseFromRaw([]byte(`{}`), []byte(`{"data": {"stamped": "yes"}}`))
}

func refuseBad(_ context.Context, request admission.Request) admission.Response {
	return admission.ValidationResponse(request.Name != "bad", "that name is bad")
}

// submit creates a ConfigMap as a dry run. It succeeds only if the API server has reached both webhooks.
func (r *testRelease) submit(name string) error {
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: r.Namespace,
		Name:      name,
		Labels:    map[string]string{"release": r.Namespace},
	}}

	if err := admin.Create(context.Background(), object, client.DryRunAll); err != nil {
		return err
	}

	if object.Data["stamped"] != "yes" {
		return errors.New("the mutating webhook was not called")
	}

	return nil
}

func (r *testRelease) configurations() configurations {
	all := configurations{&validating{}, &mutating{}}
	for _, configuration := range all {
		r.Expect(admin.Get(r.t.Context(), client.ObjectKey{Name: r.Configuration}, configuration)).To(Succeed())
	}

	return all
}

func (r *testRelease) secret() *corev1.Secret {
	secret := &corev1.Secret{}
	r.Expect(client.IgnoreNotFound(admin.Get(r.t.Context(), r.Secret, secret))).To(Succeed())

	return secret
}

func (r *testRelease) keys() pki.Keyring { return keysIn(r.secret(), pki.Keyring{}) }

func (r *testRelease) store(keys pki.Keyring) {
	encoded, err := json.Marshal(keys)
	r.Expect(err).NotTo(HaveOccurred())
	r.storeRaw(encoded)
}

func (r *testRelease) storeRaw(content []byte) {
	secret := r.secret()
	secret.Namespace = r.Secret.Namespace
	secret.Name = r.Secret.Name
	secret.Data = map[string][]byte{keyringKey: content}

	if secret.UID == "" {
		r.Expect(admin.Create(r.t.Context(), secret)).To(Succeed())
	} else {
		r.Expect(admin.Update(r.t.Context(), secret)).To(Succeed())
	}
}

// handshake calls a replica as the API server would, on a new connection.
func (r *testRelease) handshake(address string, bundle []byte) (*x509.Certificate, error) {
	config := &tls.Config{RootCAs: x509.NewCertPool(), ServerName: r.Secret.Name + "." + r.Namespace + ".svc"}
	config.RootCAs.AppendCertsFromPEM(bundle)

	connection, err := tls.DialWithDialer(&net.Dialer{Timeout: 20 * time.Second}, "tcp", address, config)
	if err != nil {
		return nil, err
	}
	defer connection.Close()

	return connection.ConnectionState().PeerCertificates[0], nil
}

// awaitAgreement waits until the configurations and every replica use the stored keys, and returns those.
func (r *testRelease) awaitAgreement() pki.Keyring {
	r.t.Helper()

	var keys pki.Keyring

	r.Eventually(func(g Gomega) {
		keys = r.keys()
		stored, err := tls.X509KeyPair(keys.Leaves[servingLeaf].Cert, keys.Leaves[servingLeaf].Key)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(r.configurations().trust(keys.Bundle())).To(BeTrue())

		for _, replica := range r.replicas {
			g.Expect(r.handshake(replica, keys.Bundle())).To(Satisfy(stored.Leaf.Equal))
		}

		g.Expect(r.submit("good")).To(Succeed())
	}).Should(Succeed())

	return keys
}
