package provider_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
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

// site is both real programs, each under its own account of the chart, and a real Ceph. The provider runs twice.
type site struct {
	*WithT
	t                *testing.T
	env              *testenv.Env
	api              client.Client
	ceph             localceph.Real
	programs         string
	provider, tenant *testenv.Release
	addresses        [2]string
}

// externalDrivers are the settings of a site that plays the drivers with Ceph's own clients.
const externalDrivers = "external: true"

// newSite has an API server of its own, since a cluster has one client operator. No program runs yet.
func newSite(t *testing.T, driverSettings string) *site {
	s := &site{WithT: NewWithT(t), t: t, ceph: localceph.Start(t), programs: t.TempDir()}
	s.SetDefaultEventuallyTimeout(3 * time.Minute)
	s.SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	s.build("../../../cmd/...")

	s.env = testenv.StartFor(t, testenv.Options{CRDs: []string{"../../../api/crds"}})
	s.api = adminOf(t, s.env)

	var err error
	s.provider, err = s.env.InstallRelease(chart, providerOnly...)
	s.Expect(err).NotTo(HaveOccurred())
	s.tenant, err = s.env.InstallRelease(chart)
	s.Expect(err).NotTo(HaveOccurred())

	s.Expect(s.api.Create(t.Context(), &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.tenant.Namespace, Name: driverset.Name},
		Data:       map[string]string{"drivers.yaml": driverSettings},
	})).To(Succeed())

	for i := range s.addresses {
		s.addresses[i] = testenv.FreeAddress(t)
	}

	return s
}

func (s *site) build(packages string) {
	command := exec.CommandContext(s.t.Context(), "go", "build", "-ldflags=-s -w", "-o", s.programs, packages)
	output, err := command.CombinedOutput()
	s.Expect(err).NotTo(HaveOccurred(), string(output))
}

func (s *site) startPrograms() {
	t := s.t
	keyring := filepath.Join(s.programs, "keyring")
	s.Expect(s.ceph.Admin(t).Feed("", "ceph", "auth", "get-or-create", "client.provider", "mon", "allow *", "mgr", "allow *", "osd", "allow *", "mds", "allow *", "-o", keyring)).Error().NotTo(HaveOccurred())
	t.Setenv("CEPH_CONF", strings.TrimPrefix(s.ceph.Env[0], "CEPH_CONF="))
	t.Setenv("CEPH_ARGS", "--id provider --keyring "+keyring)

	for _, address := range s.addresses {
		s.start(s.provider, "storage-provider", "--leader-elect", "--namespace", s.provider.Namespace,
			"--grpc-bind-address", address,
			"--block-pools", localceph.BlockPool, "--file-system", localceph.FileSystem, "--data-pools", localceph.DataPool)
	}

	s.start(s.tenant, "storage-client-operator", "--operator-namespace", s.tenant.Namespace)
}

func (s *site) start(release *testenv.Release, program string, args ...string) {
	testenv.Run(s.t, release.Account, filepath.Join(s.programs, program), append(args, "--metrics-bind-address=0", "--health-probe-bind-address=0")...)
}

// command runs one as an administrator.
func (s *site) command(program string, args ...string) (string, error) {
	output, err := exec.CommandContext(s.t.Context(), filepath.Join(s.programs, program), append(args, "--kubeconfig", testenv.Kubeconfig(s.t, s.env.Config))...).CombinedOutput()
	return string(output), err
}

func (s *site) atProvider(args ...string) (string, error) {
	return s.command("storage-provider", append(args, "--namespace", s.provider.Namespace)...)
}

func (s *site) condition(name string, into component.Resource, condition string) func() (string, error) {
	return func() (string, error) {
		err := s.api.Get(s.t.Context(), client.ObjectKey{Namespace: into.GetNamespace(), Name: name}, into)
		return testkit.Condition(into, condition), err
	}
}

// join takes a tenant from its ticket to two ready claims.
func (s *site) join(name string, replica int) {
	s.t.Helper()
	var text string
	s.Eventually(func() (err error) {
		text, err = s.atProvider("ticket", name, "--quota", "1Gi")
		return err
	}).Should(Succeed())

	c := &ocs.StorageClient{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       ocs.StorageClientSpec{StorageProviderEndpoint: s.addresses[replica], OnboardingTicket: text},
	}

	s.Expect(s.api.Create(s.t.Context(), c)).To(Succeed())
	s.Eventually(s.condition(name, c, component.ConditionReady)).Should(HavePrefix("True"))
	s.Expect(c.Status.Phase).To(Equal(ocs.ClientConnected))
	s.awaitClaims(name)
}

func (s *site) awaitClaims(name string) {
	s.t.Helper()

	for _, claim := range []string{name + "-ceph-rbd", name + "-cephfs"} {
		s.Eventually(s.condition(claim, &ocs.StorageClaim{}, component.ConditionReady)).Should(HavePrefix("True"))
	}
}

func (s *site) leave(name string) {
	c := &ocs.StorageClient{ObjectMeta: metav1.ObjectMeta{Name: name}}
	s.Expect(s.api.Delete(s.t.Context(), c)).To(Succeed())
	s.Eventually(func() error { return s.api.Get(s.t.Context(), client.ObjectKeyFromObject(c), c) }).Should(MatchError(ContainSubstring("not found")))
	s.Eventually(s.condition(name, &storage.StorageConsumer{ObjectMeta: metav1.ObjectMeta{Namespace: s.provider.Namespace}}, consumer.ConditionHeard)).Should(ContainSubstring("Offboarded"))
	s.Eventually(s.condition(name, &storage.StorageConsumer{ObjectMeta: metav1.ObjectMeta{Namespace: s.provider.Namespace}}, component.ConditionReady)).Should(HavePrefix("True"))
}

// purge erases a share whose client has left, and returns what the command said about its contents.
func (s *site) purge(name string) string {
	s.t.Helper()

	// The figures are unknown for a moment after the keys have been revoked.
	var preview string
	s.Eventually(func(g Gomega) {
		var err error
		preview, err = s.atProvider("purge", name)
		g.Expect(err).To(HaveOccurred())
		g.Expect(preview).To(ContainSubstring(" in all"))
	}).Should(Succeed())

	s.Expect(s.atProvider("purge", name, "--yes")).To(ContainSubstring("Erasing"))
	s.Eventually(s.api.Get).
		WithArguments(s.t.Context(), client.ObjectKey{Namespace: s.provider.Namespace, Name: name}, &storage.StorageShare{}).
		Should(MatchError(ContainSubstring("not found")))

	return preview
}

// access is what a driver would find, starting from a StorageClass.
type access struct {
	provisioner, node       localceph.Client
	pool, fileSystem, place string
}

func (s *site) accessOf(name string) access {
	ctx := s.t.Context()
	class := &storagev1.StorageClass{}
	config := &corev1.ConfigMap{}
	s.Expect(s.api.Get(ctx, client.ObjectKey{Name: name}, class)).To(Succeed())

	s.Expect(s.api.Get(ctx, client.ObjectKey{
		Namespace: s.tenant.Namespace,
		Name:      "ceph-csi-configs",
	}, config)).To(Succeed())

	var entries []struct {
		ClusterID   string
		Monitors    []string
		RBD, CephFS struct{ RadosNamespace, SubvolumeGroup string }
	}

	s.Expect(json.Unmarshal([]byte(config.Data["config.json"]), &entries)).To(Succeed())

	for _, entry := range entries {
		as := func(purpose string) localceph.Client {
			secret := &corev1.Secret{}
			key := "csi.storage.k8s.io/" + purpose + "-secret-name"
			s.Expect(s.api.Get(ctx, client.ObjectKey{
				Namespace: class.Parameters[key+"space"],
				Name:      class.Parameters[key],
			}, secret)).To(Succeed())

			return localceph.As(s.t, entry.Monitors, string(secret.Data["userID"]), string(secret.Data["userKey"]))
		}

		if entry.ClusterID == class.Parameters["clusterID"] {
			return access{as("provisioner"), as("node-stage"), class.Parameters["pool"], class.Parameters["fsName"], entry.RBD.RadosNamespace + entry.CephFS.SubvolumeGroup}
		}
	}

	s.t.Fatalf("the config has no entry for %s", name)

	return access{}
}
