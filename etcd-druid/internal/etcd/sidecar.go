package etcd

import (
	"context"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

// sidecarAnnotation is on a pod whose backup container has been given another image. It holds how often that
// container had restarted before, or sidecarReverted.
const (
	sidecarAnnotation = "etcd.quartet.dev/backup-updated"
	sidecarReverted   = "reverted"
)

func describeSidecar(pod *corev1.Pod) quorum.Sidecar {
	if pod.Annotations[editionAnnotation] != "" || !hasContainer(pod.Spec.Containers, backupContainer) {
		return quorum.SidecarCurrent
	}

	mark := pod.Annotations[sidecarAnnotation]
	if mark == sidecarReverted {
		return quorum.SidecarReverted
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
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == backupContainer {
			return status.RestartCount
		}
	}

	return 0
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
