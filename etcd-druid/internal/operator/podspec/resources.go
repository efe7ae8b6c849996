package podspec

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// These caps keep a helper from reserving as much as a large etcd. They are above the minimum of an ordinary
// LimitRange.
var (
	maxHelperRequests = corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("250m"),
		corev1.ResourceMemory: resource.MustParse("512Mi"),
	}

	// The cap is higher if there is a limit. The limit shrinks with the request, and must leave room for a restore.
	maxHelperRequestsWithLimit = corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("500m"),
		corev1.ResourceMemory: resource.MustParse("1Gi"),
	}
)

// maxLimitRatio keeps a scaled limit within an int64. No pod can use a limit that is this many times its request.
const maxLimitRatio = 1 << 20

// InitResources returns the resources for an init container, given those of the main container. Any LimitRange or
// quota that admits the main container admits these too, and the pod as a whole asks for no more.
func InitResources(main *corev1.ResourceRequirements) *corev1.ResourceRequirements {
	return &corev1.ResourceRequirements{
		Requests: onlyCPUAndMemory(main.Requests),
		Limits:   onlyCPUAndMemory(main.Limits),
	}
}

// HelperResources returns the resources for a helper that runs at the same time as the main container. It caps the
// requests, and keeps the ratio of each limit to its request, because a LimitRange may bound that ratio.
func HelperResources(main *corev1.ResourceRequirements) *corev1.ResourceRequirements {
	helper := InitResources(main)

	for name, maxRequest := range maxHelperRequests {
		limit, hasLimit := helper.Limits[name]
		if hasLimit {
			maxRequest = maxHelperRequestsWithLimit[name]
		}

		request, hasRequest := helper.Requests[name]
		if !hasRequest {
			// Kubernetes uses the limit as the request if there is only a limit.
			request = limit
		}

		if request.Cmp(maxRequest) <= 0 {
			continue
		}

		helper.Requests[name] = maxRequest

		if hasLimit {
			ratio := limit.AsApproximateFloat64() / request.AsApproximateFloat64()
			helper.Limits[name] = multiply(name, maxRequest, min(ratio, maxLimitRatio))
		}
	}

	return helper
}

// multiply rounds down, to millicores or to bytes.
func multiply(name corev1.ResourceName, amount resource.Quantity, factor float64) resource.Quantity {
	if name == corev1.ResourceCPU {
		millicores := float64(amount.MilliValue()) * factor

		return *resource.NewMilliQuantity(int64(millicores), resource.DecimalSI)
	}

	size := float64(amount.Value()) * factor

	return *resource.NewQuantity(int64(size), resource.BinarySI)
}

// onlyCPUAndMemory leaves out devices and ephemeral storage. With a limit on storage, the kubelet would evict a pod
// that holds a snapshot in its scratch space.
func onlyCPUAndMemory(all corev1.ResourceList) corev1.ResourceList {
	kept := corev1.ResourceList{}

	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		if amount, isSet := all[name]; isSet {
			kept[name] = amount
		}
	}

	return kept
}
