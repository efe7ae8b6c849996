package etcd

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
)

const (
	// currentEdition counts the changes to what a pod gets by default. Release 0.1.0 is edition 0.
	currentEdition = 1
	// editionAnnotation holds the edition that a pod was rendered with. Legacy pods do not have it.
	editionAnnotation = "etcd.quartet.dev/defaults"

	// legacyQuota was the default quota of release 0.1.0, whatever the size of the volume.
	legacyQuota = 8 * gibibyte
)

const (
	kibibyte = 1 << 10
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// pinnedDefaults are the defaults that a cluster has been given. They change only when its pods restart anyway, or
// when the user asks. The zero value stands for the defaults of release 0.1.0.
type pinnedDefaults struct {
	Edition int `json:"edition,omitempty"`
	// Quota applies unless the spec has one.
	Quota int64 `json:"quota,omitempty"`
	// PeerTLS makes the operator issue the peers' certificates, although the spec does not ask for that.
	PeerTLS bool `json:"peerTLS,omitempty"`
	// KeepVersion keeps the default image from converting the data of another version of etcd.
	KeepVersion bool `json:"keepVersion,omitempty"`
	// PeerMigration is how far the peers have moved from issued certificates to the spec's own.
	PeerMigration migrationStage `json:"handover,omitempty"`
	// PullSecrets are the operator's, with spaces between them. They apply unless the spec has its own.
	PullSecrets string `json:"pullSecrets,omitempty"`
	// AssignedUser leaves the members' user and groups to the platform.
	AssignedUser bool `json:"assignedUser,omitempty"`
	// BackupImage replaces the agent's image in the backup container of a legacy cluster.
	BackupImage string `json:"backupImage,omitempty"`
	// UpdatedInPlace is the StatefulSet's revision from before BackupImage was set. Pods of that revision get the
	// image without a restart.
	UpdatedInPlace string `json:"updatedInPlace,omitempty"`
}

// isLegacy reports whether pods must be rendered exactly as release 0.1.0 rendered them.
func (p pinnedDefaults) isLegacy() bool {
	return p.Edition == 0
}

func (p pinnedDefaults) quota() int64 {
	if p.Quota == 0 {
		return legacyQuota
	}

	return p.Quota
}

// applyTo returns a copy of the spec with these defaults, and then the API's, filled in.
func (p pinnedDefaults) applyTo(written v1alpha1.EtcdSpec) v1alpha1.EtcdSpec {
	spec := *written.DeepCopy()

	if spec.Etcd.Quota == nil {
		spec.Etcd.Quota = resource.NewQuantity(p.quota(), resource.BinarySI)
	}

	if p.issuesPeerCertificates(written) {
		if spec.Certificates == nil {
			spec.Certificates = &v1alpha1.Certificates{}
		}

		spec.Certificates.Peer = true
	}

	if p.isLegacy() {
		if spec.Etcd.Resources == nil {
			spec.Etcd.Resources = legacyEtcdResources()
		}

		return spec.WithDefaults()
	}

	spec = spec.WithDefaults()
	addDefaultMemoryRequest(&spec.Etcd)

	if written.Backup.Resources == nil && written.Etcd.Resources != nil {
		spec.Backup.Resources = podspec.HelperResources(spec.Etcd.Resources)
	}

	return spec
}

func (p pinnedDefaults) issuesPeerCertificates(spec v1alpha1.EtcdSpec) bool {
	// During a migration, the issued certificates are still in use beside the spec's own.
	if p.PeerMigration != notMigrating {
		return true
	}

	return p.PeerTLS && spec.Etcd.PeerURLTLS == nil
}

func legacyEtcdResources() *corev1.ResourceRequirements {
	return &corev1.ResourceRequirements{
		Requests: corev1.ResourceList{
			corev1.ResourceCPU:    resource.MustParse("50m"),
			corev1.ResourceMemory: resource.MustParse("128Mi"),
		},
	}
}

// addDefaultMemoryRequest completes resources that say nothing about memory.
func addDefaultMemoryRequest(server *v1alpha1.EtcdConfig) {
	resources := server.Resources
	if !resources.Requests.Memory().IsZero() || !resources.Limits.Memory().IsZero() {
		return
	}

	onlyQuota := v1alpha1.EtcdSpec{Etcd: v1alpha1.EtcdConfig{Quota: server.Quota}}
	defaults := onlyQuota.WithDefaults().Etcd.Resources

	if resources.Requests == nil {
		resources.Requests = corev1.ResourceList{}
	}

	resources.Requests[corev1.ResourceMemory] = *defaults.Requests.Memory()
}
