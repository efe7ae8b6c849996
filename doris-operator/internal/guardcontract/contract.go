// Package guardcontract holds the names that the operator and doris-guard agree on: where the guard is mounted in
// an FE pod, and the files through which the operator gives it orders.
//
// Both programs import this package, and neither imports the other. It has no logic and imports nothing. Pods
// outlive upgrades of the operator, so the values here must never change.
package guardcontract

const (
	// Program is the path of the guard in the operator's image. An init container runs `Program install DIR` to
	// copy the guard to a volume.
	Program = "/doris-guard"

	// RunMount is where that volume is mounted. An FE's command is
	//
	//	RunMount/doris-guard run --meta-dir DIR -- ENTRYPOINT ARGUMENTS
	RunMount = "/opt/doris-guard/run"

	// OrderMount is where a projected volume with FoundFile and DroppedFile is mounted.
	OrderMount = "/opt/doris-guard/order"

	// FoundAnnotation is a pod annotation. While it is "true", an FE with no metadata may found a new cluster.
	FoundAnnotation = "doris.quartet.dev/may-found"

	// FoundFile holds the value of the pod's FoundAnnotation.
	FoundFile = "found"

	// DroppedFile lists the names of dropped FEs, one on each line. It is a key of a ConfigMap.
	DroppedFile = "dropped"

	// AuthDir has the files username and password, if the pods need a login. Doris's own scripts read them too.
	AuthDir = "/etc/basic_auth"
)
