package etcd

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
)

// podImages are the two images of a member's pod.
type podImages struct {
	Etcd  string `json:"etcd"`
	Agent string `json:"agent"`
}

// imagesInSpec returns the images that the spec names. Either may be empty.
func imagesInSpec(spec v1alpha1.EtcdSpec) podImages {
	return podImages{Etcd: ptr.Deref(spec.Etcd.Image, ""), Agent: ptr.Deref(spec.Backup.Image, "")}
}

// imagesForNewCluster returns the images that a new cluster with this spec would run.
func imagesForNewCluster(spec v1alpha1.EtcdSpec, defaults images.Defaults) podImages {
	chosen := imagesInSpec(spec)

	switch {
	case chosen.Etcd == "":
		chosen.Etcd = defaults.Etcd
	case images.IsGardenerEtcd(chosen.Etcd):
		// Gardener's wrapper embeds etcd 3.4 or 3.5, and 3.5 opens the data of both.
		chosen.Etcd = defaults.Etcd35
	}

	if chosen.Agent == "" || images.IsGardenerSidecar(chosen.Agent) {
		chosen.Agent = defaults.Agent
	}

	return chosen
}

// imagesAfterEdit returns the images that a running cluster gets with an edited spec: pinned if it keeps its default
// images, and newest if it moves to the operator's current ones.
func imagesAfterEdit(spec v1alpha1.EtcdSpec, before acceptedSpec, defaults images.Defaults) (pinned, newest podImages) {
	named := imagesInSpec(spec)
	wanted := imagesForNewCluster(spec, defaults)
	wantedBefore := imagesForNewCluster(before.Spec, defaults)

	pinned = wanted
	newest = wanted

	agentStaysDefault := wanted.Agent == wantedBefore.Agent && wanted.Agent != named.Agent
	if agentStaysDefault {
		pinned.Agent = before.Images.Agent
	}

	etcdStaysDefault := wanted.Etcd == wantedBefore.Etcd && wanted.Etcd != named.Etcd
	if etcdStaysDefault {
		pinned.Etcd = before.Images.Etcd

		// A default never moves etcd to another minor version, because that cannot be undone.
		if !isSameKnownMinor(pinned.Etcd, wanted.Etcd) {
			newest.Etcd = pinned.Etcd
		}
	}

	return pinned, newest
}

func isSameKnownMinor(image, other string) bool {
	minor, isKnown := images.Minor(image)

	return isKnown && minor == images.Version(other).Minor
}

// describeReplacedImages says which of Gardener's images the spec names, and what runs in their place.
func describeReplacedImages(accepted acceptedSpec) []string {
	named := imagesInSpec(accepted.Spec)

	var sentences []string

	if images.IsGardenerEtcd(named.Etcd) {
		sentences = append(sentences, fmt.Sprintf(
			"spec.etcd.image names Gardener's %s; members run %s instead", named.Etcd, accepted.Images.Etcd))
	}

	if images.IsGardenerSidecar(named.Agent) {
		sentences = append(sentences, fmt.Sprintf(
			"spec.backup.image names Gardener's %s; members run the agent of %s instead",
			named.Agent, accepted.Images.Agent))
	}

	return sentences
}

func imagesCurrentCondition(state State) metav1.Condition {
	if pending := pendingImages(state); len(pending) > 0 {
		return falseCondition(v1alpha1.ConditionImagesCurrent, "NewerDefaults", strings.Join(pending, "; "))
	}

	return trueCondition(v1alpha1.ConditionImagesCurrent, "Current", "no newer default image is pending")
}

// pendingImages says how the running images differ from the operator's current defaults.
func pendingImages(state State) []string {
	accepted := state.Accepted
	if accepted == nil {
		return nil
	}

	running := accepted.Images
	_, next := imagesAfterEdit(accepted.Spec, *accepted, state.DefaultImages)

	var sentences []string

	if running.Agent != next.Agent {
		sentences = append(sentences, describeImageUpdate(running.Agent, next.Agent))
	}

	if running.Etcd != next.Etcd {
		sentences = append(sentences, describeImageUpdate(running.Etcd, next.Etcd))
	}

	if forNewCluster := imagesForNewCluster(accepted.Spec, state.DefaultImages); next.Etcd != forNewCluster.Etcd {
		sentences = append(sentences, fmt.Sprintf(
			"%s stays, since the default %s may be another minor version; set spec.etcd.image to move",
			running.Etcd, forNewCluster.Etcd))
	}

	return sentences
}

func describeImageUpdate(from, to string) string {
	return fmt.Sprintf("%s is replaced by %s with the next rollout, or on the annotation %s=true",
		from, to, v1alpha1.UpdateImagesAnnotation)
}
