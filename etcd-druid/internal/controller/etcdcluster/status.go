package etcdcluster

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
)

const clientPort = 2379

// Endpoints are where a cluster's clients connect. With a template, they follow from the Service's port
// called client, and have no scheme, since only the template knows that.
func Endpoints(cluster *v1beta1.EtcdCluster) string {
	spec := cluster.Spec
	if spec.Template == nil {
		return fmt.Sprintf("https://%s-client.%s.svc:%d", cluster.Name, cluster.Namespace, clientPort)
	}

	port := int32(clientPort)
	first := int32(0)

	for _, offered := range spec.Ports {
		// A headless Service translates no ports.
		if offered.Name == "client" && offered.TargetPort.IntVal != 0 {
			port = offered.TargetPort.IntVal
		} else if offered.Name == "client" {
			port = offered.Port
		}
	}

	if spec.Ordinals != nil {
		first = spec.Ordinals.Start
	}

	const mostListed = 9
	var endpoints []string
	for i := range min(ptr.Deref(spec.Replicas, 1), mostListed) {
		endpoints = append(endpoints, fmt.Sprintf("%s-%d.%s.%s.svc:%d", statefulSetName(cluster), first+i, spec.ServiceName, cluster.Namespace, port))
	}

	return strings.Join(endpoints, ",")
}

func writeStatus(cluster *v1beta1.EtcdCluster, s State, report component.Report) []metav1.Condition {
	status := v1beta1.EtcdClusterStatus{Progress: cluster.Status.Progress}
	conditions := []metav1.Condition{idleFields(s).Condition()}
	switch {
	case s.StatefulSet != nil:
		from := s.StatefulSet.Status
		status.Replicas = from.Replicas
		status.ReadyReplicas = from.ReadyReplicas
		status.AvailableReplicas = from.AvailableReplicas
		status.CurrentReplicas = from.CurrentReplicas
		status.UpdatedReplicas = from.UpdatedReplicas
		status.CurrentRevision = from.CurrentRevision
		status.UpdateRevision = from.UpdateRevision
		status.CollisionCount = from.CollisionCount
		status.Endpoints = Endpoints(cluster)
	case s.Etcd != nil:
		from := s.Etcd.Status
		status.Replicas = from.Replicas
		status.ReadyReplicas = from.ReadyReplicas
		status.AvailableReplicas = from.ReadyReplicas
		status.CurrentReplicas = from.CurrentReplicas
		status.UpdatedReplicas = from.CurrentReplicas
		status.Endpoints = Endpoints(cluster)
		status.ClientSecretName = v1alpha1.ClientSecretName(cluster.Name)

		if !report.Deleting {
			conditions = append(conditions, mirror(s.Etcd, report)...)
		}
	}

	status.Ready = fmt.Sprintf("%d/%d", status.ReadyReplicas, s.replicas())
	cluster.Status = status

	return conditions
}

// mirror passes on the Etcd's conditions, but for those about a spec, which are this resource's own.
func mirror(etcd *v1alpha1.Etcd, report component.Report) (conditions []metav1.Condition) {
	for _, condition := range etcd.GetConditions() {
		switch condition.Type {
		case v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled, v1alpha1.ConditionFieldsSupported, v1alpha1.ConditionSpecAccepted:
			continue
		case v1alpha1.ConditionReady:
			cause := report.Outcome()
			if condition.Status != metav1.ConditionTrue && !cause.Done() && !strings.Contains(cause.Message, condition.Message) {
				condition.Message += "; " + cause.Message
			}
		}

		conditions = append(conditions, condition)
	}

	return conditions
}

func describe(cluster *v1beta1.EtcdCluster) []component.Branch {
	members := component.Branch{Text: "Members: " + cluster.Status.Ready + " ready"}
	for _, line := range [][2]string{
		{"Endpoints: ", cluster.Status.Endpoints},
		{"Client Secret: ", cluster.Status.ClientSecretName},
	} {
		if line[1] != "" {
			members.Branches = append(members.Branches, component.Branch{Text: line[0] + line[1]})
		}
	}

	return []component.Branch{members}
}
