package odfprovider

import (
	"cmp"
	"context"
	"crypto/md5" //nolint:gosec // It only derives names.
	"fmt"
	"maps"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// The data of a resource is JSON. These are its two kinds of object.
type (
	stringMap  = map[string]string
	jsonObject = map[string]any
)

// GetStorageConfig returns the monitors. From 4.17 on, it also returns a CephConnection and the quota.
func (p *Provider) GetStorageConfig(_ context.Context, request *pb.Consumer) (*pb.Config, error) {
	consumer, err := p.findConsumer(request.GetId(), codes.Unknown)
	if err != nil {
		return nil, err
	}
	if !consumer.Enabled {
		return nil, status.Error(codes.FailedPrecondition, "the consumer is disabled")
	}

	resources := []*pb.Resource{
		pb.NewResource("ConfigMap", "rook-ceph-mon-endpoints", stringMap{
			"data":     p.configMapMonitors(),
			"maxMonId": "0",
			"mapping":  "{}",
		}),
		pb.NewResource("CephCluster", "monitoring-endpoint", stringMap{
			"MonitoringEndpoint": "192.0.2.1",
			"MonitoringPort":     "9283",
		}),
	}

	if p.Minor == 16 {
		secret := pb.NewResource("Secret", "rook-ceph-mon", stringMap{"fsid": "1", "ceph-secret": p.Key})

		return &pb.Config{Resources: append(resources, secret)}, nil
	}

	resources = append(resources,
		pb.NewResource("CephConnection", "monitor-endpoints", jsonObject{"monitors": p.connectionMonitors()}),
		pb.NewResource("Noobaa", "noobaa-remote", jsonObject{"joinSecret": jsonObject{}}),
	)

	if p.Quota != "" {
		resources = append(resources, p.quotaResource(request.GetId()))
	}

	return &pb.Config{Resources: resources}, nil
}

// configMapMonitors names the monitors a, b, c and so on, as Rook does.
func (p *Provider) configMapMonitors() string {
	var named []string
	for i, monitor := range p.Monitors {
		named = append(named, fmt.Sprintf("%c=%s", 'a'+i, monitor))
	}

	return strings.Join(named, ",")
}

// connectionMonitors follows ocs-operator's services/provider/server/server.go. From 4.18 on, that corrects the
// port here, and leaves the ConfigMap as Rook wrote it.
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

// quotaResource exempts the namespaces that have the consumer's ID as a label.
func (p *Provider) quotaResource(consumerID string) *pb.Resource {
	notExempt := stringMap{"key": consumerID, "operator": "DoesNotExist"}

	return pb.NewResource("ClusterResourceQuota", "QuotaForConsumer", jsonObject{
		"quota": jsonObject{"hard": stringMap{"requests.storage": p.Quota}},
		"selector": jsonObject{
			"annotations": nil,
			"labels":      jsonObject{"matchExpressions": []stringMap{notExempt}},
		},
	})
}

// claimNames are the names that the provider derives for one claim.
type claimNames struct {
	provisionerSecret string
	nodeSecret        string
	// dataNamespace is the RBD namespace, or the subvolume group.
	dataNamespace string
}

func namesOf(request *pb.ClaimName) claimNames {
	const format = `{"storageConsumerUUID":%q,"storageClaimName":%q}`

	hashed := fmt.Appendf(nil, format, request.GetConsumerId(), request.GetName())
	hash := fmt.Sprintf("%x", md5.Sum(hashed)) //nolint:gosec // It only derives names.

	return claimNames{
		provisionerSecret: "ceph-client-provisioner-" + hash,
		nodeSecret:        "ceph-client-node-" + hash,
		dataNamespace:     "place-" + hash,
	}
}

// GetStorageClaimConfig returns the StorageClass first, and then the snapshot class and the Secrets. From 4.17 on it
// also returns a ClientProfile, and from 4.18 on the StorageClass has labels.
func (p *Provider) GetStorageClaimConfig(_ context.Context, request *pb.ClaimName) (*pb.Config, error) {
	consumer := p.Consumers[request.GetConsumerId()]
	if consumer == nil || consumer.Claims[request.GetName()] == nil {
		return nil, status.Error(codes.NotFound, "no such request")
	}

	claim := consumer.Claims[request.GetName()]
	names := namesOf(request)

	className := "cephfs"
	if isBlock(claim) {
		className = "ceph-rbd"
	}

	class := pb.NewResource("StorageClass", className, p.classParameters(claim, names))
	if p.Minor >= 18 {
		class.Labels = stringMap{"ramendr.openshift.io/storageid": "1"}
	}

	snapshotParameters := stringMap{"csi.storage.k8s.io/snapshotter-secret-name": names.provisionerSecret}

	config := &pb.Config{Resources: []*pb.Resource{
		class,
		pb.NewResource("VolumeSnapshotClass", className, snapshotParameters),
		pb.NewResource("Secret", names.provisionerSecret, p.secretData(claim, "provisioner")),
		pb.NewResource("Secret", names.nodeSecret, p.secretData(claim, "node")),
	}}

	if p.Minor >= 17 {
		config.Resources = append(config.Resources,
			pb.NewResource("ClientProfile", className, clientProfile(claim, names)),
			pb.NewResource("VolumeGroupSnapshotClass", className, stringMap{}),
		)
	}

	if p.Tamper != nil {
		p.Tamper(config)
	}

	return config, nil
}

func isBlock(claim *pb.Claim) bool {
	return claim.GetType() == pb.Claim_TYPE_BLOCK
}

func (p *Provider) classParameters(claim *pb.Claim, names claimNames) stringMap {
	parameters := stringMap{
		"clusterID": "the-providers-own",
		"pool":      cmp.Or(claim.GetProfile(), "default-pool"),

		"csi.storage.k8s.io/provisioner-secret-name":       names.provisionerSecret,
		"csi.storage.k8s.io/controller-expand-secret-name": names.provisionerSecret,
		"csi.storage.k8s.io/node-stage-secret-name":        names.nodeSecret,
	}

	if isBlock(claim) {
		parameters["radosnamespace"] = names.dataNamespace
		parameters["imageFormat"] = "2"
		parameters["csi.storage.k8s.io/fstype"] = "ext4"
	} else {
		parameters["fsName"] = "files"
		parameters["subvolumegroupname"] = names.dataNamespace
	}

	if claim.GetEncryptionMethod() != "" {
		parameters["encrypted"] = "true"
		parameters["encryptionKMSID"] = claim.GetEncryptionMethod()
	}

	maps.Copy(parameters, p.ExtraParameters)

	return parameters
}

func (p *Provider) secretData(claim *pb.Claim, user string) stringMap {
	if isBlock(claim) {
		return stringMap{"userID": user, "userKey": p.Key}
	}

	return stringMap{"adminID": user, "adminKey": p.Key}
}

func clientProfile(claim *pb.Claim, names claimNames) jsonObject {
	if isBlock(claim) {
		return jsonObject{"rbd": stringMap{"radosNamespace": names.dataNamespace}}
	}

	return jsonObject{"cephFs": jsonObject{
		"subVolumeGroup":     names.dataNamespace,
		"kernelMountOptions": stringMap{"ms_mode": "prefer-crc"},
	}}
}
