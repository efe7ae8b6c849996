package provider_test

import (
	"cmp"
	"encoding/json"
	"slices"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/localceph"
)

// shareAccess is what a CSI driver learns about a share from a StorageClass, its Secrets and the config file.
type shareAccess struct {
	provisioner localceph.Client
	node        localceph.Client

	pool       string
	fileSystem string
	// name is that of the StorageShare, and of its RBD namespace or subvolume group.
	name string
}

// image returns the name by which rbd finds one of the share's images.
func (a shareAccess) image(name string) string {
	return a.pool + "/" + a.name + "/" + name
}

// subvolume returns the arguments of `ceph fs subvolume VERB` for one of the share's subvolumes.
func (a shareAccess) subvolume(arguments string) string {
	return a.fileSystem + " " + arguments + " --group_name " + a.name
}

// configEntry is one cluster in the drivers' config file, as ceph-csi reads it.
type configEntry struct {
	ClusterID string
	Monitors  []string
	RBD       struct{ RadosNamespace string }
	CephFS    struct{ SubvolumeGroup string }
}

func (s *site) accessThrough(className string) shareAccess {
	class := &storagev1.StorageClass{}
	s.readAtClient(className, class)

	entry := s.configEntryOf(class.Parameters["clusterID"])

	return shareAccess{
		provisioner: s.cephClientFor(class, "provisioner", entry.Monitors),
		node:        s.cephClientFor(class, "node-stage", entry.Monitors),
		pool:        class.Parameters["pool"],
		fileSystem:  class.Parameters["fsName"],
		name:        cmp.Or(entry.RBD.RadosNamespace, entry.CephFS.SubvolumeGroup),
	}
}

func (s *site) configEntryOf(clusterID string) configEntry {
	configMap := &corev1.ConfigMap{}
	s.readAtClient("ceph-csi-configs", configMap)

	var entries []configEntry
	s.Expect(json.Unmarshal([]byte(configMap.Data["config.json"]), &entries)).To(Succeed())

	index := slices.IndexFunc(entries, func(entry configEntry) bool { return entry.ClusterID == clusterID })
	s.Expect(index).NotTo(Equal(-1), "the config has no entry for %s", clusterID)

	return entries[index]
}

func (s *site) cephClientFor(class *storagev1.StorageClass, purpose string, monitors []string) localceph.Client {
	login := s.secretOfClass(class, purpose)

	return localceph.NewClient(s.t, monitors, login["userID"], login["userKey"])
}

// secretOfClass returns the Secret that a class names for a purpose, as a CSI sidecar passes it to the driver.
func (s *site) secretOfClass(class *storagev1.StorageClass, purpose string) map[string]string {
	prefix := "csi.storage.k8s.io/" + purpose
	key := client.ObjectKey{
		Namespace: class.Parameters[prefix+"-secret-namespace"],
		Name:      class.Parameters[prefix+"-secret-name"],
	}

	secret := &corev1.Secret{}
	s.Expect(s.api.Get(s.t.Context(), key, secret)).To(Succeed())

	values := map[string]string{}
	for name, value := range secret.Data {
		values[name] = string(value)
	}

	return values
}
