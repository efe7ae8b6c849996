package etcd

import (
	"fmt"

	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
)

// podImages are the two images of a member's pod.
type podImages struct {
	Etcd  string `json:"etcd"`
	Agent string `json:"agent"`
}

// freshImages are those that a new cluster with this spec would run. Gardener's wrapper embeds etcd 3.4
// or 3.5, and 3.5 opens the data of both.
func freshImages(spec v1alpha1.EtcdSpec, defaults images.Defaults) podImages {
	result := podImages{Etcd: ptr.Deref(spec.Etcd.Image, ""), Agent: ptr.Deref(spec.Backup.Image, "")}
	if result.Etcd == "" {
		result.Etcd = defaults.Etcd
	} else if images.IsGardenerEtcd(result.Etcd) {
		result.Etcd = defaults.Etcd35
	}

	if result.Agent == "" || images.IsGardenerSidecar(result.Agent) {
		result.Agent = defaults.Agent
	}

	return result
}

// followDefaults returns the images for a spec if the defaults stay pinned, and if they move. A default
// never moves etcd to another minor version, because there is no way back from that.
func followDefaults(spec v1alpha1.EtcdSpec, before acceptedSpec, defaults images.Defaults) (pinned, newest podImages) {
	newest = freshImages(spec, defaults)
	pinned = newest
	wasFresh := freshImages(before.Spec, defaults)
	if newest.Agent == wasFresh.Agent && newest.Agent != ptr.Deref(spec.Backup.Image, "") {
		pinned.Agent = before.Images.Agent
	}

	if newest.Etcd == wasFresh.Etcd && newest.Etcd != ptr.Deref(spec.Etcd.Image, "") {
		pinned.Etcd = before.Images.Etcd
		from, fromKnown := images.Minor(pinned.Etcd)
		if to, toKnown := images.Minor(newest.Etcd); !fromKnown || !toKnown || from != to {
			newest.Etcd = pinned.Etcd
		}
	}

	return pinned, newest
}

// imageMappings say which of Gardener's images the spec names, and what runs in their place.
func imageMappings(accepted acceptedSpec) (sentences []string) {
	if image := ptr.Deref(accepted.Spec.Etcd.Image, ""); images.IsGardenerEtcd(image) {
		sentences = append(sentences, fmt.Sprintf(
			"spec.etcd.image names Gardener's %s; members run %s instead", image, accepted.Images.Etcd))
	}

	if image := ptr.Deref(accepted.Spec.Backup.Image, ""); images.IsGardenerSidecar(image) {
		sentences = append(sentences, fmt.Sprintf(
			"spec.backup.image names Gardener's %s; members run the agent of %s instead",
			image, accepted.Images.Agent))
	}

	return sentences
}
