package upgrade_test

import (
	"context"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

// seedStorage onboards a client and writes to its block and file storage. It writes with Ceph's own programs,
// because the release could not provision a block volume.
func seedStorage(ctx context.Context) upgradeFixture {
	const content = "written under the release"

	tenant := kind.JoinStorage(ctx, api)
	block := tenant.Access(ctx, tenant.BlockClass, "provisioner")
	files := tenant.Access(ctx, tenant.FileClass, "provisioner")
	node := tenant.Access(ctx, tenant.FileClass, "node-stage")

	Expect(block.TryWithInput(ctx, content, "rbd", "import", "--no-progress", "-", block.Image("disk"))).
		Error().NotTo(HaveOccurred())
	Expect(files.Subvolume(ctx, "create", "volume")).Error().NotTo(HaveOccurred())
	Expect(files.Subvolume(ctx, "metadata set", "volume", "note", content)).Error().NotTo(HaveOccurred())

	// ceph-csi sends this whenever it mounts a file volume.
	recordMount := func(ctx context.Context) (string, error) {
		return node.Subvolume(ctx, "metadata set", "volume", "mounted-by", "node")
	}
	Expect(recordMount(ctx)).Error().To(MatchError(ContainSubstring("EACCES")))

	secrets := storageSecrets(ctx)

	// The upgrade replaces this class, and must keep its annotation. The value is false, because the other
	// operators need kind's default class.
	kind.Run(ctx, "kubectl", "annotate", "storageclass", tenant.BlockClass,
		"storageclass.kubernetes.io/is-default-class=false")

	verify := func(ctx context.Context) {
		tenant.AwaitReady(ctx)

		By("using the keys that the release gave out")
		Expect(block.Try(ctx, "rbd", "export", "--no-progress", block.Image("disk"), "-")).To(Equal(content))
		Eventually(ctx, recordMount).Should(BeEmpty())
		Eventually(ctx, func() (string, error) { return files.Subvolume(ctx, "metadata ls", "volume") }).
			Should(ContainSubstring(content))

		By("trying to blocklist a network, which the release let any block key do")

		Eventually(ctx, func() error {
			_, err := block.Try(ctx, "ceph", "osd", "blocklist", "range", "add", "203.0.113.0/24")
			return err
		}).Should(MatchError(ContainSubstring("access denied")))

		By("waiting for the quota to cover the classes that exist")
		Eventually(ctx, func() (string, error) {
			return kind.Try(ctx, "kubectl", "get", "validatingwebhookconfigurations", "-o=jsonpath={..matchConditions}")
		}).Should(And(ContainSubstring(tenant.BlockClass), ContainSubstring(tenant.FileClass)))

		By("comparing the provider's keys, the client's identity and Ceph's keys")
		Expect(storageSecrets(ctx)).To(Equal(secrets))

		By("provisioning from the classes of the same names")
		blockClassField := func(path string) (string, error) {
			return kind.Try(ctx, "kubectl", "get", "storageclass", tenant.BlockClass, "-o=jsonpath="+path)
		}

		Eventually(ctx, blockClassField).WithArguments("{.parameters.mapOptions}").Should(Equal("ms_mode=prefer-crc"))
		Eventually(ctx, blockClassField).WithArguments("{.metadata.annotations}").
			Should(ContainSubstring("is-default-class"))

		tenant.Provision(ctx)
	}

	return upgradeFixture{operator: kind.Storage, namespaces: []string{"ceph"}, verify: verify}
}

// storageSecrets returns the content of the provider's and the client's Secrets, by name.
func storageSecrets(ctx context.Context) map[string]map[string][]byte {
	GinkgoHelper()

	var secrets corev1.SecretList
	Expect(api.List(ctx, &secrets, client.InNamespace(kind.Storage))).To(Succeed())

	kept := regexp.MustCompile(`^(storage-provider-keys$|storageclient-|share-|ceph-client-)`)
	contents := map[string]map[string][]byte{}
	for _, secret := range secrets.Items {
		if kept.MatchString(secret.Name) {
			contents[secret.Name] = secret.Data
		}
	}

	// The provider's keys, one identity, two shares, and two keys for each claim.
	Expect(contents).To(HaveLen(8))

	return contents
}
