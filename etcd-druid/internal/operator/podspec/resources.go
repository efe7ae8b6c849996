// Package podspec fits the operator's pods to their namespace: its quotas, registry, mesh, identities and nodes.
package podspec

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// These are above the floor of an ordinary LimitRange, and keep a helper from reserving as much as a large etcd.
var (
	largestRequests = corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("250m"),
		corev1.ResourceMemory: resource.MustParse("512Mi"),
	}
	// A limit shrinks with its request, and must leave room for a restore.
	largestLimitedRequests = corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("500m"),
		corev1.ResourceMemory: resource.MustParse("1Gi"),
	}
)

// Before returns the resources of an init container that runs before the given container. Any LimitRange or quota that
// admits the one admits the other, and the pod as a whole asks for no more.
func Before(main *corev1.ResourceRequirements) *corev1.ResourceRequirements {
	return &corev1.ResourceRequirements{Requests: cpuAndMemory(main.Requests), Limits: cpuAndMemory(main.Limits)}
}

// Beside returns the resources of a helper that runs at the same time as the given container. It keeps the ratio of
// each limit to its request, which a LimitRange may bound.
func Beside(main *corev1.ResourceRequirements) *corev1.ResourceRequirements {
	helper := Before(main)

	for name, largest := range largestRequests {
		limit, isLimited := helper.Limits[name]
		if isLimited {
			largest = largestLimitedRequests[name]
		}

		request, isRequested := helper.Requests[name]
		if !isRequested {
			// Kubernetes takes a lone limit for the request too.
			request = limit
		}

		if request.Cmp(largest) <= 0 {
			continue
		}

		helper.Requests[name] = largest
		if isLimited {
			helper.Limits[name] = times(name, largest, limit.AsApproximateFloat64()/request.AsApproximateFloat64())
		}
	}

	return helper
}

// times rounds down, to millicores or bytes. No pod can use a larger factor than the bound, which keeps the result in range.
func times(name corev1.ResourceName, amount resource.Quantity, factor float64) resource.Quantity {
	factor = min(factor, 1<<20)

	if name == corev1.ResourceCPU {
		return *resource.NewMilliQuantity(int64(float64(amount.MilliValue())*factor), resource.DecimalSI)
	}

	return *resource.NewQuantity(int64(float64(amount.Value())*factor), resource.BinarySI)
}

// cpuAndMemory leaves out devices, and a limit on storage, for which a pod with a snapshot in its scratch space is evicted.
func cpuAndMemory(all corev1.ResourceList) corev1.ResourceList {
	kept := corev1.ResourceList{}

	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		if amount, stated := all[name]; stated {
			kept[name] = amount
		}
	}

	return kept
}
