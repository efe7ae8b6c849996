package operator

import "k8s.io/apimachinery/pkg/util/validation"

// Name is the operator's field manager, the value of ManagedByLabel on its children, and its name in events.
const Name = "etcd-druid"

// The recommended Kubernetes labels that the operator sets.
const (
	NameLabel      = "app.kubernetes.io/name"
	ComponentLabel = "app.kubernetes.io/component"
	ManagedByLabel = "app.kubernetes.io/managed-by"
	// PartOfLabel holds the name of an Etcd, which selects its pods by it. The pod of a Job must never have it.
	PartOfLabel = "app.kubernetes.io/part-of"
)

// IsObjectName reports whether a Secret, a ServiceAccount or a similar object could have this name.
func IsObjectName(name string) bool {
	return len(validation.IsDNS1123Subdomain(name)) == 0
}
