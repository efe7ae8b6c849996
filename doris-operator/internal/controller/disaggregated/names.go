package disaggregated

import "strings"

// The names and labels in this file are those of Apache's operator, so that its clusters can be adopted.

const (
	clusterLabel   = "app.doris.disaggregated.cluster"
	typeLabel      = "app.doris.disaggregated.type"
	ownerLabel     = "app.doris.disaggregated.ownerreference/name"
	uniqueIDLabel  = "app.doris.disaggregated.cg-uniqueid"
	clusterIDLabel = "app.doris.disaggregated.cc-clusterid"
)

// The values of typeLabel. The first two also end the names of their StatefulSets.
const (
	typeFrontend    = "fe"
	typeMetaService = "ms"
	typeCompute     = "compute"
)

// statefulSetName returns the name of a group's StatefulSet. The group is typeFrontend, typeMetaService or the name of
// a compute group.
func statefulSetName(cluster, group string) string {
	return cluster + "-" + strings.ReplaceAll(group, "_", "-")
}
