package etcdcluster

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// notMirrored are the conditions about the Etcd's spec. The EtcdCluster does not copy them, because it reports on
// its own spec.
var notMirrored = []string{
	v1alpha1.ConditionReconciling,
	v1alpha1.ConditionStalled,
	v1alpha1.ConditionFieldsSupported,
	v1alpha1.ConditionSpecAccepted,
}

func writeStatus(cluster *v1beta1.EtcdCluster, state State, report component.Report) []metav1.Condition {
	var status v1beta1.EtcdClusterStatus

	switch {
	case state.StatefulSet != nil:
		status = statusFromStatefulSet(cluster, state.StatefulSet.Status)
	case state.Etcd != nil:
		status = statusFromEtcd(cluster, state.Etcd.Status)
	}

	status.Progress = cluster.Status.Progress
	status.Ready = fmt.Sprintf("%d/%d", status.ReadyReplicas, state.replicas())
	cluster.Status = status

	if state.Etcd == nil || report.Deleting {
		return nil
	}

	return mirrorConditions(state.Etcd, report)
}

func statusFromStatefulSet(cluster *v1beta1.EtcdCluster, from appsv1.StatefulSetStatus) v1beta1.EtcdClusterStatus {
	return v1beta1.EtcdClusterStatus{
		Endpoints:         Endpoints(cluster),
		Replicas:          from.Replicas,
		ReadyReplicas:     from.ReadyReplicas,
		AvailableReplicas: from.AvailableReplicas,
		CurrentReplicas:   from.CurrentReplicas,
		UpdatedReplicas:   from.UpdatedReplicas,
		CurrentRevision:   from.CurrentRevision,
		UpdateRevision:    from.UpdateRevision,
		CollisionCount:    from.CollisionCount,
	}
}

func statusFromEtcd(cluster *v1beta1.EtcdCluster, from v1alpha1.EtcdStatus) v1beta1.EtcdClusterStatus {
	return v1beta1.EtcdClusterStatus{
		Endpoints:         Endpoints(cluster),
		ClientSecretName:  v1alpha1.ClientSecretName(cluster.Name),
		Replicas:          from.Replicas,
		ReadyReplicas:     from.ReadyReplicas,
		AvailableReplicas: from.ReadyReplicas,
		CurrentReplicas:   from.CurrentReplicas,
		UpdatedReplicas:   from.CurrentReplicas,
	}
}

// mirrorConditions passes on the Etcd's conditions about the cluster's health.
func mirrorConditions(etcd *v1alpha1.Etcd, report component.Report) []metav1.Condition {
	var mirrored []metav1.Condition

	for _, condition := range etcd.GetConditions() {
		if slices.Contains(notMirrored, condition.Type) {
			continue
		}

		if condition.Type == v1alpha1.ConditionReady && condition.Status != metav1.ConditionTrue {
			condition.Message = withCause(condition.Message, report.Outcome())
		}

		mirrored = append(mirrored, condition)
	}

	return mirrored
}

// withCause adds what the operator is waiting for, unless that would only repeat the message.
func withCause(message string, cause outcome.Outcome) string {
	if cause.Done() || strings.Contains(cause.Message, message) {
		return message
	}

	return message + "; " + cause.Message
}

// describe returns the members' branch of the status command.
func describe(cluster *v1beta1.EtcdCluster) []component.Branch {
	status := cluster.Status
	members := component.Branch{Text: "Members: " + status.Ready + " ready"}

	if status.Endpoints != "" {
		members.Branches = append(members.Branches, component.Branch{Text: "Endpoints: " + status.Endpoints})
	}

	if status.ClientSecretName != "" {
		members.Branches = append(members.Branches, component.Branch{Text: "Client Secret: " + status.ClientSecretName})
	}

	return []component.Branch{members}
}
