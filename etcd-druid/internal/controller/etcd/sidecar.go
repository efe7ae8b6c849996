package etcd

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

// sidecarAnnotation is on a pod whose backup container has been given another image. It holds how often that
// container had restarted before, or one of two words.
const (
	sidecarAnnotation = "etcd.quartet.dev/backup-updated"
	sidecarReverted   = "reverted"
	sidecarFromStart  = "from-start"
)

func describeSidecar(pod *corev1.Pod) quorum.Sidecar {
	if pod.Annotations[editionAnnotation] != "" || !hasContainer(pod.Spec.Containers, backupContainer) {
		return quorum.SidecarCurrent
	}

	mark := pod.Annotations[sidecarAnnotation]
	if mark == sidecarReverted {
		return quorum.SidecarReverted
	}

	if mark == sidecarFromStart {
		return quorum.SidecarUpdated
	}

	restartsBefore, err := strconv.ParseInt(mark, 10, 32)
	if err != nil {
		return quorum.SidecarReleased
	}

	if int64(sidecarRestarts(pod)) > restartsBefore {
		return quorum.SidecarUpdated
	}

	return quorum.SidecarUpdating
}

func sidecarRestarts(pod *corev1.Pod) int32 {
	return pods.ContainerStatus(pod, backupContainer).RestartCount
}

// sidecarImage is the one that pods of version 0.1.0 should back up with, or nothing if they keep theirs.
func (s State) sidecarImage() string {
	if s.Accepted == nil {
		return ""
	}

	image := freshImages(s.Accepted.Spec, s.Defaults).Agent
	if image == s.Accepted.Images.Agent {
		return ""
	}

	return image
}

// sidecarIsProven is true once the pod template can take the new image too. Without that, a pod that Kubernetes
// creates again would sweep the store by the old retention.
func (s State) sidecarIsProven() bool {
	pinned := s.Accepted.Defaults
	if pinned.Edition > 0 || pinned.BackupImage != "" || s.Cluster.BackupImage == "" || !s.statefulSetIsCurrent() {
		return false
	}

	updated := slices.ContainsFunc(s.Cluster.Slots, func(slot quorum.Slot) bool { return slot.Pod.Sidecar == quorum.SidecarUpdated })

	return updated || s.Cluster.Replicas == 0
}

// updatedInPlace reports whether a pod differs from the template only by what updateSidecar brings.
func (d design) updatedInPlace(pod *corev1.Pod) bool {
	revision := d.Defaults.UpdatedInPlace

	return revision != "" && pod.Labels[appsv1.StatefulSetRevisionLabel] == revision && pod.Annotations[trustChecksumAnnotation] == d.TrustChecksum
}

// sidecarAnnotations give a new pod the retention before the operator can, since its configuration has the old.
func (d design) sidecarAnnotations() map[string]string {
	if d.Defaults.BackupImage == "" {
		return nil
	}

	request, err := json.Marshal(member.BackupRequest{Retention: retentionOf(d.GivenBackup)})
	if err != nil {
		panic(fmt.Sprintf("a request holds only plain data: %v", err))
	}

	return map[string]string{sidecarAnnotation: sidecarFromStart, member.BackupRequestAnnotation: string(request)}
}

func updateSidecar(ctx context.Context, pass *component.Pass, pod *corev1.Pod, image string) error {
	return setSidecarImage(ctx, pass, pod, image, fmt.Sprint(sidecarRestarts(pod)))
}

func revertSidecar(ctx context.Context, pass *component.Pass, pod *corev1.Pod, image string) error {
	return setSidecarImage(ctx, pass, pod, image, sidecarReverted)
}

// setSidecarImage has the kubelet restart that one container.
func setSidecarImage(ctx context.Context, pass *component.Pass, pod *corev1.Pod, image, mark string) error {
	changed := pod.DeepCopy()
	metav1.SetMetaDataAnnotation(&changed.ObjectMeta, sidecarAnnotation, mark)

	for i, container := range changed.Spec.Containers {
		if container.Name == backupContainer {
			changed.Spec.Containers[i].Image = image
		}
	}

	return pass.Client.Patch(ctx, changed, client.StrategicMergeFrom(pod, client.MergeFromWithOptimisticLock{}))
}
