package kind

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Storage runs the client operator and the provider, in one release.
const Storage = Operator("storage-client-operator")

const storageHome = string(Storage)

// Tenant is a StorageClient with its two default claims.
type Tenant struct {
	*Resource
	// BlockClass and FileClass are the names of the claims too.
	BlockClass, FileClass string
}

// JoinStorage takes a new client from its ticket to two ready claims. It leaves when the spec ends.
func JoinStorage(ctx context.Context, api client.Client) Tenant {
	GinkgoHelper()

	name := "e2e-" + strings.ToLower(rand.Text()[:6])
	ticket := Run(ctx, "storage-provider", "-n", storageHome, "ticket", name, "--quota", "1Gi")
	t := Tenant{BlockClass: name + "-ceph-rbd", FileClass: name + "-cephfs"}
	t.Resource = Create(ctx, api, fmt.Sprintf(`
apiVersion: ocs.openshift.io/v1alpha1
kind: StorageClient
metadata: {name: %s}
spec: {storageProviderEndpoint: "storage-provider:50051", onboardingTicket: %q}`, name, ticket+"\n"))

	DeferCleanup(func(ctx SpecContext) {
		if CurrentSpecReport().Failed() {
			Storage.Dump(ctx, storageHome, "storageclients,storageclaims,driversets,storageconsumers,storageshares")
		}

		Expect(client.IgnoreNotFound(api.Delete(ctx, &t.Unstructured))).To(Succeed())
	})

	t.IsReady(ctx)

	return t
}

// IsReady waits for the client and both of its claims.
func (t Tenant) IsReady(ctx context.Context) {
	GinkgoHelper()

	t.Settles(ctx)
	Expect(t.Text("status", "phase")).To(Equal("Connected"))
	Run(ctx, "kubectl", "wait", "storageclaims", t.BlockClass, t.FileClass, "--for=condition=Ready", "--timeout=4m")
}

// CephAccess is what a driver finds, starting from a StorageClass: one key, and the place that it opens.
type CephAccess struct {
	Pool, FileSystem string
	// Place is an RBD namespace, or a subvolume group.
	Place string
	// Login are the flags with which Ceph's programs use the key. Without them they are the administrator's.
	Login []string
}

// Access returns the key that a class names for a purpose, such as provisioner or node-stage.
func (t Tenant) Access(ctx context.Context, className, purpose string) CephAccess {
	GinkgoHelper()

	class := &storagev1.StorageClass{}
	Expect(t.api.Get(ctx, client.ObjectKey{Name: className}, class)).To(Succeed())

	parameter := "csi.storage.k8s.io/" + purpose + "-secret-name"
	secretKey := client.ObjectKey{Namespace: class.Parameters[parameter+"space"], Name: class.Parameters[parameter]}
	secret := &corev1.Secret{}
	Expect(t.api.Get(ctx, secretKey, secret)).To(Succeed())

	config := &corev1.ConfigMap{}
	Expect(t.api.Get(ctx, client.ObjectKey{Namespace: storageHome, Name: "ceph-csi-configs"}, config)).To(Succeed())

	type entry struct {
		ClusterID   string
		Monitors    []string
		RBD, CephFS struct{ RadosNamespace string }
	}

	var entries []entry
	Expect(json.Unmarshal([]byte(config.Data["config.json"]), &entries)).To(Succeed())

	i := slices.IndexFunc(entries, func(e entry) bool { return e.ClusterID == class.Parameters["clusterID"] })
	Expect(i).NotTo(Equal(-1), "the drivers' config has no entry for %s", className)

	return CephAccess{
		Pool:       class.Parameters["pool"],
		FileSystem: class.Parameters["fsName"],
		Place:      entries[i].RBD.RadosNamespace + entries[i].CephFS.RadosNamespace,
		Login: []string{
			"--conf=/dev/null", "--keyring=/dev/null", "--client-mount-timeout=10",
			"-m", strings.Join(entries[i].Monitors, ","),
			"--id", string(secret.Data["userID"]), "--key", string(secret.Data["userKey"]),
		},
	}
}

// Image is the full name of one in the place.
func (a CephAccess) Image(name string) string { return a.Pool + "/" + a.Place + "/" + name }

// Feed runs one of Ceph's programs in Ceph's pod, with that input.
func (a CephAccess) Feed(ctx context.Context, input string, command ...string) (string, error) {
	inPod := []string{"-n", "ceph", "exec", "ceph", "--", "bash", "-c", `printf %s "$0" | "$@"`, input}

	return Try(ctx, "kubectl", slices.Concat(inPod, command, a.Login)...)
}

// Try is Feed with no input.
func (a CephAccess) Try(ctx context.Context, command ...string) (string, error) {
	return a.Feed(ctx, "", command...)
}

// Subvolume runs `ceph fs subvolume VERB` in the place.
func (a CephAccess) Subvolume(ctx context.Context, verb string, args ...string) (string, error) {
	return a.Try(ctx, slices.Concat(
		[]string{"ceph", "fs", "subvolume"}, strings.Fields(verb), []string{a.FileSystem}, args,
		[]string{"--group_name", a.Place},
	)...)
}

// Provision creates a PVC of each class, and checks that both become Bound and that Ceph has their volumes.
// It returns a function that deletes them, and checks that Ceph no longer has them.
func (t Tenant) Provision(ctx context.Context) (remove func(context.Context)) {
	GinkgoHelper()

	// A kubelet takes up to a minute to show a pod its changed ConfigMap, unless the pod changes too.
	Run(ctx, "kubectl", "-n", storageHome, "annotate", "pods", "--overwrite", "quartet.dev/refreshed-for="+t.GetName(),
		"--selector=app in (csi-rbdplugin-provisioner, csi-cephfsplugin-provisioner)")

	namespace := Namespace(ctx, t.api)
	block := t.createPVC(ctx, namespace, t.BlockClass, "ReadWriteOnce")
	files := t.createPVC(ctx, namespace, t.FileClass, "ReadWriteMany")

	images := t.Access(ctx, t.BlockClass, "node-stage")
	image := images.Image(t.awaitVolume(ctx, block)["imageName"])
	Expect(images.Try(ctx, "rbd", "info", image)).To(ContainSubstring("size 64 MiB"))

	subvolumes := t.Access(ctx, t.FileClass, "node-stage")
	subvolume := t.awaitVolume(ctx, files)["subvolumeName"]
	Expect(subvolumes.Subvolume(ctx, "info", subvolume)).To(ContainSubstring(`"bytes_quota": 67108864`))

	return func(ctx context.Context) {
		GinkgoHelper()

		Run(ctx, "kubectl", "-n", namespace, "delete", "persistentvolumeclaims", "--all")
		Run(ctx, "kubectl", "wait", "--for=delete", "--timeout=3m", "persistentvolumes",
			block.Text("spec", "volumeName"), files.Text("spec", "volumeName"))

		Expect(images.Try(ctx, "rbd", "info", image)).Error().To(MatchError(ContainSubstring("No such file")))
		Expect(subvolumes.Subvolume(ctx, "info", subvolume)).Error().To(MatchError(ContainSubstring("does not exist")))
	}
}

func (t Tenant) createPVC(ctx context.Context, namespace, class, accessMode string) *Resource {
	GinkgoHelper()

	return Create(ctx, t.api, fmt.Sprintf(`
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {namespace: %s, name: %s}
spec: {storageClassName: %[2]s, accessModes: [%s], resources: {requests: {storage: 64Mi}}}`, namespace, class, accessMode))
}

// awaitVolume returns the attributes of the volume that a PVC becomes bound to.
func (t Tenant) awaitVolume(ctx context.Context, claim *Resource) map[string]string {
	GinkgoHelper()

	Eventually(ctx, func() (string, error) {
		err := claim.Read(ctx)
		return claim.Text("status", "phase"), err
	}).Should(Equal("Bound"), func() string { return Run(ctx, "kubectl", "events", "-n", claim.GetNamespace()) })

	volume := &corev1.PersistentVolume{}
	Expect(t.api.Get(ctx, client.ObjectKey{Name: claim.Text("spec", "volumeName")}, volume)).To(Succeed())

	return volume.Spec.CSI.VolumeAttributes
}
