package etcd

import (
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/shared/component"
)

// maxReplicas is far above any sensible size: every member more makes every write slower.
const maxReplicas = 25

var (
	specPath   = field.NewPath("spec")
	etcdPath   = specPath.Child("etcd")
	backupPath = specPath.Child("backup")
)

// validate finds what the CRD's rules cannot see.
func validate(s State, d design) field.ErrorList {
	problems := slices.Concat(checkRunnable(d), checkMetadata(d), checkVolumes(d), checkEnv(d), checkSecretNamespaces(d), checkPeerChange(s, d), checkBackup(d),
		checkUpkeep(d), checkIssuing(d), checkExisting(s, d), checkQuota(s, d), checkNodeAccess(s, d), checkClientsFrom(d),
		checkPodSettings(d), checkSpecSize(s.Etcd.Spec))
	for _, problem := range append(s.Secrets.check(d.Spec, s.Now), checkStore(s)...) {
		// A file need not hold the Secrets that it refers to.
		if s.Mode != component.Rendering || problem.Type != field.ErrorTypeNotFound {
			problems = append(problems, problem)
		}
	}

	return problems
}

func problem(at *field.Path, format string, args ...any) *field.Error {
	return field.Invalid(at, field.OmitValueType{}, fmt.Sprintf(format, args...))
}

func checkSize(members int) error {
	if members < 0 || members > maxReplicas {
		return fmt.Errorf("%d members are not within 0 to %d", members, maxReplicas)
	}

	return nil
}

func checkRunnable(d design) (problems field.ErrorList) {
	if err := checkSize(int(d.Spec.Replicas)); err != nil {
		problems = append(problems, problem(specPath.Child("replicas"), "%v; use 3 or 5", err))
	}

	if image := d.Spec.Etcd.Image; image != nil && !images.IsGardenerEtcd(*image) {
		if minor, known := images.Minor(*image); known && (minor < 5 || minor > 7) {
			problems = append(problems, problem(etcdPath.Child("image"),
				"etcd 3.%d is not supported; use 3.5, 3.6 or 3.7", minor))
		}
	}

	for _, refused := range unsupportedFields {
		if refused.refuse && refused.isSet(d.Spec) {
			problems = append(problems, problem(field.NewPath(refused.path), "unsupported, since %s. Remove the field", refused.reason))
		}
	}

	return problems
}

func checkMetadata(d design) (problems field.ErrorList) {
	check := func(at *field.Path, labels, annotations map[string]string) {
		found := slices.Concat(metavalidation.ValidateLabels(labels, at.Child("labels")), apivalidation.ValidateAnnotations(annotations, at.Child("annotations")))
		slices.SortFunc(found, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })

		for _, invalid := range found {
			problems = append(problems, problem(field.NewPath(invalid.Field), "%s", invalid.ErrorBody()))
		}
	}

	check(specPath, d.Spec.Labels, d.Spec.Annotations)

	if service := d.Spec.Etcd.ClientService; service != nil {
		check(etcdPath.Child("clientService"), service.Labels, service.Annotations)
	}

	for _, own := range []string{member.OrderAnnotation, member.BackupRequestAnnotation} {
		if _, set := d.Spec.Annotations[own]; set {
			problems = append(problems, problem(specPath.Child("annotations").Key(own), "is the operator's own; remove it"))
		}
	}

	return problems
}

func checkPodSettings(d design) field.ErrorList {
	settings := v1alpha1.PodSettings{
		ImagePullSecrets:          d.Spec.ImagePullSecrets,
		ServiceAccountAnnotations: d.Spec.ServiceAccountAnnotations,
		SchedulingConstraints:     d.Spec.SchedulingConstraints,
		PriorityClassName:         ptr.Deref(d.Spec.PriorityClassName, ""),
	}

	return slices.Concat(
		podspec.CheckSettings(settings),
		podspec.CheckRequests(specPath.Child("etcd", "resources"), d.Spec.Etcd.Resources),
		podspec.CheckRequests(specPath.Child("backup", "resources"), d.Spec.Backup.Resources),
	)
}

func checkVolumes(d design) (problems field.ErrorList) {
	taken := slices.Clone(ownVolumes)
	ownMounts := []string{member.DataMount, member.ConfigMount, member.RunMount, member.OrderMount, tlsMount}
	if hasStore(d.Spec) {
		for _, mount := range d.storeAccess().Mounts {
			taken = append(taken, *mount.Name)
			ownMounts = append(ownMounts, *mount.MountPath)
		}
	}

	if slices.Contains(taken, d.claimTemplate()) {
		problems = append(problems, problem(specPath.Child("volumeClaimTemplate"),
			"%q is the name of one of the operator's own volumes; create the Etcd with another",
			d.claimTemplate()))
	}

	for i, volume := range d.Spec.Volumes {
		if volume.Name == d.claimTemplate() || slices.Contains(taken, volume.Name) {
			problems = append(problems, problem(specPath.Child("volumes").Index(i).Child("name"),
				"%q is taken by one of the operator's own volumes; choose another", volume.Name))
		}
	}

	return slices.Concat(problems, checkMounts(d, etcdPath, d.Spec.Etcd.VolumeMounts, ownMounts), checkMounts(d, backupPath, d.Spec.Backup.VolumeMounts, ownMounts))
}

func checkMounts(
	d design, container *field.Path, mounts []corev1.VolumeMount, ownMounts []string,
) (problems field.ErrorList) {
	for i, mount := range mounts {
		at := container.Child("volumeMounts").Index(i)
		if !slices.ContainsFunc(d.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name }) {
			problems = append(problems, problem(at.Child("name"),
				"there is no volume %q; add it to spec.volumes", mount.Name))
		}

		target := path.Join("/", mount.MountPath) + "/"
		for _, own := range ownMounts {
			if strings.HasPrefix(target, own+"/") {
				problems = append(problems, problem(at.Child("mountPath"),
					"would hide the member's own %s; mount it elsewhere", own))
			}
		}
	}

	return problems
}

func checkEnv(d design) (problems field.ErrorList) {
	for i, variable := range d.Spec.Etcd.Env {
		if slices.Contains([]string{member.PodNameEnv, member.PodNamespaceEnv, member.PodUIDEnv}, variable.Name) {
			problems = append(problems, problem(etcdPath.Child("env").Index(i).Child("name"), "the operator sets %s itself; remove it", variable.Name))
		}
	}

	return problems
}

func checkSecretNamespaces(d design) (problems field.ErrorList) {
	for _, use := range secretUses(d.Spec) {
		if use.Namespace != "" && use.Namespace != d.Namespace {
			problems = append(problems, problem(use.path.Child("namespace"),
				"a Secret must be in the Etcd's own namespace; copy it to %s, and remove this field", d.Namespace))
		}
	}

	return problems
}

// checkPeerChange keeps members from losing each other. Their addresses are in the member list, which
// takes a quorum to change, so no edit may take away one that is known to work.
func checkPeerChange(s State, next design) (problems field.ErrorList) {
	if s.Accepted == nil || s.Intent.Size <= 1 {
		return nil
	}

	const remedy = "while the cluster has several members. Revert it; or scale to 1, change it, and scale out again"
	running := newDesign(s.Etcd, *s.Accepted)
	before := running.agentConfig()
	after := next.agentConfig()
	if before.Peer.Port != after.Peer.Port {
		problems = append(problems, problem(etcdPath.Child("serverPort"), "cannot change "+remedy))
	}

	at := etcdPath.Child("peerUrlTls")
	if next.issues(peerRing) || running.issues(peerRing) {
		at = specPath.Child("certificates", "peer")
	}

	switch {
	case running.Defaults.PeerTLS && !after.Peer.TLS:
		problems = append(problems, problem(at, "the members use TLS by default, which cannot be turned off while there are several. "+
			"Set this field to true, and give them peer URLs with https://"))
	case before.Peer.TLS && !after.Peer.TLS:
		problems = append(problems, problem(at, "TLS between peers cannot be turned off "+remedy))
	case before.Peer.TLS && !running.presentsIssued() && next.presentsIssued():
		problems = append(problems, problem(at, "members would not trust each other's CA, so the issuer cannot change "+remedy))
	}

	for ordinal := range s.Intent.Size {
		pod := next.podName(ordinal)
		urls := after.PeerURLs(pod)
		if !slices.Contains(urls, after.Peer.URL(pod+"."+after.Domain)) && !sets.New(member.WithoutTLS(urls)...).HasAll(member.WithoutTLS(before.PeerURLs(pod))...) {
			at := etcdPath.Child("additionalAdvertisedURLs", "peerURLs")
			return append(problems, problem(at, "with overrideDefaultURL, %s cannot lose a peer URL "+remedy, after.Name(pod)))
		}
	}

	return problems
}
