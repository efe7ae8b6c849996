package provider_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/optionalcrds"
)

const greeting = "a tenant's own data"

var denied = MatchError(MatchRegexp(`(?i)not permitted|permission denied|access denied|EACCES|handle_auth_bad_method|PermissionError|does your client key have mgr caps`))

func (a access) image() string { return a.pool + "/" + a.place + "/disk" }

// cutOff offboards a consumer as its provider's administrator would. Once that is said to be done, it must be.
func (s *site) cutOff(name string, open []*localceph.Open) {
	for _, connection := range open {
		s.Expect(connection.Use()).To(Equal(localceph.Served))
	}

	offboarded := &storage.StorageConsumer{ObjectMeta: metav1.ObjectMeta{Namespace: s.provider.Namespace, Name: name}}
	patch := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"state": "Offboarded"}}`))
	s.Expect(s.api.Patch(s.t.Context(), offboarded, patch)).To(Succeed())
	began := time.Now()

	s.Eventually(func(g Gomega) {
		g.Expect(s.condition(name, offboarded, component.ConditionReady)()).To(HavePrefix("True"))
		g.Expect(offboarded.Status.ObservedGeneration).To(HaveValue(Equal(offboarded.Generation)))
	}).WithPolling(100 * time.Millisecond).Should(Succeed())

	s.t.Logf("access had ended after %s", time.Since(began).Round(100*time.Millisecond))
	s.Expect(time.Since(began)).To(BeNumerically("<", time.Minute),
		"a cut-off must not wait for the provider's next look")

	for _, connection := range open {
		s.Expect(connection.Use()).To(HavePrefix("refused:"))
	}
}

func TestWithRealCeph(t *testing.T) {
	s := newSite(t, externalDrivers)
	s.startPrograms()
	s.join("one", 0)
	s.join("two", 1)
	block := s.accessOf("one-ceph-rbd")
	files := s.accessOf("one-cephfs")
	otherBlock := s.accessOf("two-ceph-rbd")
	otherFiles := s.accessOf("two-cephfs")
	subvolume := fmt.Sprintf("%s volume --group_name %s", files.fileSystem, files.place)
	const read = "print(fs.read(fs.open(b'/file', 'r'), 0, 99).decode())"

	// This comes first, since the provider takes up to a minute to notice it.
	s.Expect(otherBlock.provisioner.Run("rbd create --size 100G %s", otherBlock.image())).Error().NotTo(HaveOccurred())

	t.Log("a tenant writes and reads an image and a file")
	s.Expect(block.provisioner.Feed(greeting, "rbd", "import", "--no-progress", "-", block.image())).Error().NotTo(HaveOccurred())
	s.Expect(block.node.Run("rbd export --no-progress %s -", block.image())).To(Equal(greeting))
	s.Expect(block.provisioner.Run("rbd snap create %s@kept", block.image())).Error().NotTo(HaveOccurred())
	s.Expect(files.provisioner.Run("ceph fs subvolume create %s", subvolume)).Error().NotTo(HaveOccurred())
	dir, err := files.node.Run("ceph fs subvolume getpath %s", subvolume)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(files.node.Files(dir, fmt.Sprintf(
		"f = fs.open(b'/file', 'w', 0o644)\nfs.write(f, b%q, 0)\nfs.fsync(f, 0)\nfs.close(f)",
		greeting))).Error().NotTo(HaveOccurred())
	s.Expect(files.node.Files(dir, read)).To(Equal(greeting))
	s.Expect(files.provisioner.Run(
		"ceph fs subvolume snapshot create %s volume kept --group_name %s",
		files.fileSystem, files.place)).Error().NotTo(HaveOccurred())

	t.Log("another tenant can neither read, delete nor resize them")

	for _, command := range []string{"rbd export --no-progress %s -", "rbd rm --no-progress %s", "rbd resize --no-progress --size 9M %s", "ceph rbd task add remove %s"} {
		s.Expect(otherBlock.provisioner.Run(command, block.image())).Error().To(denied, command)
	}

	objects, err := s.ceph.Admin(t).Run("rados -p %s -N %s ls", files.pool, files.place)
	s.Expect(objects, err).NotTo(BeEmpty(), "the file's content is in the tenant's own namespace")

	object, _, _ := strings.Cut(objects, "\n")
	for _, command := range []string{
		"ceph fs subvolume rm " + subvolume, fmt.Sprintf(
			"ceph fs subvolume resize %s volume 1 --group_name %s", files.fileSystem, files.place),
		fmt.Sprintf("ceph fs subvolumegroup resize %s %s inf", files.fileSystem, otherFiles.place), fmt.Sprintf("rados -p %s -N %s get %s -", files.pool, files.place, object),
	} {
		s.Expect(otherFiles.provisioner.Run("%s", command)).Error().To(denied, command)
	}

	s.Expect(otherFiles.provisioner.Files(dir, read)).Error().To(denied)

	t.Log("the tenant sees its usage, and a kind that is installed late is noticed")
	s.Expect(optionalcrds.Install(s.env, platform.SnapshotClass)).To(Succeed())
	s.Eventually(func() error {
		return s.api.Get(t.Context(), client.ObjectKey{Name: "one-ceph-rbd"}, platform.SnapshotClass.New())
	}).Should(Succeed())
	s.Eventually(func() (string, error) { return s.command("storage-client-operator", "status", "one") }).
		Should(And(MatchRegexp(`used: \d+Mi`), ContainSubstring("quota: 1Gi"), ContainSubstring("MonitorsReachable=True"), ContainSubstring("Trusted=True")))

	t.Log("the volume that was made without a PVC is reported, though it is empty")
	evader := &storage.StorageConsumer{ObjectMeta: metav1.ObjectMeta{Namespace: s.provider.Namespace}}
	s.Eventually(s.condition("two", evader, consumer.ConditionWithinQuota)).Should(HavePrefix("False OverProvisioned"))
	s.Expect(evader.Status.Provisioned.String()).To(Equal("100Gi"))

	refusal, err := s.atProvider("purge", block.place, "--yes")
	s.Expect(err).To(HaveOccurred())
	s.Expect(refusal).To(ContainSubstring("still has the claim one-ceph-rbd"))

	t.Log("no tenant can blocklist a host or a network")

	for _, entry := range []string{"add 203.0.113.7:0/0", "range add 203.0.113.0/24"} {
		s.Expect(otherBlock.node.Run("ceph osd blocklist %s", entry)).Error().To(denied, entry)
	}

	t.Log("offboarding ends open connections, cuts off new ones, and keeps the data")
	s.Expect(block.provisioner.Run("rbd create --size 8M %s/%s/mapped", block.pool, block.place)).Error().NotTo(HaveOccurred())

	open := []*localceph.Open{
		block.node.HoldImage(t, block.pool, block.place, "mapped"),
		block.node.HoldObject(t, block.pool, block.place),
		files.node.HoldMount(t, dir),
	}

	neighbour := otherBlock.node.HoldObject(t, otherBlock.pool, otherBlock.place)

	s.cutOff("one", open)
	s.Expect(neighbour.Use()).To(Equal(localceph.Served), "another tenant on the same host")
	s.leave("one")
	s.Expect(block.node.Run("rbd info %s", block.image())).Error().To(denied)
	s.Expect(files.node.Files(dir, read)).Error().To(denied)
	s.Expect(s.ceph.Admin(t).Run("rbd export --no-progress %s -", block.image())).To(Equal(greeting))
	s.Expect(s.ceph.Admin(t).Files(dir, read)).To(Equal(greeting))

	t.Log("a new ticket gives the data back, and the old keys stay dead")
	s.join("one", 1)
	s.Expect(s.accessOf("one-ceph-rbd").node.Run("rbd export --no-progress %s -", block.image())).To(Equal(greeting))
	s.Expect(s.accessOf("one-cephfs").node.Files(dir, read)).To(Equal(greeting))
	s.Expect(block.node.Run("rbd info %s", block.image())).Error().To(denied)
	s.leave("one")

	t.Log("only a confirmed purge erases it")

	for name, volumes := range map[string]int{block.place: 2, files.place: 1} {
		s.Expect(s.purge(name)).To(ContainSubstring("this would erase %d volumes", volumes))
	}

	s.Expect(s.ceph.Admin(t).Run("rbd namespace ls %s", block.pool)).To(And(ContainSubstring(otherBlock.place), Not(ContainSubstring(block.place))))
	s.Expect(s.ceph.Admin(t).Run("ceph fs subvolumegroup ls %s", files.fileSystem)).To(And(ContainSubstring(otherFiles.place), Not(ContainSubstring(files.place))))
}
