package pods

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The reasons with which a resource stalls for its pods.
const (
	ReasonRefused    = "PodRefused"
	ReasonNotRunning = "PodNotRunning"
)

// EventsOf lists the events about an object. No cache holds events, so it needs a live reader.
func EventsOf(ctx context.Context, live client.Reader, object client.Object) ([]corev1.Event, error) {
	var list corev1.EventList

	aboutObject := client.MatchingFields{"involvedObject.uid": string(object.GetUID())}

	err := live.List(ctx, &list, client.InNamespace(object.GetNamespace()), aboutObject)
	if err != nil {
		return nil, fmt.Errorf("listing the events of %s: %w", object.GetName(), err)
	}

	return list.Items, nil
}

// Refusal returns why a workload's controller has failed to create a pod, or "" if it has succeeded since.
func Refusal(events []corev1.Event) string {
	failure := newest(events, func(event corev1.Event) bool { return event.Reason == "FailedCreate" })
	success := newest(events, func(event corev1.Event) bool { return event.Reason == "SuccessfulCreate" })

	// A tie counts as a failure. Times are in whole seconds, and a StatefulSet creates a pod's claim in the same
	// second in which the pod is refused.
	if lastSeen(success).After(lastSeen(failure)) {
		return ""
	}

	return messageOf(failure)
}

// Warning returns the latest warning of the kubelet or a volume controller about a pod, or "".
func Warning(events []corev1.Event) string {
	warning := newest(events, func(event corev1.Event) bool {
		// The pod's status tells whether it is still unschedulable.
		return event.Type == corev1.EventTypeWarning && event.Reason != "FailedScheduling"
	})

	if warning.Reason == "" {
		return ""
	}

	return warning.Reason + ": " + messageOf(warning)
}

// newest returns the latest of the wanted events, or the zero value.
func newest(events []corev1.Event, wanted func(corev1.Event) bool) corev1.Event {
	var found corev1.Event

	for _, event := range events {
		if wanted(event) && !lastSeen(event).Before(lastSeen(found)) {
			found = event
		}
	}

	return found
}

// lastSeen covers both APIs through which events are recorded.
func lastSeen(event corev1.Event) time.Time {
	times := []time.Time{event.LastTimestamp.Time, event.EventTime.Time}
	if event.Series != nil {
		times = append(times, event.Series.LastObservedTime.Time)
	}

	return slices.MaxFunc(times, time.Time.Compare)
}

func messageOf(event corev1.Event) string {
	return strings.TrimPrefix(event.Message, "(combined from similar events): ")
}
