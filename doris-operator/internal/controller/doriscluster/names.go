package doriscluster

import "github.com/quartet-operators/quartet/doris-operator/internal/doris"

// The names and labels in this file are those of Apache's operator, so that its clusters can be adopted.

const (
	ownerLabel     = "app.doris.ownerreference/name"
	componentLabel = "app.kubernetes.io/component"
	clusterLabel   = "app.doris.cluster"
)

func statefulSetName(cluster string, role doris.Role) string {
	return cluster + "-" + string(role)
}

func clientServiceName(cluster string, role doris.Role) string {
	return statefulSetName(cluster, role) + "-service"
}

func peerServiceName(cluster string, role doris.Role) string {
	return statefulSetName(cluster, role) + "-internal"
}

func podSelector(cluster string, role doris.Role) map[string]string {
	return map[string]string{
		ownerLabel:     statefulSetName(cluster, role),
		componentLabel: string(role),
	}
}
