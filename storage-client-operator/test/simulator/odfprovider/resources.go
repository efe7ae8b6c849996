package odfprovider

import (
	"cmp"
	"context"
	"crypto/md5" //nolint:gosec // Only for names.
	"fmt"
	"maps"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

type (
	flat  = map[string]string
	typed = map[string]any
)

// GetStorageConfig has typed resources from 4.17 on.
func (p *Provider) GetStorageConfig(_ context.Context, request *pb.Consumer) (*pb.Config, error) {
	consumer, err := p.consumer(request.GetId(), codes.Unknown)
	if err != nil {
		return nil, err
	}
	if !consumer.Enabled {
		return nil, status.Error(codes.FailedPrecondition, "the consumer is disabled")
	}

	var named []string
	for i, monitor := range p.Monitors {
		named = append(named, fmt.Sprintf("%c=%s", 'a'+i, monitor))
	}

	resources := []*pb.Resource{
		pb.NewResource("ConfigMap", "rook-ceph-mon-endpoints", flat{
			"data":     strings.Join(named, ","),
			"maxMonId": "0",
			"mapping":  "{}",
		}),
		pb.NewResource("CephCluster", "monitoring-endpoint", flat{
			"MonitoringEndpoint": "192.0.2.1",
			"MonitoringPort":     "9283",
		}),
	}

	if p.Minor == 16 {
		return &pb.Config{Resources: append(resources, pb.NewResource("Secret", "rook-ceph-mon", flat{"fsid": "1", "ceph-secret": p.Key}))}, nil
	}

	resources = append(resources,
		pb.NewResource("CephConnection", "monitor-endpoints", typed{"monitors": p.connectionMonitors()}),
		pb.NewResource("Noobaa", "noobaa-remote", typed{"joinSecret": typed{}}))
	if p.Quota != "" {
		resources = append(resources, pb.NewResource("ClusterResourceQuota", "QuotaForConsumer", typed{
			"quota": typed{"hard": flat{"requests.storage": p.Quota}},
			"selector": typed{
				"annotations": nil,
				"labels":      typed{"matchExpressions": []flat{{"key": request.GetId(), "operator": "DoesNotExist"}}},
			},
		}))
	}

	return &pb.Config{Resources: resources}, nil
}

// connectionMonitors follows ocs-operator's services/provider/server/server.go. From 4.18 on it corrects
// the port here, and leaves the ConfigMap as Rook wrote it.
func (p *Provider) connectionMonitors() []string {
	if p.Minor < 18 {
		return p.Monitors
	}

	var corrected []string
	for _, monitor := range p.Monitors {
		corrected = append(corrected, strings.Replace(monitor, ":6789", ":3300", 1))
	}

	return corrected
}

// GetStorageClaimConfig has typed resources from 4.17 on, and labels from 4.18.
func (p *Provider) GetStorageClaimConfig(_ context.Context, request *pb.ClaimName) (*pb.Config, error) {
	consumer := p.Consumers[request.GetConsumerId()]
	if consumer == nil || consumer.Claims[request.GetName()] == nil {
		return nil, status.Error(codes.NotFound, "no such request")
	}

	claim := consumer.Claims[request.GetName()]
	hash := fmt.Sprintf("%x", md5.Sum(fmt.Appendf(nil, `{"storageConsumerUUID":%q,"storageClaimName":%q}`, request.GetConsumerId(), request.GetName()))) //nolint:gosec // As above.
	provisioner := "ceph-client-provisioner-" + hash
	node := "ceph-client-node-" + hash
	place := "place-" + hash

	class := flat{
		"clusterID": "the-providers-own",
		"pool":      cmp.Or(claim.GetProfile(), "default-pool"),
		"csi.storage.k8s.io/provisioner-secret-name":       provisioner,
		"csi.storage.k8s.io/controller-expand-secret-name": provisioner,
		"csi.storage.k8s.io/node-stage-secret-name":        node,
	}

	name := "cephfs"
	user := "admin"
	profile := typed{"cephFs": typed{"subVolumeGroup": place, "kernelMountOptions": flat{"ms_mode": "prefer-crc"}}}
	if claim.GetType() == pb.Claim_TYPE_BLOCK {
		name = "ceph-rbd"
		user = "user"
		profile = typed{"rbd": flat{"radosNamespace": place}}
		maps.Copy(class, flat{"radosnamespace": place, "imageFormat": "2", "csi.storage.k8s.io/fstype": "ext4"})
	} else {
		maps.Copy(class, flat{"fsName": "files", "subvolumegroupname": place})
	}

	if claim.GetEncryptionMethod() != "" {
		maps.Copy(class, flat{"encrypted": "true", "encryptionKMSID": claim.GetEncryptionMethod()})
	}

	maps.Copy(class, p.Extra)

	config := &pb.Config{Resources: []*pb.Resource{
		pb.NewResource("StorageClass", name, class),
		pb.NewResource("VolumeSnapshotClass", name, flat{"csi.storage.k8s.io/snapshotter-secret-name": provisioner}),
		pb.NewResource("Secret", provisioner, flat{user + "ID": "provisioner", user + "Key": p.Key}),
		pb.NewResource("Secret", node, flat{user + "ID": "node", user + "Key": p.Key}),
	}}

	if p.Minor >= 17 {
		config.Resources = append(config.Resources, pb.NewResource("ClientProfile", name, profile), pb.NewResource("VolumeGroupSnapshotClass", name, flat{}))
	}

	if p.Minor >= 18 {
		config.Resources[0].Labels = flat{"ramendr.openshift.io/storageid": "1"}
	}

	if p.Tamper != nil {
		p.Tamper(config)
	}

	return config, nil
}
