package etcd

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/etcd-druid/internal/schedule"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	backupContainer = "backup-restore"
	backupPort      = "backuprestore"
	backupTLSVolume = "backup-restore-server-tls"
)

// backupPins are what the backup container is made from besides the spec.
type backupPins struct {
	FullAfterEvents int64 `json:"fullAfterEvents,omitempty"`
	// HostPath comes from a Local store's Secret.
	HostPath string `json:"hostPath,omitempty"`
}

// hasStore is false for a store that names no provider, as it is for Gardener's operator.
func hasStore(spec v1alpha1.EtcdSpec) bool {
	return spec.Backup.Store != nil && ptr.Deref(spec.Backup.Store.Provider, "") != ""
}

func (s State) storeSecret() *corev1.Secret {
	return s.Secrets[ptr.Deref(s.Etcd.Spec.Backup.Store.SecretRef, corev1.SecretReference{}).Name]
}

func pinBackup(s State) backupPins {
	if !hasStore(s.Etcd.Spec) {
		return backupPins{}
	}

	own := ptr.Deref(s.Etcd.Spec.Backup.SnapshotCompaction, v1alpha1.SnapshotCompactionSpec{})

	return backupPins{
		FullAfterEvents: min(ptr.Deref(own.EventsThreshold, s.Compaction.EventsThreshold), ptr.Deref(own.TriggerFullSnapshotThreshold, s.Compaction.TriggerFullSnapshotThreshold)),
		HostPath:        storeaccess.HostPath(s.storeSecret()),
	}
}

// checkStore judges edits only. A store's Secret that breaks later stops the backups, and nothing else.
func checkStore(s State) field.ErrorList {
	if !hasStore(s.Etcd.Spec) {
		return nil
	}

	return storeaccess.Validate(backupPath.Child("store"), *s.Etcd.Spec.Backup.Store, s.Etcd.Namespace, s.storeSecret())
}

func checkBackup(d design) (problems field.ErrorList) {
	if !hasStore(d.Spec) {
		return nil
	}

	backup := d.Spec.Backup
	server := d.Spec.Etcd

	if _, err := schedule.Parse(string(*backup.FullSnapshotSchedule)); err != nil {
		problems = append(problems, problem(backupPath.Child("fullSnapshotSchedule"), "%v", err))
	}

	if slices.Contains([]int32{*server.ClientPort, *server.ServerPort, *server.WrapperPort}, *backup.Port) {
		problems = append(problems, problem(backupPath.Child("port"),
			"%d is one of etcd's own ports; choose another", *backup.Port))
	}

	if *backup.MaxBackupsLimitBasedGC < 1 {
		problems = append(problems, problem(backupPath.Child("maxBackupsLimitBasedGC"), "would keep no snapshot; use 1 or more"))
	}

	return problems
}

func (d design) storeAccess() storeaccess.Access {
	return storeaccess.For("etcd-backup", *d.Spec.Backup.Store, d.Backup.HostPath, d.userID())
}

func (d design) backupConfig() *member.BackupConfig {
	if !hasStore(d.Spec) {
		return nil
	}

	spec := d.Spec.Backup
	access := d.storeAccess()
	defaults := v1alpha1.EtcdSpec{}.WithDefaults().Backup

	// Generated manifests write zero for what they leave unset.
	orDefault := func(given, otherwise *metav1.Duration) time.Duration {
		return cmp.Or(given.Duration, otherwise.Duration)
	}
	config := &member.BackupConfig{
		Store:           access.Location,
		CredentialsDir:  access.CredentialsDir,
		Owner:           d.Namespace + "/" + d.Name,
		Quota:           d.Spec.Etcd.Quota.Value(),
		FullSchedule:    string(*spec.FullSnapshotSchedule),
		FullTimeout:     orDefault(spec.EtcdSnapshotTimeout, defaults.EtcdSnapshotTimeout),
		FullAfterEvents: d.Backup.FullAfterEvents,
		DeltaLimit:      spec.DeltaSnapshotMemoryLimit.Value(),
		Retention:       d.configuredRetention(),
		LeaderPeriod:    orDefault(spec.LeaderElection.ReelectionPeriod, defaults.LeaderElection.ReelectionPeriod),
		LeaderTimeout:   orDefault(spec.LeaderElection.EtcdConnectionTimeout, defaults.LeaderElection.EtcdConnectionTimeout),
		Port:            *spec.Port,
		Profiling:       *spec.EnableProfiling,
	}

	if *spec.SnapshotCompression.Enabled {
		config.Compression = string(*spec.SnapshotCompression.Policy)
	}

	if spec.DeltaSnapshotPeriod.Duration >= time.Second {
		config.DeltaPeriod = spec.DeltaSnapshotPeriod.Duration
	}

	if spec.TLS != nil {
		config.CertFile = tlsFile(backupTLSVolume, corev1.TLSCertKey)
		config.KeyFile = tlsFile(backupTLSVolume, corev1.TLSPrivateKeyKey)
	}

	return config
}

// addBackup gives backups a container of their own, so that they cannot take etcd's memory or CPU, and
// etcd does not see the store's credentials. It has no probe, since that would take etcd out of service.
func (d design) addBackup(pod *corev1ac.PodSpecApplyConfiguration) {
	if !hasStore(d.Spec) {
		return
	}

	spec := d.Spec.Backup
	access := d.storeAccess()
	backup := d.volumeUser(container(backupContainer, cmp.Or(d.Defaults.BackupImage, d.Images.Agent), spec.Resources)).
		WithCommand("/etcd-agent", "backup").
		WithPorts(port(backupPort, *spec.Port)).
		WithEnv(convertAll[corev1ac.EnvVarApplyConfiguration](spec.Env)...).
		WithVolumeMounts(mount(d.claimTemplate(), member.DataMount), mount(runVolume, member.RunMount), mount(orderVolume, member.OrderMount).WithReadOnly(true)).
		WithVolumeMounts(access.Mounts...)

	if d.Defaults.Edition > 0 && !slices.ContainsFunc(spec.Env, func(variable corev1.EnvVar) bool { return variable.Name == "TMPDIR" }) {
		// The image has no /tmp, and `etcd-agent verify` needs room outside the member's volume.
		backup.WithEnv(corev1ac.EnvVar().WithName("TMPDIR").WithValue(member.RunMount))
	}

	for _, volume := range pod.Volumes {
		if slices.Contains([]string{clientTLS.ca, clientTLS.server, clientTLS.client}, *volume.Name) {
			backup.WithVolumeMounts(tlsVolumeMount(*volume.Name))
		}
	}

	if spec.TLS != nil {
		pod.WithVolumes(secretVolume(backupTLSVolume, spec.TLS.ServerTLSSecretRef.Name, item(corev1.TLSCertKey, corev1.TLSCertKey), item(corev1.TLSPrivateKeyKey, corev1.TLSPrivateKeyKey)))
		backup.WithVolumeMounts(tlsVolumeMount(backupTLSVolume))
	}

	if prepare := storeaccess.PrepareContainer("prepare-store", d.Images.Agent, access); prepare != nil {
		if d.Defaults.Edition > 0 {
			prepare.WithResources(convert[corev1ac.ResourceRequirementsApplyConfiguration](d.initResources()))
		}

		pod.WithInitContainers(prepare)
	}

	pod.WithVolumes(access.Volumes...).WithContainers(backup.WithVolumeMounts(convertAll[corev1ac.VolumeMountApplyConfiguration](spec.VolumeMounts)...))
}

func backupReady(s State) metav1.Condition {
	unknown := func(reason, message string) metav1.Condition {
		return metav1.Condition{
			Type:    v1alpha1.ConditionBackupReady,
			Status:  metav1.ConditionUnknown,
			Reason:  reason,
			Message: message,
		}
	}

	failing := func(reason, message string) metav1.Condition {
		return component.Condition(v1alpha1.ConditionBackupReady, false, reason, message)
	}
	report, leader := s.Cluster.BackupReport()
	switch {
	case s.Cluster.Store == nil:
		return failing("NoProvider", "spec.backup.store.provider is not set, so no backups are taken")
	case leader == "":
		return unknown("NoLeader", "no member leads, so none takes backups")
	case report == nil || report.Store != *s.Cluster.Store:
		return failing("NotRunning", "the leader, "+leader+", does not back up to this store yet. If that lasts beyond the rollout, see its container "+backupContainer)
	case report.State == member.BackupCurrent:
		return component.Condition(v1alpha1.ConditionBackupReady, true, "BackupSucceeded", "snapshots reach "+report.Store.String()+" on time")
	case report.State == member.BackupFailing:
		return failing("BackupFailed", report.Problem)
	case report.State == member.BackupRefused:
		return failing("StoreInUse", report.Problem)
	}

	return unknown("Starting", "the leader is taking up the backups")
}
