package kind

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// CephAccess is what a CSI driver finds when it starts from a StorageClass: one Ceph key, and the part of Ceph
// that the key may use. The zero value acts as Ceph's administrator.
type CephAccess struct {
	Pool       string
	FileSystem string
	// NamespaceOrGroup is the RBD namespace of a block class, or the subvolume group of a file class.
	NamespaceOrGroup string
	// AuthFlags make Ceph's programs use the key, and not the administrator's.
	AuthFlags []string
}

// csiCluster is one entry of the CSI drivers' config.json.
type csiCluster struct {
	ClusterID string
	Monitors  []string
	RBD       struct{ RadosNamespace string }
	CephFS    struct{ RadosNamespace string }
}

// Access looks up the key that a StorageClass names for a purpose, such as provisioner or node-stage.
func (t Tenant) Access(ctx context.Context, className, purpose string) CephAccess {
	GinkgoHelper()

	class := &storagev1.StorageClass{}
	Expect(t.api.Get(ctx, client.ObjectKey{Name: className}, class)).To(Succeed())

	prefix := "csi.storage.k8s.io/" + purpose
	secretKey := client.ObjectKey{
		Namespace: class.Parameters[prefix+"-secret-namespace"],
		Name:      class.Parameters[prefix+"-secret-name"],
	}

	secret := &corev1.Secret{}
	Expect(t.api.Get(ctx, secretKey, secret)).To(Succeed())

	cluster := t.csiClusterOf(ctx, class)

	return CephAccess{
		Pool:       class.Parameters["pool"],
		FileSystem: class.Parameters["fsName"],
		// Only one of the two is set. A subvolume group has the same name as its RADOS namespace.
		NamespaceOrGroup: cluster.RBD.RadosNamespace + cluster.CephFS.RadosNamespace,
		AuthFlags: []string{
			"--conf=/dev/null", "--keyring=/dev/null", "--client-mount-timeout=10",
			"-m", strings.Join(cluster.Monitors, ","),
			"--id", string(secret.Data["userID"]),
			"--key", string(secret.Data["userKey"]),
		},
	}
}

// csiClusterOf returns the entry of the drivers' config that a StorageClass refers to.
func (t Tenant) csiClusterOf(ctx context.Context, class *storagev1.StorageClass) csiCluster {
	GinkgoHelper()

	config := &corev1.ConfigMap{}
	key := client.ObjectKey{Namespace: storageNamespace, Name: "ceph-csi-configs"}
	Expect(t.api.Get(ctx, key, config)).To(Succeed())

	var clusters []csiCluster
	Expect(json.Unmarshal([]byte(config.Data["config.json"]), &clusters)).To(Succeed())

	i := slices.IndexFunc(clusters, func(cluster csiCluster) bool {
		return cluster.ClusterID == class.Parameters["clusterID"]
	})
	Expect(i).NotTo(Equal(-1), "the drivers' config has no entry for %s", class.Name)

	return clusters[i]
}

// Image returns the full name of an RBD image in the key's namespace.
func (a CephAccess) Image(name string) string { return a.Pool + "/" + a.NamespaceOrGroup + "/" + name }

// TryWithInput runs one of Ceph's programs in Ceph's pod, with the given standard input.
func (a CephAccess) TryWithInput(ctx context.Context, input string, command ...string) (string, error) {
	inPod := []string{"exec", "ceph", "--", "bash", "-c", `printf %s "$0" | "$@"`, input}

	return TryKubectl(ctx, "ceph", slices.Concat(inPod, command, a.AuthFlags)...)
}

// Try runs one of Ceph's programs in Ceph's pod.
func (a CephAccess) Try(ctx context.Context, command ...string) (string, error) {
	return a.TryWithInput(ctx, "", command...)
}

// Subvolume runs `ceph fs subvolume VERB` in the key's subvolume group. The verb may have several words.
func (a CephAccess) Subvolume(ctx context.Context, verb string, args ...string) (string, error) {
	command := []string{"ceph", "fs", "subvolume"}
	command = append(command, strings.Fields(verb)...)
	command = append(command, a.FileSystem)
	command = append(command, args...)
	command = append(command, "--group_name", a.NamespaceOrGroup)

	return a.Try(ctx, command...)
}
