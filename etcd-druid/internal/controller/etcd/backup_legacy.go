package etcd

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/pods"
)

// The pods of a legacy cluster get the current backup container without a restart of etcd. The operator changes
// the image of that one container in each running pod, and then in the pod template.

// sidecarAnnotation is on a legacy pod whose backup container has been given another image. Its value is how often
// that container had restarted before, or one of the two words below.
const (
	sidecarAnnotation = "etcd.quartet.dev/backup-updated"

	// sidecarReverted means that the container has been given its old image back.
	sidecarReverted = "reverted"
	// sidecarFromStart means that the pod was created with the new image.
	sidecarFromStart = "from-start"
)

func describeSidecar(pod *corev1.Pod) quorum.SidecarState {
	isLegacyPod := pod.Annotations[editionAnnotation] == ""
	if !isLegacyPod || !hasContainer(pod.Spec.Containers, backupContainer) {
		return quorum.SidecarCurrent
	}

	mark := pod.Annotations[sidecarAnnotation]

	switch mark {
	case sidecarReverted:
		return quorum.SidecarReverted
	case sidecarFromStart:
		return quorum.SidecarUpdated
	}

	restartsBefore, err := strconv.ParseInt(mark, 10, 32)
	if err != nil {
		return quorum.SidecarOutdated
	}

	// The kubelet restarts a container to give it a new image.
	if int64(sidecarRestarts(pod)) > restartsBefore {
		return quorum.SidecarUpdated
	}

	return quorum.SidecarUpdating
}

func sidecarRestarts(pod *corev1.Pod) int32 {
	return pods.ContainerStatus(pod, backupContainer).RestartCount
}

// hasLegacySidecar reports whether any pod still runs the backup container of release 0.1.0.
func (s State) hasLegacySidecar() bool {
	return slices.ContainsFunc(s.Cluster.Slots, func(slot quorum.Slot) bool {
		return slot.Pod.Sidecar == quorum.SidecarOutdated || slot.Pod.Sidecar == quorum.SidecarReverted
	})
}

// newerSidecarImage returns the image that legacy pods should back up with, or "" if they keep the one they have.
func (s State) newerSidecarImage() string {
	if s.Accepted == nil {
		return ""
	}

	image := imagesForNewCluster(s.Accepted.Spec, s.DefaultImages).Agent
	if image == s.Accepted.Images.Agent {
		return ""
	}

	return image
}

// canPinSidecarImage reports whether the pod template can take the new image too. That is so once a pod runs it,
// or if the cluster is hibernated and has no pod to try it on.
func (s State) canPinSidecarImage() bool {
	pinned := s.Accepted.Defaults
	if !pinned.isLegacy() || pinned.BackupImage != "" {
		return false
	}

	if s.Cluster.BackupImage == "" || !s.statefulSetIsCurrent() {
		return false
	}

	runsInAPod := slices.ContainsFunc(s.Cluster.Slots, func(slot quorum.Slot) bool {
		return slot.Pod.Sidecar == quorum.SidecarUpdated
	})

	return runsInAPod || s.Cluster.Replicas == 0
}

// isUpdatedInPlace reports whether a pod differs from the template only by the backup container's image.
func (d desiredCluster) isUpdatedInPlace(pod *corev1.Pod) bool {
	revision := d.Defaults.UpdatedInPlace
	if revision == "" || pod.Labels[appsv1.StatefulSetRevisionLabel] != revision {
		return false
	}

	return pod.Annotations[trustChecksumAnnotation] == d.TrustChecksum
}

// updatedSidecarAnnotations give a new legacy pod the current retention from its start. Its configuration file
// still has the old one.
func (d desiredCluster) updatedSidecarAnnotations() map[string]string {
	if d.Defaults.BackupImage == "" {
		return nil
	}

	request := convert.Must[json.RawMessage](member.BackupRequest{Retention: retentionOf(d.BackupAsWritten)})

	return map[string]string{
		sidecarAnnotation:              sidecarFromStart,
		member.BackupRequestAnnotation: string(request),
	}
}

func updateSidecar(ctx context.Context, pass *component.Pass, pod *corev1.Pod, image string) error {
	restartsBefore := strconv.Itoa(int(sidecarRestarts(pod)))

	return setSidecarImage(ctx, pass, pod, image, restartsBefore)
}

func revertSidecar(ctx context.Context, pass *component.Pass, pod *corev1.Pod, image string) error {
	return setSidecarImage(ctx, pass, pod, image, sidecarReverted)
}

// setSidecarImage makes the kubelet restart the backup container alone. mark is the value for sidecarAnnotation.
func setSidecarImage(ctx context.Context, pass *component.Pass, pod *corev1.Pod, image, mark string) error {
	changed := pod.DeepCopy()
	metav1.SetMetaDataAnnotation(&changed.ObjectMeta, sidecarAnnotation, mark)

	if container := pods.Container(&changed.Spec, backupContainer); container != nil {
		container.Image = image
	}

	return pass.Client.Patch(ctx, changed, client.StrategicMergeFrom(pod, client.MergeFromWithOptimisticLock{}))
}
