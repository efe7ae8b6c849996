package etcd

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// The operator gives an agent its orders in annotations of the pod, which the kubelet writes into files.

const (
	// touchedAnnotation holds when the operator last touched the pod to wake its kubelet, in Unix seconds.
	touchedAnnotation = "etcd.quartet.dev/nudged"

	// firstTouchAfterSeconds is how long a kubelet gets to deliver an order by itself.
	firstTouchAfterSeconds = 4
)

// sendToPods writes each message, as JSON, into an annotation of the pod with its ordinal.
func sendToPods[Message any](
	ctx context.Context, pass *component.Pass, running workload, annotation string, messages map[int]Message,
) error {
	for _, ordinal := range slices.Sorted(maps.Keys(messages)) {
		text, err := json.Marshal(messages[ordinal])
		if err != nil {
			return fmt.Errorf("encoding the annotation %s: %w", annotation, err)
		}

		pod := running.Pods[ordinal]

		after := pod.DeepCopy()
		metav1.SetMetaDataAnnotation(&after.ObjectMeta, annotation, string(text))
		after.Annotations[member.OrderTimeAnnotation] = strconv.FormatInt(time.Now().Unix(), 10)

		// This puts the UID into the patch. A UID cannot change, so the patch fails on a later pod of the same name.
		before := pod.DeepCopy()
		before.UID = ""

		if err := pass.Client.Patch(ctx, after, client.MergeFrom(before)); err != nil {
			return err
		}
	}

	return nil
}

// touchPodsWithUnseenOrders changes an annotation of each pod whose agent has not seen its order. A busy kubelet can
// miss a change to a pod, and then delivers the order a minute or more later. Any further change wakes it.
func touchPodsWithUnseenOrders(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	for _, slot := range state.Cluster.Slots {
		pod := state.Workload.Pods[slot.Ordinal]
		if slot.Report == nil || !needsTouch(pod, slot.Report.Seen, state.Now) {
			continue
		}

		touched := pod.DeepCopy()
		metav1.SetMetaDataAnnotation(&touched.ObjectMeta, touchedAnnotation, strconv.FormatInt(state.Now.Unix(), 10))

		err := pass.Client.Patch(ctx, touched, client.MergeFrom(pod))
		if client.IgnoreNotFound(err) != nil {
			return outcome.Outcome{}, err
		}
	}

	return outcome.Done(), nil
}

// needsTouch reports whether an order has waited too long to reach the agent. seenChecksum covers the orders that the
// agent has seen. The wait doubles with each touch, because the kubelet may be down.
func needsTouch(pod *corev1.Pod, seenChecksum string, now time.Time) bool {
	order := []byte(pod.Annotations[member.OrderAnnotation])
	request := []byte(pod.Annotations[member.BackupRequestAnnotation])

	if seenChecksum == "" || seenChecksum == member.Checksum(order, request) {
		return false
	}

	sentAt, err := strconv.ParseInt(pod.Annotations[member.OrderTimeAnnotation], 10, 64)
	if err != nil {
		return false
	}

	// This is 0 for a pod that has never been touched.
	touchedAt, _ := strconv.ParseInt(pod.Annotations[touchedAnnotation], 10, 64)

	lastAttempt := max(sentAt, touchedAt)
	wait := max(firstTouchAfterSeconds, lastAttempt-sentAt)

	return now.Unix()-lastAttempt >= wait
}
