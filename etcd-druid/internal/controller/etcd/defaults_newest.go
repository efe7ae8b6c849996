package etcd

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
)

// newestDefaults returns the defaults that a spec gets if its pods start or restart now, with that image of etcd.
func (s State) newestDefaults(spec v1alpha1.EtcdSpec, etcdImage string) pinnedDefaults {
	return pinnedDefaults{
		Edition:       currentEdition,
		Quota:         s.newestQuota(spec),
		PeerTLS:       s.canDefaultToPeerTLS(spec),
		KeepVersion:   spec.Etcd.Image == nil && s.keepsMinorVersion(etcdImage),
		PeerMigration: s.migrationStageAfterEdit(spec),
		PullSecrets:   strings.Join(s.newestPullSecrets(), " "),
		AssignedUser:  s.AssignsUserIDs && !s.hasRunAsOwnUser(),
	}
}

func (s State) canDefaultToPeerTLS(spec v1alpha1.EtcdSpec) bool {
	server := spec.Etcd
	if server.PeerURLTLS != nil {
		return false
	}

	// Members that run elsewhere would not know the operator's CA.
	if server.BootstrapWithExistingCluster != nil || s.Intent.Move != nil {
		return false
	}

	// The spec's own peer URLs start with http://, since it asks for no peer TLS.
	if len(server.AdditionalAdvertisePeerURLs) > 0 {
		return false
	}

	return server.AdditionalAdvertisedURLs == nil || server.AdditionalAdvertisedURLs.PeerURLs == nil
}

// keepsMinorVersion reports whether the image has the same minor version as the accepted one. An edit that removes
// spec.etcd.image may change it, if the default image is newer.
func (s State) keepsMinorVersion(etcdImage string) bool {
	if s.Accepted == nil {
		return true
	}

	return images.Version(s.Accepted.Images.Etcd).Minor == images.Version(etcdImage).Minor
}

// hasRunAsOwnUser reports whether the members have served as the operator's fixed user. The platform then allows
// that user, and the files on the volumes belong to it.
func (s State) hasRunAsOwnUser() bool {
	if s.Accepted == nil || s.Accepted.Defaults.AssignedUser {
		return false
	}

	return s.Intent.ClusterID != 0
}

// newestPullSecrets returns the operator's pull secrets that the pods should name.
func (s State) newestPullSecrets() []string {
	// A new cluster gets them all, because they may not have been copied to its namespace yet.
	if s.Accepted == nil {
		return s.Settings.PullSecrets
	}

	// A running cluster gains no name of a missing Secret. A pod that names any loses those of its ServiceAccount.
	alreadyNamed := strings.Fields(s.Accepted.Defaults.PullSecrets)

	var usable []string

	for _, name := range s.Settings.PullSecrets {
		if slices.Contains(alreadyNamed, name) || slices.Contains(s.PresentPullSecrets, name) {
			usable = append(usable, name)
		}
	}

	return usable
}

// newestQuota follows the size of the volume, but never falls so far that the database might not fit.
func (s State) newestQuota(spec v1alpha1.EtcdSpec) int64 {
	onlyVolume := v1alpha1.EtcdSpec{StorageCapacity: spec.StorageCapacity}
	quotaForVolume := onlyVolume.WithDefaults().Etcd.Quota.Value()

	hasDefaultQuota := s.Accepted != nil && s.Accepted.Spec.Etcd.Quota == nil
	if !hasDefaultQuota || s.isPreview() {
		return quotaForVolume
	}

	databaseSize := s.largestDatabase()
	if databaseSize > 0 && databaseSize <= quotaForVolume/2 {
		return quotaForVolume
	}

	return max(quotaForVolume, s.Accepted.Defaults.quota())
}

// largestDatabase returns the largest size that a member reports. It is 0 only if no member reports a size.
func (s State) largestDatabase() int64 {
	var largest int64

	for _, report := range s.Reports {
		if report.Database != nil {
			// A reported size of 0 counts as 1, so that it differs from no report.
			largest = max(largest, report.Database.Size, 1)
		}
	}

	return largest
}

func defaultsCurrentCondition(state State) metav1.Condition {
	pending := pendingDefaults(state)
	if len(pending) == 0 {
		return trueCondition(v1alpha1.ConditionDefaultsCurrent, "Current", "no safer default is pending")
	}

	message := fmt.Sprintf("these come with the next rollout, or on the annotation %s=true: %s",
		v1alpha1.UpdateImagesAnnotation, strings.Join(pending, "; "))

	return falseCondition(v1alpha1.ConditionDefaultsCurrent, "NewerDefaults", message)
}

// pendingDefaults names what the cluster's next rollout would bring.
func pendingDefaults(state State) []string {
	if state.Accepted == nil {
		return nil
	}

	updated := *state.Accepted
	updated.Defaults = state.newestDefaults(updated.Spec, updated.Images.Etcd)

	current := state.acceptedCluster()
	next := newDesiredCluster(state.Etcd, updated)

	var pending []string

	if current.peerTLS() == nil && next.peerTLS() != nil {
		pending = append(pending, "TLS between the members")
	}

	if !current.hasNetworkPolicy() && next.hasNetworkPolicy() {
		pending = append(pending, "a NetworkPolicy")
	}

	if !current.spreadsMembers() && next.spreadsMembers() {
		pending = append(pending, "spreading over nodes and zones")
	}

	if quota := next.Spec.Etcd.Quota; !current.Spec.Etcd.Quota.Equal(*quota) {
		pending = append(pending, "a quota of "+quota.String())
	}

	if memory := next.memoryRequest(); !current.memoryRequest().Equal(*memory) {
		pending = append(pending, "a memory request of "+memory.String())
	}

	if !slices.Equal(current.pullSecrets(), next.pullSecrets()) {
		pending = append(pending, "the operator's pull secrets")
	}

	if !current.Defaults.AssignedUser && next.Defaults.AssignedUser {
		pending = append(pending, "the user that the platform assigns")
	}

	if state.hasLegacySidecar() {
		pending = append(pending, "the retention and the store protection of this release")
	}

	return pending
}

func (d desiredCluster) memoryRequest() *resource.Quantity {
	return d.Spec.Etcd.Resources.Requests.Memory()
}
