package server

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

// The data of a resource is JSON. These are its two kinds of object.
type (
	stringMap  = map[string]string
	jsonObject = map[string]any
)

// consumerResources returns the configuration that concerns all of a consumer's claims.
func consumerResources(caller *storage.StorageConsumer, shares []storage.StorageShare) []*pb.Resource {
	monitors := stringMap{
		"data":     strings.Join(caller.Status.Monitors, ","),
		"maxMonId": "0",
		"mapping":  "{}",
	}

	resources := []*pb.Resource{
		pb.NewResource(pb.KindConfigMap, pb.MonitorsName, monitors),
		pb.NewResource(pb.KindUsage, "usage", consumer.UsageOf(caller)),
	}

	if caller.Spec.Quota != nil && len(shares) > 0 {
		resources = append(resources, quotaResource(caller.Spec.Quota, shares))
	}

	return resources
}

// quotaResource returns the spec of an OpenShift ClusterResourceQuota. It has a limit for each of the consumer's
// StorageClasses and none for the total, so that the cluster's other storage does not count.
func quotaResource(quota *resource.Quantity, shares []storage.StorageShare) *pb.Resource {
	limits := jsonObject{}
	for _, ownShare := range shares {
		limits[ownShare.Spec.Claim+".storageclass.storage.k8s.io/requests.storage"] = quota
	}

	// Every namespace has this label.
	allNamespaces := stringMap{"key": corev1.LabelMetadataName, "operator": "Exists"}

	return pb.NewResource(pb.KindQuota, "QuotaForConsumer", jsonObject{
		"quota": jsonObject{"hard": limits},
		"selector": jsonObject{
			"labels": jsonObject{"matchExpressions": []stringMap{allNamespaces}},
		},
	})
}

// claimResources returns the configuration of one claim: its two classes, and the Secrets that these refer to.
func claimResources(granted *storage.StorageShare, keySecret *corev1.Secret, monitors []string) []*pb.Resource {
	var resources []*pb.Resource

	className := pb.BlockClassName
	if granted.Spec.FileSystem != "" {
		className = pb.FileClassName
		resources = fileSystemResources(granted, monitors)
	}

	snapshotParameters := stringMap{"csi.storage.k8s.io/snapshotter-secret-name": provisionerSecretName(granted)}
	provisioner := secretData(granted, keySecret.Data[share.ProvisionerID], keySecret.Data[share.ProvisionerKey])
	node := secretData(granted, keySecret.Data[share.NodeID], keySecret.Data[share.NodeKey])

	return append(resources,
		pb.NewResource(pb.KindClass, className, classParameters(granted)),
		pb.NewResource(pb.KindSnapshotClass, className, snapshotParameters),
		pb.NewResource(pb.KindSecret, provisionerSecretName(granted), provisioner),
		pb.NewResource(pb.KindSecret, nodeSecretName(granted), node),
	)
}

// provisionerSecretName depends only on the share, so that volumes still find their Secret after a new ticket.
func provisionerSecretName(granted *storage.StorageShare) string {
	return "ceph-client-provisioner-" + granted.Name
}

func nodeSecretName(granted *storage.StorageShare) string {
	return "ceph-client-node-" + granted.Name
}

func classParameters(granted *storage.StorageShare) stringMap {
	spec := granted.Spec

	parameters := stringMap{
		"csi.storage.k8s.io/provisioner-secret-name":       provisionerSecretName(granted),
		"csi.storage.k8s.io/controller-expand-secret-name": provisionerSecretName(granted),
		"csi.storage.k8s.io/node-stage-secret-name":        nodeSecretName(granted),

		"pool": spec.Pool,
	}

	if spec.FileSystem == "" {
		parameters["radosnamespace"] = granted.Name
		parameters["imageFormat"] = "2"
		parameters["imageFeatures"] = "layering,deep-flatten,exclusive-lock,object-map,fast-diff"
		parameters["csi.storage.k8s.io/fstype"] = "ext4"
	} else {
		parameters["fsName"] = spec.FileSystem
		parameters["subvolumegroupname"] = granted.Name
	}

	if spec.EncryptionMethod != "" {
		parameters["encrypted"] = "true"
		parameters["encryptionKMSID"] = spec.EncryptionMethod
	}

	return parameters
}

// fileSystemResources returns what a client needs for a file share, besides the classes and the Secrets.
func fileSystemResources(granted *storage.StorageShare, monitors []string) []*pb.Resource {
	mountOptions := stringMap{}
	if pb.UsesMsgr2(monitors) {
		mountOptions["ms_mode"] = pb.Msgr2Mode
	}

	group := stringMap{
		"filesystemName": granted.Spec.FileSystem,
		"radosNamespace": granted.Name,
	}
	profile := jsonObject{
		"cephFs": jsonObject{"subVolumeGroup": granted.Name, "kernelMountOptions": mountOptions},
	}

	return []*pb.Resource{
		pb.NewResource(pb.KindSubvolumeGroup, granted.Name, group),
		pb.NewResource(pb.KindProfile, pb.FileClassName, profile),
	}
}

// secretData returns the data of a Secret with which ceph-csi logs in as one Ceph user.
func secretData(granted *storage.StorageShare, user, key []byte) stringMap {
	data := stringMap{"userID": string(user), "userKey": string(key)}

	// Older releases of the CephFS driver read only these two entries.
	if granted.Spec.FileSystem != "" {
		data["adminID"] = string(user)
		data["adminKey"] = string(key)
	}

	return data
}
