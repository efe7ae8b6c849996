package v1alpha1

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const day = 24 * time.Hour

// WithDefaults returns a deep copy with every unset field that has a fixed default filled in. The
// result is never stored, so a manifest reads back as it was written. Images and the claim
// template's name stay unset, since they depend on more than the spec.
func (s EtcdSpec) WithDefaults() EtcdSpec {
	spec := *s.DeepCopy()
	fill(&spec.StorageCapacity, resource.MustParse("16Gi"))
	fill(&spec.RunAsRoot, false)
	spec.Etcd.fillDefaults(*spec.StorageCapacity)
	spec.Backup.fillDefaults()
	spec.Common.fillDefaults()

	if c := spec.Certificates; c != nil {
		fill(&c.Validity, metav1.Duration{Duration: 90 * day})
		fill(&c.CAValidity, metav1.Duration{Duration: 3650 * day})
		fill(&c.Overlap, metav1.Duration{Duration: day})
	}

	return spec
}

// defaultQuota leaves room for a second copy of the database, which a defragmentation or a restore makes,
// and for etcd's log and a snapshot on its way to the store.
func defaultQuota(volume resource.Quantity) resource.Quantity {
	const (
		mebibyte = 1 << 20
		largest  = 8 << 30
	)

	third := volume.Value() / 3 / mebibyte * mebibyte

	return *resource.NewQuantity(min(max(third, mebibyte), largest), resource.BinarySI)
}

// defaultServerResources keep a member with a large database from being the first that a node evicts.
func defaultServerResources(quota resource.Quantity) corev1.ResourceRequirements {
	const mebibyte = 1 << 20

	resources := defaultResources()
	quarter := quota.Value() / 4 / mebibyte * mebibyte
	if quarter > resources.Requests.Memory().Value() {
		resources.Requests[corev1.ResourceMemory] = *resource.NewQuantity(quarter, resource.BinarySI)
	}

	return resources
}

func (c *EtcdConfig) fillDefaults(volume resource.Quantity) {
	fill(&c.Quota, defaultQuota(volume))
	fill(&c.Resources, defaultServerResources(*c.Quota))
	fill(&c.ClientPort, 2379)
	fill(&c.ServerPort, 2380)
	fill(&c.WrapperPort, 9095)
	fill(&c.SnapshotCount, 10000)
	fill(&c.Metrics, MetricsBasic)
	fill(&c.EnableGRPCGateway, false)
	fill(&c.BackendBboltFreelistType, FreelistArray)
	fill(&c.HeartbeatDuration, metav1.Duration{Duration: 10 * time.Second})
	fill(&c.DefragmentationSchedule, "0 0 */3 * *")
	fill(&c.DefragmentationThreshold, *resource.NewQuantity(c.Quota.Value()/4, resource.BinarySI))
	fill(&c.EtcdDefragTimeout, metav1.Duration{Duration: 15 * time.Minute})

	if c.ClientURLTLS != nil {
		c.ClientURLTLS.fillDefaults()
	}

	if c.PeerURLTLS != nil {
		c.PeerURLTLS.fillDefaults()
		fill(&c.PeerURLTLS.SkipClientSANVerification, false)
	}
}

func (b *BackupSpec) fillDefaults() {
	fill(&b.Resources, defaultResources())
	fill(&b.Port, 8080)
	fill(&b.EnableProfiling, false)
	fill(&b.FullSnapshotSchedule, "0 */1 * * *")
	fill(&b.EtcdSnapshotTimeout, metav1.Duration{Duration: 15 * time.Minute})
	fill(&b.DeltaSnapshotPeriod, metav1.Duration{Duration: 20 * time.Second})
	fill(&b.DeltaSnapshotMemoryLimit, resource.MustParse("100Mi"))
	fill(&b.DeltaSnapshotRetentionPeriod, metav1.Duration{Duration: day})
	fill(&b.GarbageCollectionPolicy, GarbageCollectionLimitBased)
	fill(&b.GarbageCollectionPeriod, metav1.Duration{Duration: time.Minute})
	fill(&b.MaxBackupsLimitBasedGC, 7)
	fill(&b.SnapshotCompression, CompressionSpec{})
	fill(&b.SnapshotCompression.Enabled, true)
	fill(&b.SnapshotCompression.Policy, CompressionGzip)
	fill(&b.LeaderElection, LeaderElectionSpec{})
	fill(&b.LeaderElection.ReelectionPeriod, metav1.Duration{Duration: 5 * time.Second})
	fill(&b.LeaderElection.EtcdConnectionTimeout, metav1.Duration{Duration: 5 * time.Second})

	if b.TLS != nil {
		b.TLS.fillDefaults()
	}
}

func (c *SharedConfig) fillDefaults() {
	fill(&c.AutoCompactionMode, CompactionPeriodic)

	if *c.AutoCompactionMode == CompactionRevision {
		// etcd would read 30m as its count of nanoseconds, and so never compact.
		fill(&c.AutoCompactionRetention, "10000")
		return
	}

	fill(&c.AutoCompactionRetention, "30m")
}

func (t *TLSConfig) fillDefaults() { fill(&t.TLSCASecretRef.DataKey, "ca.crt") }

func defaultResources() corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("50m"),
		corev1.ResourceMemory: resource.MustParse("128Mi"),
	}}
}

func fill[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}
