package csi

import "strconv"

// ClusterIDInHandle returns the cluster ID in the handle of a volume or a snapshot, or "" if there is none.
//
// A handle is VERSION-LENGTH-ID-POOL-UUID. The ID may contain hyphens, so it is found by its length, which is four
// hexadecimal digits.
func ClusterIDInHandle(handle string) string {
	const (
		lengthStart = len("0001-")
		lengthEnd   = len("0001-0020")
		idStart     = len("0001-0020-")
	)

	if len(handle) < idStart {
		return ""
	}

	length, err := strconv.ParseUint(handle[lengthStart:lengthEnd], 16, 16)
	if err != nil {
		return ""
	}

	idEnd := idStart + int(length)
	if idEnd > len(handle) {
		return ""
	}

	return handle[idStart:idEnd]
}
