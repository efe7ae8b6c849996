package provider_test

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

const (
	// externalDrivers are the drivers' settings for a test that acts as the drivers, with Ceph's own clients.
	externalDrivers = "external: true"

	providerReplicas = 2
)

// site is both real programs and a real Ceph. The programs share one API server, and each runs in its own namespace,
// under its own account of the chart.
type site struct {
	*WithT
	t    *testing.T
	env  *testenv.Env
	api  client.Client
	ceph localceph.Cluster

	// binDir holds the programs that have been built.
	binDir string

	providerRelease *testenv.Release
	clientRelease   *testenv.Release
	// providerAddresses has the gRPC address of each replica.
	providerAddresses [providerReplicas]string
}

// newSite starts Ceph and an API server of its own, because a cluster has only one client operator. The programs do
// not run until startPrograms is called.
func newSite(t *testing.T, driverSettings string) *site {
	s := &site{WithT: NewWithT(t), t: t, ceph: localceph.Start(t), binDir: t.TempDir()}
	s.SetDefaultEventuallyTimeout(3 * time.Minute)
	s.SetDefaultEventuallyPollingInterval(500 * time.Millisecond)

	s.build("../../../cmd/...")

	s.env = testenv.StartFor(t, testenv.Options{CRDs: []string{crdDir}})
	s.api = newAdminClient(t, s.env)

	var err error

	s.providerRelease, err = s.env.InstallRelease(chart, providerOnly...)
	s.Expect(err).NotTo(HaveOccurred())

	s.clientRelease, err = s.env.InstallRelease(chart)
	s.Expect(err).NotTo(HaveOccurred())

	s.create(&corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.clientRelease.Namespace, Name: driverset.Name},
		Data:       map[string]string{"drivers.yaml": driverSettings},
	})

	for i := range s.providerAddresses {
		s.providerAddresses[i] = testenv.FreeAddress(t)
	}

	return s
}

// forSubtest returns a copy of the site whose failures go to the subtest.
func (s *site) forSubtest(t *testing.T) *site {
	inner := *s
	inner.t = t
	inner.WithT = NewWithT(t)
	inner.DurationBundle = s.DurationBundle

	return &inner
}

func (s *site) build(packages string) {
	command := exec.CommandContext(s.t.Context(), "go", "build", "-ldflags=-s -w", "-o", s.binDir, packages)

	output, err := command.CombinedOutput()
	s.Expect(err).NotTo(HaveOccurred(), string(output))
}

// startPrograms runs the provider's replicas and the client operator until the test ends.
func (s *site) startPrograms() {
	keyring := filepath.Join(s.binDir, "keyring")

	s.mustSucceed(s.cephAdmin().RunWithInput("", "ceph", "auth", "get-or-create", "client.provider",
		"mon", "allow *", "mgr", "allow *", "osd", "allow *", "mds", "allow *", "-o", keyring))

	s.t.Setenv("CEPH_CONF", s.ceph.ConfigFile())
	s.t.Setenv("CEPH_ARGS", "--id provider --keyring "+keyring)

	for _, address := range s.providerAddresses {
		s.start(s.providerRelease, "storage-provider",
			"--leader-elect",
			"--namespace", s.providerRelease.Namespace,
			"--grpc-bind-address", address,
			"--block-pools", localceph.BlockPool,
			"--file-system", localceph.FileSystem,
			"--data-pools", localceph.DataPool,
		)
	}

	s.start(s.clientRelease, "storage-client-operator", "--operator-namespace", s.clientRelease.Namespace)
}

func (s *site) start(release *testenv.Release, program string, args ...string) {
	args = append(args, "--metrics-bind-address=0", "--health-probe-bind-address=0")

	testenv.Run(s.t, release.Account, filepath.Join(s.binDir, program), args...)
}

// runCommand runs a subcommand of one of the programs as the cluster's administrator, and returns its output.
func (s *site) runCommand(program string, args ...string) (string, error) {
	args = append(args, "--kubeconfig", testenv.Kubeconfig(s.t, s.env.Config))

	output, err := exec.CommandContext(s.t.Context(), filepath.Join(s.binDir, program), args...).CombinedOutput()

	return string(output), err
}

func (s *site) runProviderCommand(args ...string) (string, error) {
	args = append(args, "--namespace", s.providerRelease.Namespace)

	return s.runCommand("storage-provider", args...)
}

func (s *site) cephAdmin() localceph.Client {
	return s.ceph.Admin(s.t)
}

// mustSucceed takes the results of a command whose output does not matter.
func (s *site) mustSucceed(_ string, err error) {
	s.t.Helper()

	s.Expect(err).NotTo(HaveOccurred())
}

func (s *site) create(object client.Object) {
	s.t.Helper()

	s.Expect(s.api.Create(s.t.Context(), object)).To(Succeed())
}

// readAtClient reads an object that is cluster-scoped, or is in the client operator's namespace.
func (s *site) readAtClient(name string, into client.Object) {
	s.t.Helper()

	key := client.ObjectKey{Namespace: s.clientRelease.Namespace, Name: name}
	s.Expect(s.api.Get(s.t.Context(), key, into)).To(Succeed())
}

// consumerNamed returns a StorageConsumer with nothing but its namespace and name.
func (s *site) consumerNamed(name string) *storage.StorageConsumer {
	return &storage.StorageConsumer{ObjectMeta: metav1.ObjectMeta{Namespace: s.providerRelease.Namespace, Name: name}}
}

func clientNamed(name string) *ocs.StorageClient {
	return &ocs.StorageClient{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

// condition reads a resource again, in place, and returns one of its conditions.
func (s *site) condition(target component.Resource, conditionType string) (string, error) {
	if err := s.api.Get(s.t.Context(), client.ObjectKeyFromObject(target), target); err != nil {
		return "", err
	}

	return testkit.Condition(target, conditionType), nil
}

// awaitCondition reads a resource, in place, until one of its conditions matches.
func (s *site) awaitCondition(target component.Resource, conditionType string, want OmegaMatcher) {
	s.t.Helper()

	s.Eventually(func() (string, error) { return s.condition(target, conditionType) }).Should(want)
}

func (s *site) awaitReady(target component.Resource) {
	s.t.Helper()

	s.awaitCondition(target, component.ConditionReady, HavePrefix("True"))
}

func (s *site) awaitDeleted(object client.Object) {
	s.t.Helper()

	s.Eventually(s.api.Get).WithArguments(s.t.Context(), client.ObjectKeyFromObject(object), object).Should(notFound())
}

// onboard issues a ticket, creates a client of one of the provider's replicas, and waits for its default claims.
func (s *site) onboard(name string, replica int) {
	s.t.Helper()

	// The command fails until the provider has created its keys.
	var ticketText string
	s.Eventually(func() error {
		var err error
		ticketText, err = s.runProviderCommand("ticket", name, "--quota", "1Gi")

		return err
	}).Should(Succeed())

	storageClient := clientNamed(name)
	storageClient.Spec.StorageProviderEndpoint = s.providerAddresses[replica]
	storageClient.Spec.OnboardingTicket = ticketText
	s.create(storageClient)

	s.awaitReady(storageClient)
	s.Expect(storageClient.Status.Phase).To(Equal(ocs.ClientConnected))
	s.awaitDefaultClaims(name)
}

func (s *site) awaitDefaultClaims(clientName string) {
	s.t.Helper()

	for _, name := range []string{clientName + "-ceph-rbd", clientName + "-cephfs"} {
		s.awaitReady(&ocs.StorageClaim{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
}

// deleteClient deletes a client, and waits until the provider has ended its access.
func (s *site) deleteClient(name string) {
	s.Expect(s.api.Delete(s.t.Context(), clientNamed(name))).To(Succeed())
	s.awaitDeleted(clientNamed(name))

	s.awaitCondition(s.consumerNamed(name), consumer.ConditionHeard, ContainSubstring("Offboarded"))
	s.awaitReady(s.consumerNamed(name))
}

// purge erases a share whose client has been deleted, and returns what the command said about its contents.
func (s *site) purge(shareName string) string {
	s.t.Helper()

	// The figures are unknown for a moment after the keys have been revoked.
	var preview string
	s.Eventually(func(g Gomega) {
		var err error
		preview, err = s.runProviderCommand("purge", shareName)

		g.Expect(err).To(HaveOccurred())
		g.Expect(preview).To(ContainSubstring(" in all"))
	}).Should(Succeed())

	s.Expect(s.runProviderCommand("purge", shareName, "--yes")).To(ContainSubstring("Erasing"))

	purged := metav1.ObjectMeta{Namespace: s.providerRelease.Namespace, Name: shareName}
	s.awaitDeleted(&storage.StorageShare{ObjectMeta: purged})

	return preview
}
