package server

import (
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

type (
	flat  = map[string]string
	typed = map[string]any
)

// commonResources limit each of the consumer's classes, so that the cluster's other storage does not count.
func commonResources(c *storage.StorageConsumer, shares []storage.StorageShare) []*pb.Resource {
	resources := []*pb.Resource{
		pb.NewResource(pb.KindConfigMap, pb.MonitorsName, flat{
			"data":     strings.Join(c.Status.Monitors, ","),
			"maxMonId": "0",
			"mapping":  "{}",
		}),
		pb.NewResource(pb.KindUsage, "usage", pb.Usage{
			Quota:       c.Spec.Quota,
			Used:        c.Status.Used,
			Provisioned: c.Status.Provisioned,
		}),
	}

	if c.Spec.Quota == nil || len(shares) == 0 {
		return resources
	}

	hard := typed{}
	for _, each := range shares {
		hard[each.Spec.Claim+".storageclass.storage.k8s.io/requests.storage"] = c.Spec.Quota
	}

	everywhere := typed{"labels": typed{"matchExpressions": []flat{{
		"key":      corev1.LabelMetadataName,
		"operator": "Exists",
	}}}}

	return append(resources, pb.NewResource(pb.KindQuota, "QuotaForConsumer", typed{
		"quota":    typed{"hard": hard},
		"selector": everywhere,
	}))
}

// claimResources name the Secrets after the share, so that volumes still find them after a new ticket.
func claimResources(held *storage.StorageShare, secret *corev1.Secret, monitors []string) (resources []*pb.Resource) {
	const prefix = "csi.storage.k8s.io/"
	spec := held.Spec
	provisioner := "ceph-client-provisioner-" + held.Name
	node := "ceph-client-node-" + held.Name
	class := flat{
		"pool":                                   spec.Pool,
		prefix + "provisioner-secret-name":       provisioner,
		prefix + "controller-expand-secret-name": provisioner,
		prefix + "node-stage-secret-name":        node,
	}

	name := "ceph-rbd"
	if spec.FileSystem == "" {
		maps.Copy(class, flat{
			"radosnamespace":  held.Name,
			"imageFormat":     "2",
			"imageFeatures":   "layering,deep-flatten,exclusive-lock,object-map,fast-diff",
			prefix + "fstype": "ext4",
		})
	} else {
		name = "cephfs"
		maps.Copy(class, flat{"fsName": spec.FileSystem, "subvolumegroupname": held.Name})

		mountOptions := flat{}
		if pb.UsesMsgr2(monitors) {
			mountOptions["ms_mode"] = pb.Msgr2Mode
		}

		profile := typed{"subVolumeGroup": held.Name, "kernelMountOptions": mountOptions}
		resources = append(resources, pb.NewResource(pb.KindSubvolumeGroup, held.Name, flat{
			"filesystemName": spec.FileSystem,
			"radosNamespace": held.Name,
		}),
			pb.NewResource(pb.KindProfile, name, typed{"cephFs": profile}))
	}

	if spec.EncryptionMethod != "" {
		maps.Copy(class, flat{"encrypted": "true", "encryptionKMSID": spec.EncryptionMethod})
	}

	login := func(id, key string) flat {
		data := flat{"userID": string(secret.Data[id]), "userKey": string(secret.Data[key])}

		// Older releases of the CephFS driver know only these names.
		if spec.FileSystem != "" {
			data["adminID"], data["adminKey"] = data["userID"], data["userKey"]
		}

		return data
	}

	return append(resources, pb.NewResource(pb.KindClass, name, class), pb.NewResource(pb.KindSnapshotClass, name, flat{prefix + "snapshotter-secret-name": provisioner}),
		pb.NewResource(pb.KindSecret, provisioner, login(share.ProvisionerID, share.ProvisionerKey)), pb.NewResource(pb.KindSecret, node, login(share.NodeID, share.NodeKey)))
}
