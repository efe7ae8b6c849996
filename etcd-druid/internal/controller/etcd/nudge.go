package etcd

import (
	"context"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// nudgeAnnotation holds when the pod was last nudged, in Unix seconds.
const nudgeAnnotation = "etcd.quartet.dev/nudged"

// nudgeKubelets makes up for a kubelet that has missed a change to a pod's annotations, as a busy one does,
// and would otherwise show the agent its order only a minute or more later. Any further change wakes it.
func nudgeKubelets(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	for _, slot := range s.Cluster.Slots {
		pod := s.Workload.Pods[slot.Ordinal]
		if slot.Report != nil && needsNudge(pod, slot.Report.Seen, s.Now) {
			nudged := pod.DeepCopy()
			metav1.SetMetaDataAnnotation(&nudged.ObjectMeta, nudgeAnnotation, strconv.FormatInt(s.Now.Unix(), 10))

			if err := pass.Client.Patch(ctx, nudged, client.MergeFrom(pod)); client.IgnoreNotFound(err) != nil {
				return outcome.Done(), err
			}
		}
	}

	return outcome.Done(), nil
}

// needsNudge doubles its patience each time, since the kubelet may be down.
func needsNudge(pod *corev1.Pod, seen string, now time.Time) bool {
	const leastPatience = 4
	given := member.Checksum([]byte(pod.Annotations[member.OrderAnnotation]), []byte(pod.Annotations[member.BackupRequestAnnotation]))
	told, err := strconv.ParseInt(pod.Annotations[member.ToldAnnotation], 10, 64)
	nudged, _ := strconv.ParseInt(pod.Annotations[nudgeAnnotation], 10, 64)
	last := max(told, nudged)

	return err == nil && seen != "" && seen != given && now.Unix()-last >= max(leastPatience, last-told)
}
