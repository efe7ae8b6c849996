package etcd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	// edition counts the changes to what a pod gets by default. Version 0.1.0 has none.
	edition = 1
	// editionAnnotation says which one a pod was made by.
	editionAnnotation = "etcd.quartet.dev/defaults"

	// releasedQuota was the default of version 0.1.0, whatever the volume.
	releasedQuota = 8 << 30
)

// podDefaults are the defaults that a cluster has been given. They change only when its pods restart anyway,
// or on request.
type podDefaults struct {
	Edition int `json:"edition,omitempty"`
	// Quota counts unless the spec has one.
	Quota int64 `json:"quota,omitempty"`
	// PeerTLS has the operator issue the peers' certificates, although the spec does not ask for that.
	PeerTLS bool `json:"peerTLS,omitempty"`
	// KeepVersion keeps the default image from converting the data of another version of etcd.
	KeepVersion bool `json:"keepVersion,omitempty"`
	// Handover is how far the peers have come from issued certificates to the spec's own.
	Handover handover `json:"handover,omitempty"`
	// PullSecrets are the operator's, with spaces between them. They count unless the spec has its own.
	PullSecrets string `json:"pullSecrets,omitempty"`
	// AssignedUser leaves the members' user and groups to the platform.
	AssignedUser bool `json:"assignedUser,omitempty"`
	// BackupImage takes the agent's place in the backup container of a cluster from version 0.1.0. Pods of the
	// revision UpdatedInPlace, which is the StatefulSet's from before that, need no restart for it.
	BackupImage    string `json:"backupImage,omitempty"`
	UpdatedInPlace string `json:"updatedInPlace,omitempty"`
}

// apply returns a copy of the spec with these defaults, and all others, filled in.
func (p podDefaults) apply(spec v1alpha1.EtcdSpec) v1alpha1.EtcdSpec {
	spec = *spec.DeepCopy()

	if spec.Etcd.Quota == nil {
		spec.Etcd.Quota = resource.NewQuantity(cmp.Or(p.Quota, releasedQuota), resource.BinarySI)
	}

	if p.Edition == 0 && spec.Etcd.Resources == nil {
		spec.Etcd.Resources = &corev1.ResourceRequirements{Requests: corev1.ResourceList{
			corev1.ResourceCPU:    resource.MustParse("50m"),
			corev1.ResourceMemory: resource.MustParse("128Mi"),
		}}
	}

	if p.Handover != noHandover || p.PeerTLS && spec.Etcd.PeerURLTLS == nil {
		spec.Certificates = cmp.Or(spec.Certificates, &v1alpha1.Certificates{})
		spec.Certificates.Peer = true
	}

	followsEtcd := spec.Backup.Resources == nil && spec.Etcd.Resources != nil

	spec = spec.WithDefaults()
	if p.Edition == 0 {
		return spec
	}

	requestMemory(&spec.Etcd)

	if followsEtcd {
		spec.Backup.Resources = podspec.HelperResources(spec.Etcd.Resources)
	}

	return spec
}

// requestMemory gives the default request to resources that say nothing of memory.
func requestMemory(server *v1alpha1.EtcdConfig) {
	given := server.Resources
	if !given.Requests.Memory().IsZero() || !given.Limits.Memory().IsZero() {
		return
	}

	defaults := v1alpha1.EtcdSpec{Etcd: v1alpha1.EtcdConfig{Quota: server.Quota}}.WithDefaults().Etcd.Resources

	if given.Requests == nil {
		given.Requests = corev1.ResourceList{}
	}

	given.Requests[corev1.ResourceMemory] = *defaults.Requests.Memory()
}

// newestDefaults are those that a spec gets if its pods start or restart now, with that image of etcd.
func (s State) newestDefaults(spec v1alpha1.EtcdSpec, image string) podDefaults {
	server := spec.Etcd

	// Members that run elsewhere, or are reached at addresses without TLS, would not know the CA.
	joins := server.BootstrapWithExistingCluster != nil || s.Intent.Move != nil
	hasPeerURLs := len(server.AdditionalAdvertisePeerURLs) > 0 || server.AdditionalAdvertisedURLs != nil && server.AdditionalAdvertisedURLs.PeerURLs != nil

	// An edit that takes the image out of the spec may mean an upgrade.
	sameVersion := s.Accepted == nil || images.Version(s.Accepted.Images.Etcd).Minor == images.Version(image).Minor

	// Members that have run as our own user were allowed to, and their files are that user's.
	hasOwnUser := s.Accepted != nil && !s.Accepted.Defaults.AssignedUser && s.Intent.ClusterID != 0

	return podDefaults{
		PullSecrets:  strings.Join(s.newestPullSecrets(), " "),
		AssignedUser: s.AssignsUserIDs && !hasOwnUser,
		Edition:      edition,
		Quota:        s.newestQuota(spec),
		PeerTLS:      server.PeerURLTLS == nil && !joins && !hasPeerURLs,
		KeepVersion:  server.Image == nil && sameVersion,
		Handover:     s.handoverFor(spec),
	}
}

// newestPullSecrets gives a running cluster no name that leads nowhere, which would displace those of its
// ServiceAccount. A new cluster gets them all, since its Secrets may still be on their way.
func (s State) newestPullSecrets() []string {
	if s.Accepted == nil {
		return s.PullSecrets
	}

	usable := slices.Concat(strings.Fields(s.Accepted.Defaults.PullSecrets), s.PresentPullSecrets)

	return slices.DeleteFunc(slices.Clone(s.PullSecrets), func(name string) bool { return !slices.Contains(usable, name) })
}

// newestQuota follows the volume, but never falls so far that the database might not fit.
func (s State) newestQuota(spec v1alpha1.EtcdSpec) int64 {
	byVolume := v1alpha1.EtcdSpec{StorageCapacity: spec.StorageCapacity}.WithDefaults().Etcd.Quota.Value()
	if s.Accepted == nil || s.Accepted.Spec.Etcd.Quota != nil || s.Mode != component.Reconciling {
		return byVolume
	}

	size := s.largestDatabase()
	if size > 0 && size <= byVolume/2 {
		return byVolume
	}

	return max(byVolume, cmp.Or(s.Accepted.Defaults.Quota, releasedQuota))
}

// largestDatabase is zero unless a member has said how large its own is.
func (s State) largestDatabase() int64 {
	var largest int64
	for _, report := range s.Reports {
		if report.Database != nil {
			largest = max(largest, report.Database.Size, 1)
		}
	}

	return largest
}

// pendingDefaults names what the cluster's next rollout would bring.
func (s State) pendingDefaults() []string {
	if s.Accepted == nil {
		return nil
	}

	next := *s.Accepted
	next.Defaults = s.newestDefaults(next.Spec, next.Images.Etcd)
	now := newDesign(s.Etcd, *s.Accepted)
	then := newDesign(s.Etcd, next)

	var pending []string
	note := func(differs bool, format string, args ...any) {
		if differs {
			pending = append(pending, fmt.Sprintf(format, args...))
		}
	}

	memory := func(d design) *resource.Quantity { return d.Spec.Etcd.Resources.Requests.Memory() }

	note(now.peerSecurity() == nil && then.peerSecurity() != nil, "TLS between the members")
	note(!now.hasNetworkPolicy() && then.hasNetworkPolicy(), "a NetworkPolicy")
	note(!now.spreads() && then.spreads(), "spreading over nodes and zones")
	note(!now.Spec.Etcd.Quota.Equal(*then.Spec.Etcd.Quota), "a quota of %s", then.Spec.Etcd.Quota)
	note(!memory(now).Equal(*memory(then)), "a memory request of %s", memory(then))
	note(!slices.Equal(now.pullSecrets(), then.pullSecrets()), "the operator's pull secrets")
	note(!now.Defaults.AssignedUser && then.Defaults.AssignedUser, "the user that the platform assigns")
	note(s.hasReleasedSidecar(), "the retention and the store protection of this release")

	return pending
}

func (s State) hasReleasedSidecar() bool {
	return slices.ContainsFunc(s.Cluster.Slots, func(slot quorum.Slot) bool {
		return slot.Pod.Sidecar == quorum.SidecarReleased || slot.Pod.Sidecar == quorum.SidecarReverted
	})
}

func defaultsCurrent(s State) metav1.Condition {
	pending := s.pendingDefaults()
	if len(pending) == 0 {
		return component.Condition(v1alpha1.ConditionDefaultsCurrent, true, "Current", "no safer default waits")
	}

	message := fmt.Sprintf("these come with the next rollout, or on the annotation %s=true: %s",
		v1alpha1.UpdateImagesAnnotation, strings.Join(pending, "; "))

	return component.Condition(v1alpha1.ConditionDefaultsCurrent, false, "NewerDefaults", message)
}
