package etcd

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
)

const (
	backupContainer = "backup-restore"
	backupPortName  = "backuprestore"
	storeVolume     = "etcd-backup"

	// minDeltaPeriod is the shortest spec.backup.deltaSnapshotPeriod that does not turn deltas off.
	minDeltaPeriod = time.Second
)

// pinnedBackup holds what the backup container depends on besides the spec.
type pinnedBackup struct {
	// FullAfterEvents is the number of changes that triggers a full snapshot.
	FullAfterEvents int64 `json:"fullAfterEvents,omitempty"`
	// HostPath comes from a Local store's Secret.
	HostPath string `json:"hostPath,omitempty"`
}

// hasStore reports whether the spec asks for backups. As in Gardener's operator, a store with no provider does not.
func hasStore(spec v1alpha1.EtcdSpec) bool {
	return spec.Backup.Store != nil && ptr.Deref(spec.Backup.Store.Provider, "") != ""
}

// storeSecret returns the Secret of the store in the Etcd's own spec, or nil. The spec must have a store.
func (s State) storeSecret() *corev1.Secret {
	reference := s.Etcd.Spec.Backup.Store.SecretRef
	if reference == nil {
		return nil
	}

	return s.Secrets[reference.Name]
}

// pinBackup collects the backup settings that do not come from the spec alone, for the accepted spec to keep.
func pinBackup(state State) pinnedBackup {
	spec := state.Etcd.Spec
	if !hasStore(spec) {
		return pinnedBackup{}
	}

	own := ptr.Deref(spec.Backup.SnapshotCompaction, v1alpha1.SnapshotCompactionSpec{})
	defaults := state.Settings.Compaction

	// Gardener compacts at the first threshold and takes a snapshot at the second. Here, both take a snapshot.
	compactAfter := ptr.Deref(own.EventsThreshold, defaults.EventsThreshold)
	snapshotAfter := ptr.Deref(own.TriggerFullSnapshotThreshold, defaults.TriggerFullSnapshotThreshold)

	return pinnedBackup{
		FullAfterEvents: min(compactAfter, snapshotAfter),
		HostPath:        storeaccess.HostPath(state.storeSecret()),
	}
}

func (d desiredCluster) storeAccess() storeaccess.Access {
	return storeaccess.For(storeVolume, *d.Spec.Backup.Store, d.Backup.HostPath, d.userID())
}

// backupConfig returns the backup container's settings, or nil if there is no store.
func (d desiredCluster) backupConfig() *member.BackupConfig {
	if !hasStore(d.Spec) {
		return nil
	}

	spec := d.Spec.Backup
	access := d.storeAccess()
	defaults := v1alpha1.EtcdSpec{}.WithDefaults().Backup

	election := spec.LeaderElection
	defaultElection := defaults.LeaderElection

	backup := &member.BackupConfig{
		Store:           access.Location,
		CredentialsDir:  access.CredentialsDir,
		Owner:           d.Namespace + "/" + d.Name,
		Quota:           d.Spec.Etcd.Quota.Value(),
		FullSchedule:    string(*spec.FullSnapshotSchedule),
		FullTimeout:     durationOr(spec.EtcdSnapshotTimeout, defaults.EtcdSnapshotTimeout.Duration),
		FullAfterEvents: d.Backup.FullAfterEvents,
		DeltaLimit:      spec.DeltaSnapshotMemoryLimit.Value(),
		Retention:       d.configuredRetention(),
		LeaderPeriod:    durationOr(election.ReelectionPeriod, defaultElection.ReelectionPeriod.Duration),
		LeaderTimeout:   durationOr(election.EtcdConnectionTimeout, defaultElection.EtcdConnectionTimeout.Duration),
		Port:            *spec.Port,
		Profiling:       *spec.EnableProfiling,
	}

	if *spec.SnapshotCompression.Enabled {
		backup.Compression = string(*spec.SnapshotCompression.Policy)
	}

	if spec.DeltaSnapshotPeriod.Duration >= minDeltaPeriod {
		backup.DeltaPeriod = spec.DeltaSnapshotPeriod.Duration
	}

	if spec.TLS != nil {
		backup.CertFile = tlsFile(backupCertVolume, corev1.TLSCertKey)
		backup.KeyFile = tlsFile(backupCertVolume, corev1.TLSPrivateKeyKey)
	}

	return backup
}

// durationOr treats zero as unset, because programs that generate manifests write it for what they leave unset.
func durationOr(given *metav1.Duration, fallback time.Duration) time.Duration {
	if given.Duration == 0 {
		return fallback
	}

	return given.Duration
}

// addBackup adds the backup container and what it needs to a member's pod.
func (d desiredCluster) addBackup(pod *corev1ac.PodSpecApplyConfiguration) {
	access := d.storeAccess()

	if backupTLS := d.Spec.Backup.TLS; backupTLS != nil {
		pod.WithVolumes(keyPairVolume(backupCertVolume, backupTLS.ServerTLSSecretRef.Name))
	}

	if prepare := storeaccess.PrepareContainer("prepare-store", d.Images.Agent, access); prepare != nil {
		if !d.Defaults.isLegacy() {
			prepare.WithResources(resourcesOf(d.initResources()))
		}

		pod.WithInitContainers(prepare)
	}

	pod.WithVolumes(access.Volumes...).WithContainers(d.backupContainer(access))
}

// backupContainer is separate from etcd's, so that backups cannot take etcd's memory or CPU, and etcd does not see
// the store's credentials. It has no probe, because a failing probe would take etcd out of service.
func (d desiredCluster) backupContainer(access storeaccess.Access) *corev1ac.ContainerApplyConfiguration {
	spec := d.Spec.Backup

	image := d.Images.Agent
	if d.Defaults.BackupImage != "" {
		image = d.Defaults.BackupImage
	}

	container := d.dataContainer(backupContainer, image).
		WithResources(resourcesOf(spec.Resources)).
		WithCommand("/etcd-agent", "backup").
		WithPorts(containerPort(backupPortName, *spec.Port)).
		WithEnv(envOf(spec.Env)...).
		WithVolumeMounts(access.Mounts...).
		WithVolumeMounts(tlsMounts(d.clientTLSVolumes())...)

	// The image has no /tmp, and `etcd-agent verify` needs room outside the member's volume.
	if !d.Defaults.isLegacy() && !hasVariable(spec.Env, "TMPDIR") {
		container.WithEnv(corev1ac.EnvVar().WithName("TMPDIR").WithValue(member.RunMount))
	}

	if spec.TLS != nil {
		container.WithVolumeMounts(tlsMount(backupCertVolume))
	}

	return container.WithVolumeMounts(mountsOf(spec.VolumeMounts)...)
}

func hasVariable(variables []corev1.EnvVar, name string) bool {
	return slices.ContainsFunc(variables, func(variable corev1.EnvVar) bool {
		return variable.Name == name
	})
}
