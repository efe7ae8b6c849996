package provider_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/optionalcrds"
)

const (
	content = "a tenant's own data"

	// These are Python statements for RunInMount.
	writeContent = `f = fs.open(b'/file', 'w', 0o644)
fs.write(f, b"` + content + `", 0)
fs.fsync(f, 0)
fs.close(f)`
	readContent = "print(fs.read(fs.open(b'/file', 'r'), 0, 99).decode())"

	exportImage = "rbd export --no-progress %s -"
)

// denied matches each way in which Ceph's clients report that a key lacks a right, or is not valid.
var denied = MatchError(MatchRegexp(`(?i)not permitted|permission denied|access denied|EACCES|` +
	`handle_auth_bad_method|PermissionError|does your client key have mgr caps`))

// twoTenants is a site with the clients "one" and "two".
type twoTenants struct {
	*site
	// These are the shares of "one", with the keys that it was first given.
	block shareAccess
	files shareAccess
	// These are the shares of "two".
	otherBlock shareAccess
	otherFiles shareAccess

	// directory is the path of the subvolume that "one" writes to.
	directory string
}

// The parts of this test build on each other.
func TestWithRealCeph(t *testing.T) {
	s := newSite(t, externalDrivers)
	s.startPrograms()
	s.onboard("one", 0)
	s.onboard("two", 1)

	tenants := &twoTenants{
		site:       s,
		block:      s.accessThrough("one-ceph-rbd"),
		files:      s.accessThrough("one-cephfs"),
		otherBlock: s.accessThrough("two-ceph-rbd"),
		otherFiles: s.accessThrough("two-cephfs"),
	}

	// This image is checked further down. It is created first, because the provider takes up to a minute to notice it.
	s.mustSucceed(tenants.otherBlock.provisioner.Run("rbd create --size 100G %s", tenants.otherBlock.image("disk")))

	t.Log("a tenant writes and reads an image and a file")
	tenants.writeImage()
	tenants.writeFile()

	t.Log("another tenant can neither read, delete nor resize them")
	tenants.expectImageIsolated()
	tenants.expectFileIsolated()

	t.Log("a kind that is installed late is noticed, and the tenant sees its usage")
	tenants.expectLateKindNoticed()
	tenants.expectUsageShown()

	t.Log("the image that was made without a PVC is reported, although it is empty")
	tenants.expectOverProvisioned()

	t.Log("a share that is in use cannot be purged")
	tenants.expectPurgeRefused()

	t.Log("no tenant can blocklist a host or a network")
	tenants.expectBlocklistDenied()

	t.Log("offboarding ends open connections, refuses new ones, and keeps the data")
	tenants.expectOffboardingEndsConnections()
	s.deleteClient("one")
	tenants.expectDataKeptWithoutAccess()

	t.Log("a new ticket gives the data back, and the old keys stay invalid")
	s.onboard("one", 1)
	tenants.expectDataReturned()
	s.deleteClient("one")

	t.Log("only a confirmed purge erases the data")
	tenants.expectPurgeErases()
}

func (s *twoTenants) writeImage() {
	image := s.block.image("disk")

	s.mustSucceed(s.block.provisioner.RunWithInput(content, "rbd", "import", "--no-progress", "-", image))
	s.Expect(s.block.node.Run(exportImage, image)).To(Equal(content))
	s.mustSucceed(s.block.provisioner.Run("rbd snap create %s@kept", image))
}

func (s *twoTenants) writeFile() {
	s.mustSucceed(s.files.provisioner.Run("ceph fs subvolume create %s", s.files.subvolume("volume")))

	directory, err := s.files.node.Run("ceph fs subvolume getpath %s", s.files.subvolume("volume"))
	s.Expect(err).NotTo(HaveOccurred())
	s.directory = directory

	s.mustSucceed(s.files.node.RunInMount(directory, writeContent))
	s.Expect(s.files.node.RunInMount(directory, readContent)).To(Equal(content))
	s.mustSucceed(s.files.provisioner.Run("ceph fs subvolume snapshot create %s", s.files.subvolume("volume kept")))
}

func (s *twoTenants) expectImageIsolated() {
	commands := []string{
		exportImage,
		"rbd rm --no-progress %s",
		"rbd resize --no-progress --size 9M %s",
		"ceph rbd task add remove %s",
	}

	for _, command := range commands {
		s.Expect(s.otherBlock.provisioner.Run(command, s.block.image("disk"))).Error().To(denied, command)
	}
}

func (s *twoTenants) expectFileIsolated() {
	objects, err := s.cephAdmin().Run("rados -p %s -N %s ls", s.files.pool, s.files.name)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(objects).NotTo(BeEmpty(), "the file's content is in the tenant's own namespace")

	firstObject, _, _ := strings.Cut(objects, "\n")

	commands := []string{
		"ceph fs subvolume rm " + s.files.subvolume("volume"),
		"ceph fs subvolume resize " + s.files.subvolume("volume 1"),
		fmt.Sprintf("rados -p %s -N %s get %s -", s.files.pool, s.files.name, firstObject),
		// Nor may a tenant lift the quota of its own group.
		fmt.Sprintf("ceph fs subvolumegroup resize %s %s inf", s.files.fileSystem, s.otherFiles.name),
	}

	for _, command := range commands {
		s.Expect(s.otherFiles.provisioner.Run("%s", command)).Error().To(denied, command)
	}

	s.Expect(s.otherFiles.provisioner.RunInMount(s.directory, readContent)).Error().To(denied)
}

func (s *twoTenants) expectLateKindNoticed() {
	s.Expect(optionalcrds.Install(s.env, platform.SnapshotClass)).To(Succeed())

	s.Eventually(func() error {
		return s.api.Get(s.t.Context(), client.ObjectKey{Name: "one-ceph-rbd"}, platform.SnapshotClass.New())
	}).Should(Succeed())
}

func (s *twoTenants) expectUsageShown() {
	statusOutput := func() (string, error) { return s.runCommand("storage-client-operator", "status", "one") }

	s.Eventually(statusOutput).Should(And(
		MatchRegexp(`used: \d+Mi`),
		ContainSubstring("quota: 1Gi"),
		ContainSubstring("MonitorsReachable=True"),
		ContainSubstring("Trusted=True"),
	))
}

func (s *twoTenants) expectOverProvisioned() {
	two := s.consumerNamed("two")

	s.awaitCondition(two, consumer.ConditionWithinQuota, HavePrefix("False OverProvisioned"))
	s.Expect(two.Status.Provisioned.String()).To(Equal("100Gi"))
}

func (s *twoTenants) expectPurgeRefused() {
	output, err := s.runProviderCommand("purge", s.block.name, "--yes")

	s.Expect(err).To(HaveOccurred())
	s.Expect(output).To(ContainSubstring("still has the claim one-ceph-rbd"))
}

func (s *twoTenants) expectBlocklistDenied() {
	for _, entry := range []string{"add 203.0.113.7:0/0", "range add 203.0.113.0/24"} {
		s.Expect(s.otherBlock.node.Run("ceph osd blocklist %s", entry)).Error().To(denied, entry)
	}
}

func (s *twoTenants) expectOffboardingEndsConnections() {
	s.mustSucceed(s.block.provisioner.Run("rbd create --size 8M %s", s.block.image("mapped")))

	connections := []*localceph.Connection{
		s.block.node.OpenImage(s.t, s.block.pool, s.block.name, "mapped"),
		s.block.node.OpenObject(s.t, s.block.pool, s.block.name),
		s.files.node.OpenMount(s.t, s.directory),
	}
	neighbour := s.otherBlock.node.OpenObject(s.t, s.otherBlock.pool, s.otherBlock.name)

	for _, connection := range connections {
		s.Expect(connection.Use()).To(Equal(localceph.Served))
	}

	s.offboardAtProvider("one")

	// The consumer has reported that access has ended, so this must hold at once.
	for _, connection := range connections {
		s.Expect(connection.Use()).To(HavePrefix("refused:"))
	}

	s.Expect(neighbour.Use()).To(Equal(localceph.Served), "another tenant on the same host")
}

// offboardAtProvider offboards a consumer as the provider's administrator would, and waits until it is ready again.
func (s *site) offboardAtProvider(name string) {
	const polling = 100 * time.Millisecond

	offboarded := s.consumerNamed(name)
	s.Expect(s.api.Patch(s.t.Context(), offboarded, mergePatch(`{"spec": {"state": "Offboarded"}}`))).To(Succeed())

	began := time.Now()

	s.Eventually(func(g Gomega) {
		g.Expect(s.condition(offboarded, component.ConditionReady)).To(HavePrefix("True"))
		g.Expect(offboarded.Status.ObservedGeneration).To(HaveValue(Equal(offboarded.Generation)))
	}).WithPolling(polling).Should(Succeed())

	elapsed := time.Since(began)
	s.t.Logf("access had ended after %s", elapsed.Round(polling))
	s.Expect(elapsed).To(BeNumerically("<", time.Minute), "offboarding must not wait for the provider's next poll")
}

func (s *twoTenants) expectDataKeptWithoutAccess() {
	image := s.block.image("disk")

	s.Expect(s.block.node.Run("rbd info %s", image)).Error().To(denied)
	s.Expect(s.files.node.RunInMount(s.directory, readContent)).Error().To(denied)

	s.Expect(s.cephAdmin().Run(exportImage, image)).To(Equal(content))
	s.Expect(s.cephAdmin().RunInMount(s.directory, readContent)).To(Equal(content))
}

func (s *twoTenants) expectDataReturned() {
	image := s.block.image("disk")

	s.Expect(s.accessThrough("one-ceph-rbd").node.Run(exportImage, image)).To(Equal(content))
	s.Expect(s.accessThrough("one-cephfs").node.RunInMount(s.directory, readContent)).To(Equal(content))

	s.Expect(s.block.node.Run("rbd info %s", image)).Error().To(denied)
}

func (s *twoTenants) expectPurgeErases() {
	s.Expect(s.purge(s.block.name)).To(ContainSubstring("this would erase 2 volumes"))
	s.Expect(s.purge(s.files.name)).To(ContainSubstring("this would erase 1 volumes"))

	s.Expect(s.cephAdmin().Run("rbd namespace ls %s", s.block.pool)).
		To(And(ContainSubstring(s.otherBlock.name), Not(ContainSubstring(s.block.name))))
	s.Expect(s.cephAdmin().Run("ceph fs subvolumegroup ls %s", s.files.fileSystem)).
		To(And(ContainSubstring(s.otherFiles.name), Not(ContainSubstring(s.files.name))))
}
