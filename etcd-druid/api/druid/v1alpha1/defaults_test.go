package v1alpha1_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func TestDefaultsFillOnlyWhatIsUnset(t *testing.T) {
	g := NewWithT(t)
	spec := v1alpha1.EtcdSpec{
		Etcd:   v1alpha1.EtcdConfig{ClientPort: new(int32(4001)), PeerURLTLS: &v1alpha1.PeerTLSConfig{}},
		Backup: v1alpha1.BackupSpec{SnapshotCompression: &v1alpha1.CompressionSpec{Enabled: new(false)}},
	}
	original := *spec.DeepCopy()

	filled := spec.WithDefaults()

	g.Expect(spec).To(Equal(original), "the original must not change")
	g.Expect(filled.WithDefaults()).To(Equal(filled), "a second call must change nothing")

	g.Expect(*filled.Etcd.ClientPort).To(BeEquivalentTo(4001))
	g.Expect(*filled.Etcd.ServerPort).To(BeEquivalentTo(2380))
	g.Expect(filled.StorageCapacity.String()).To(Equal("16Gi"))
	g.Expect(filled.Etcd.ClientURLTLS).To(BeNil())
	g.Expect(*filled.Etcd.PeerURLTLS.TLSCASecretRef.DataKey).To(Equal("ca.crt"))
	g.Expect(*filled.Backup.SnapshotCompression.Enabled).To(BeFalse())
	g.Expect(*filled.Backup.SnapshotCompression.Policy).To(Equal(v1alpha1.CompressionGzip))
}

func TestDefaultRetentionDependsOnTheCompactionMode(t *testing.T) {
	g := NewWithT(t)

	periodic := v1alpha1.EtcdSpec{}
	g.Expect(*periodic.WithDefaults().Common.AutoCompactionRetention).To(Equal("30m"))

	byRevision := v1alpha1.EtcdSpec{Common: v1alpha1.SharedConfig{AutoCompactionMode: new(v1alpha1.CompactionRevision)}}
	g.Expect(*byRevision.WithDefaults().Common.AutoCompactionRetention).To(Equal("10000"))
}
