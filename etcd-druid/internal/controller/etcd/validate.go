package etcd

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/storeaccess"
	"github.com/quartet-operators/quartet/etcd-druid/internal/schedule"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	// maxReplicas is far above any sensible size, since every added member makes every write slower.
	maxReplicas = 25

	// The minor versions of etcd 3 that members may run.
	oldestSupportedMinor = 5
	newestSupportedMinor = 7
)

var (
	specPath   = field.NewPath("spec")
	etcdPath   = specPath.Child("etcd")
	backupPath = specPath.Child("backup")
)

// validate finds the mistakes in an edit that the CRD's rules cannot see. next is the cluster after the edit.
func validate(state State, next desiredCluster) field.ErrorList {
	secretProblems := slices.Concat(state.Secrets.checkCertificates(next.Spec, state.Now), checkStore(state))
	if state.Mode == component.Rendering {
		secretProblems = invalid.WithoutNotFound(secretProblems)
	}

	return slices.Concat(
		checkReplicas(next),
		checkImage(next),
		checkRefusedFields(next),
		checkMetadata(next),
		checkVolumes(next),
		checkEnv(next),
		checkSecretNamespaces(next),
		checkPeerChange(state, next),
		checkBackup(next),
		checkDefragmentationSchedule(next),
		checkCertificateHosts(next),
		checkMemberNamesToJoin(next),
		checkEditWhileJoined(state, next),
		checkQuota(state, next),
		checkNodeAccess(state, next),
		checkClientsFrom(next),
		checkPodSettings(next),
		checkSpecSize(state.Etcd.Spec),
		secretProblems,
	)
}

func checkMemberCount(count int) error {
	if count < 0 || count > maxReplicas {
		return fmt.Errorf("%d members are not within 0 to %d", count, maxReplicas)
	}

	return nil
}

func checkReplicas(next desiredCluster) field.ErrorList {
	if err := checkMemberCount(int(next.Spec.Replicas)); err != nil {
		return field.ErrorList{invalid.Field(specPath.Child("replicas"), "%v; use 3 or 5", err)}
	}

	return nil
}

func checkImage(next desiredCluster) field.ErrorList {
	image := next.Spec.Etcd.Image
	if image == nil || images.IsGardenerEtcd(*image) {
		return nil
	}

	minor, isKnown := images.Minor(*image)
	isSupported := minor >= oldestSupportedMinor && minor <= newestSupportedMinor

	if isKnown && !isSupported {
		return field.ErrorList{invalid.Field(etcdPath.Child("image"),
			"etcd 3.%d is not supported; use 3.5, 3.6 or 3.7", minor)}
	}

	return nil
}

func checkSecretNamespaces(next desiredCluster) field.ErrorList {
	var problems field.ErrorList

	for _, use := range secretUses(next.Spec) {
		if use.Namespace != "" && use.Namespace != next.Namespace {
			problems = append(problems, invalid.Field(use.path.Child("namespace"),
				"a Secret must be in the Etcd's own namespace; copy it to %s, and remove this field", next.Namespace))
		}
	}

	return problems
}

// checkStore applies only to edits. If a store's Secret breaks later, that stops the backups and nothing else.
func checkStore(state State) field.ErrorList {
	spec := state.Etcd.Spec
	if !hasStore(spec) {
		return nil
	}

	at := backupPath.Child("store")

	return storeaccess.Validate(at, *spec.Backup.Store, state.Etcd.Namespace, state.storeSecret())
}

func checkBackup(next desiredCluster) field.ErrorList {
	if !hasStore(next.Spec) {
		return nil
	}

	backup := next.Spec.Backup
	server := next.Spec.Etcd

	var problems field.ErrorList

	if _, err := schedule.Parse(string(*backup.FullSnapshotSchedule)); err != nil {
		problems = append(problems, invalid.Field(backupPath.Child("fullSnapshotSchedule"), "%v", err))
	}

	etcdPorts := []int32{*server.ClientPort, *server.ServerPort, *server.WrapperPort}
	if slices.Contains(etcdPorts, *backup.Port) {
		problems = append(problems, invalid.Field(backupPath.Child("port"),
			"%d is one of etcd's own ports; choose another", *backup.Port))
	}

	if *backup.MaxBackupsLimitBasedGC < 1 {
		problems = append(problems, invalid.Field(backupPath.Child("maxBackupsLimitBasedGC"),
			"would keep no snapshot; use 1 or more"))
	}

	return problems
}

func checkDefragmentationSchedule(next desiredCluster) field.ErrorList {
	if _, err := next.defragmentationSchedule(); err != nil {
		return field.ErrorList{invalid.Field(etcdPath.Child("defragmentationSchedule"), "%v", err)}
	}

	return nil
}

func checkCertificateHosts(next desiredCluster) field.ErrorList {
	if next.Spec.Certificates == nil {
		return nil
	}

	var problems field.ErrorList

	for i, host := range next.Spec.Certificates.Hosts {
		if !isValidHost(normalizeHost(host)) {
			problems = append(problems, invalid.Field(specPath.Child("certificates", "hosts").Index(i),
				"must be a DNS name or an IP address, with no scheme or port"))
		}
	}

	return problems
}
