package v1alpha1

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	day = 24 * time.Hour

	mebibyte = 1 << 20
	gibibyte = 1 << 30

	// maxDefaultQuota is the largest database that etcd recommends.
	maxDefaultQuota = 8 * gibibyte
)

// WithDefaults returns a deep copy of the spec, in which every unset field that has a fixed default is filled in. The
// result is never stored, so a manifest reads back as it was written. Images and the claim template's name stay unset,
// because they depend on more than the spec.
func (s EtcdSpec) WithDefaults() EtcdSpec {
	spec := *s.DeepCopy()

	setDefault(&spec.StorageCapacity, resource.MustParse("16Gi"))
	setDefault(&spec.RunAsRoot, false)

	spec.Etcd.setDefaults(*spec.StorageCapacity)
	spec.Backup.setDefaults()
	spec.Common.setDefaults()

	if spec.Certificates != nil {
		spec.Certificates.setDefaults()
	}

	return spec
}

func (c *EtcdConfig) setDefaults(volumeSize resource.Quantity) {
	// The quota comes first, because two other defaults depend on it.
	setDefault(&c.Quota, defaultQuota(volumeSize))
	setDefault(&c.Resources, defaultServerResources(*c.Quota))

	setDefault(&c.ClientPort, 2379)
	setDefault(&c.ServerPort, 2380)
	setDefault(&c.WrapperPort, 9095)

	setDefault(&c.SnapshotCount, 10000)
	setDefault(&c.Metrics, MetricsBasic)
	setDefault(&c.EnableGRPCGateway, false)
	setDefault(&c.BackendBboltFreelistType, FreelistArray)
	setDefault(&c.HeartbeatDuration, metav1.Duration{Duration: 10 * time.Second})

	quarterOfQuota := resource.NewQuantity(c.Quota.Value()/4, resource.BinarySI)
	setDefault(&c.DefragmentationThreshold, *quarterOfQuota)
	setDefault(&c.DefragmentationSchedule, "0 0 */3 * *")
	setDefault(&c.EtcdDefragTimeout, metav1.Duration{Duration: 15 * time.Minute})

	if c.ClientURLTLS != nil {
		c.ClientURLTLS.setDefaults()
	}

	if c.PeerURLTLS != nil {
		c.PeerURLTLS.setDefaults()
		setDefault(&c.PeerURLTLS.SkipClientSANVerification, false)
	}
}

func (b *BackupSpec) setDefaults() {
	setDefault(&b.Resources, defaultResources())
	setDefault(&b.Port, 8080)
	setDefault(&b.EnableProfiling, false)

	setDefault(&b.FullSnapshotSchedule, "0 */1 * * *")
	setDefault(&b.EtcdSnapshotTimeout, metav1.Duration{Duration: 15 * time.Minute})

	setDefault(&b.DeltaSnapshotPeriod, metav1.Duration{Duration: 20 * time.Second})
	setDefault(&b.DeltaSnapshotMemoryLimit, resource.MustParse("100Mi"))
	setDefault(&b.DeltaSnapshotRetentionPeriod, metav1.Duration{Duration: day})

	setDefault(&b.GarbageCollectionPolicy, GarbageCollectionLimitBased)
	setDefault(&b.GarbageCollectionPeriod, metav1.Duration{Duration: time.Minute})
	setDefault(&b.MaxBackupsLimitBasedGC, 7)

	setDefault(&b.SnapshotCompression, CompressionSpec{})
	setDefault(&b.SnapshotCompression.Enabled, true)
	setDefault(&b.SnapshotCompression.Policy, CompressionGzip)

	setDefault(&b.LeaderElection, LeaderElectionSpec{})
	setDefault(&b.LeaderElection.ReelectionPeriod, metav1.Duration{Duration: 5 * time.Second})
	setDefault(&b.LeaderElection.EtcdConnectionTimeout, metav1.Duration{Duration: 5 * time.Second})

	if b.TLS != nil {
		b.TLS.setDefaults()
	}
}

func (c *SharedConfig) setDefaults() {
	setDefault(&c.AutoCompactionMode, CompactionPeriodic)

	if *c.AutoCompactionMode == CompactionRevision {
		// In this mode, etcd would take the number of nanoseconds in 30m as a number of revisions, and never compact.
		setDefault(&c.AutoCompactionRetention, "10000")
		return
	}

	setDefault(&c.AutoCompactionRetention, "30m")
}

func (c *Certificates) setDefaults() {
	setDefault(&c.Validity, metav1.Duration{Duration: 90 * day})
	setDefault(&c.CAValidity, metav1.Duration{Duration: 3650 * day})
	setDefault(&c.Overlap, metav1.Duration{Duration: day})
}

func (t *TLSConfig) setDefaults() {
	setDefault(&t.TLSCASecretRef.DataKey, "ca.crt")
}

// defaultQuota is a third of the volume. The rest is for the second copy of the database that a defragmentation or a
// restore makes, for etcd's log, and for a snapshot that waits to be uploaded.
func defaultQuota(volumeSize resource.Quantity) resource.Quantity {
	quota := roundDownToMebibytes(volumeSize.Value() / 3)
	quota = max(quota, mebibyte)
	quota = min(quota, maxDefaultQuota)

	return *resource.NewQuantity(quota, resource.BinarySI)
}

// defaultServerResources requests a quarter of the quota as memory, if that is more than the usual request. Otherwise
// a member with a large database would be the first pod that its node evicts.
func defaultServerResources(quota resource.Quantity) corev1.ResourceRequirements {
	resources := defaultResources()

	quarterOfQuota := roundDownToMebibytes(quota.Value() / 4)
	if quarterOfQuota > resources.Requests.Memory().Value() {
		resources.Requests[corev1.ResourceMemory] = *resource.NewQuantity(quarterOfQuota, resource.BinarySI)
	}

	return resources
}

func defaultResources() corev1.ResourceRequirements {
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{
			corev1.ResourceCPU:    resource.MustParse("50m"),
			corev1.ResourceMemory: resource.MustParse("128Mi"),
		},
	}
}

func roundDownToMebibytes(size int64) int64 {
	return size / mebibyte * mebibyte
}

// setDefault gives an optional field a value, unless it has one.
func setDefault[T any](field **T, value T) {
	if *field == nil {
		*field = &value
	}
}
