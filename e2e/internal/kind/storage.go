package kind

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Storage is the release that runs both the client operator and the provider.
const Storage = Operator("storage-client-operator")

const storageNamespace = string(Storage)

const storageClientManifest = `
apiVersion: ocs.openshift.io/v1alpha1
kind: StorageClient
metadata: {name: %s}
spec:
  storageProviderEndpoint: "storage-provider:50051"
  onboardingTicket: %q
`

const pvcManifest = `
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {namespace: %[1]s, name: %[2]s}
spec:
  storageClassName: %[2]s
  accessModes: [%[3]s]
  resources: {requests: {storage: 64Mi}}
`

// Tenant is a StorageClient with its two default claims.
type Tenant struct {
	*Resource

	// BlockClass and FileClass name the two StorageClasses, and also their StorageClaims.
	BlockClass, FileClass string
}

// JoinStorage onboards a new StorageClient with a ticket, and waits for its two claims. The client is deleted when
// the spec ends.
func JoinStorage(ctx context.Context, api client.Client) Tenant {
	GinkgoHelper()

	name := "e2e-" + strings.ToLower(rand.Text()[:6])
	ticket := Run(ctx, "storage-provider", "-n", storageNamespace, "ticket", name, "--quota", "1Gi")

	tenant := Tenant{
		Resource:   Create(ctx, api, fmt.Sprintf(storageClientManifest, name, ticket+"\n")),
		BlockClass: name + "-ceph-rbd",
		FileClass:  name + "-cephfs",
	}

	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			const kinds = "storageclients,storageclaims,driversets,storageconsumers,storageshares"
			Storage.Dump(ctx, storageNamespace, kinds)
		}

		Expect(client.IgnoreNotFound(api.Delete(ctx, &tenant.Unstructured))).To(Succeed())
	})

	tenant.AwaitReady(ctx)

	return tenant
}

// AwaitReady waits until the client is connected and both of its claims are ready.
func (t Tenant) AwaitReady(ctx context.Context) {
	GinkgoHelper()

	t.AwaitSettled(ctx)
	Expect(t.StringField("status", "phase")).To(Equal("Connected"))
	Run(ctx, "kubectl", "wait", "storageclaims", t.BlockClass, t.FileClass, "--for=condition=Ready", "--timeout=4m")
}

// Provision creates a PVC of each class, and checks that both become Bound and that Ceph has their volumes.
// It returns a function that deletes them, and checks that Ceph no longer has them.
func (t Tenant) Provision(ctx context.Context) func(context.Context) {
	GinkgoHelper()

	// The kubelet takes up to a minute to update a mounted ConfigMap, unless the pod changes too.
	Kubectl(ctx, storageNamespace, "annotate", "pods", "--overwrite", "quartet.dev/refreshed-for="+t.GetName(),
		"--selector=app in (csi-rbdplugin-provisioner, csi-cephfsplugin-provisioner)")

	namespace := CreateNamespace(ctx, t.api)
	block := t.createPVC(ctx, namespace, t.BlockClass, "ReadWriteOnce")
	files := t.createPVC(ctx, namespace, t.FileClass, "ReadWriteMany")

	images := t.Access(ctx, t.BlockClass, "node-stage")
	imageName := t.awaitVolume(ctx, block)["imageName"]
	image := images.Image(imageName)
	Expect(images.Try(ctx, "rbd", "info", image)).To(ContainSubstring("size 64 MiB"))

	subvolumes := t.Access(ctx, t.FileClass, "node-stage")
	subvolume := t.awaitVolume(ctx, files)["subvolumeName"]
	Expect(subvolumes.Subvolume(ctx, "info", subvolume)).To(ContainSubstring(`"bytes_quota": 67108864`))

	return func(ctx context.Context) {
		GinkgoHelper()

		Kubectl(ctx, namespace, "delete", "persistentvolumeclaims", "--all")
		Run(ctx, "kubectl", "wait", "--for=delete", "--timeout=3m", "persistentvolumes",
			block.StringField("spec", "volumeName"), files.StringField("spec", "volumeName"))

		Expect(images.Try(ctx, "rbd", "info", image)).Error().To(MatchError(ContainSubstring("No such file")))
		Expect(subvolumes.Subvolume(ctx, "info", subvolume)).Error().To(MatchError(ContainSubstring("does not exist")))
	}
}

func (t Tenant) createPVC(ctx context.Context, namespace, class, accessMode string) *Resource {
	GinkgoHelper()

	return Create(ctx, t.api, fmt.Sprintf(pvcManifest, namespace, class, accessMode))
}

// awaitVolume waits until a PVC is bound, and returns the CSI attributes of its volume.
func (t Tenant) awaitVolume(ctx context.Context, claim *Resource) map[string]string {
	GinkgoHelper()

	phase := func() (string, error) {
		if err := claim.Read(ctx); err != nil {
			return "", err
		}

		return claim.StringField("status", "phase"), nil
	}
	events := func() string { return Run(ctx, "kubectl", "events", "-n", claim.GetNamespace()) }

	Eventually(ctx, phase).Should(Equal("Bound"), events)

	volume := &corev1.PersistentVolume{}
	Expect(t.api.Get(ctx, client.ObjectKey{Name: claim.StringField("spec", "volumeName")}, volume)).To(Succeed())

	return volume.Spec.CSI.VolumeAttributes
}
