package capi

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

type fields = foreignkind.Fields

// Owned are retained, since Cluster API makes itself their owner, and takes them down in its own order.
func Owned() []component.Kind {
	kinds := []component.Kind{{Object: &corev1.ConfigMap{}, Retain: true}, {Object: &corev1.Secret{}, Retain: true}}
	for _, kind := range Kinds {
		kinds = append(kinds, component.Kind{Object: kind.New(), Optional: true, Retain: true, KeepForeignFields: true})
	}

	return kinds
}

func (s State) metadata(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: s.Namespace,
		Name:      name,
		Labels:    map[string]string{IDLabel: s.ID, "cluster.x-k8s.io/cluster-name": s.Name},
	}
}

func (s State) render(kind foreignkind.Kind, name string, content fields) runtime.ApplyConfiguration {
	return kind.Render(s.metadata(name), fields{"spec": content})
}

func reference(kind foreignkind.Kind, name string) fields {
	return fields{"apiGroup": path.Dir(kind.APIVersion), "kind": kind.Name, "name": name}
}

// Render puts each object before those that refer to it, and the Cluster first.
func (s State) Render() []runtime.ApplyConfiguration {
	rendered := append(s.renderPassword(), s.renderCluster()...)

	for _, each := range s.currentTemplates() {
		rendered = append(rendered, s.render(each.kind, each.name, fields{"template": fields{"spec": each.spec}}))
	}

	rendered = append(rendered,
		s.render(ControlPlane, s.controlPlaneName(), s.controlPlaneSpec()),
		s.render(MachineDeployment, s.workersName(), s.workersSpec()),
	)

	return slices.Concat(rendered, s.renderHealthChecks(), s.renderAddOns())
}

func (s State) renderCluster() []runtime.ApplyConfiguration {
	infrastructureKind, _ := s.infrastructureKinds()

	infrastructure := s.vsphereCluster()
	if s.Provider == clusterv1.ProviderAWS {
		infrastructure = s.awsCluster()
	}

	cluster := fields{
		"clusterNetwork":    fields{"pods": fields{"cidrBlocks": []string{s.PodNetwork()}}},
		"infrastructureRef": reference(infrastructureKind, s.Name),
		"controlPlaneRef":   reference(ControlPlane, s.controlPlaneName()),
	}

	return []runtime.ApplyConfiguration{s.render(Cluster, s.Name, cluster), s.render(infrastructureKind, s.Name, infrastructure)}
}

func (s State) controlPlaneSpec() fields {
	// kubeadm's certificates last a year, and only a new machine gets new ones.
	const renewalDays = 30

	content := fields{
		"replicas": s.MasterNum,
		"version":  s.Stages.ControlPlane.Version,
		"rollout":  fields{"before": fields{"certificatesExpiryDays": renewalDays}},
	}

	if s.keepsMasters() {
		copyFound(content, s.controlPlane, "kubeadmConfigSpec", "machineTemplate")
		return content
	}

	content["kubeadmConfigSpec"] = s.bootstrap(true)
	content["machineTemplate"] = fields{"spec": fields{"infrastructureRef": s.masterTemplate().reference()}}

	return content
}

func (s State) workersSpec() fields {
	content := fields{"clusterName": s.Name, "replicas": s.WorkerNum}

	if s.keepsWorkers() {
		copyFound(content, s.workers, "selector", "template")
		return content
	}

	content["selector"] = fields{"matchLabels": s.workerLabels()}
	content["template"] = fields{
		"metadata": fields{"labels": s.workerLabels()},
		"spec": fields{
			"clusterName":       s.Name,
			"version":           s.Stages.Rest.Version,
			"bootstrap":         fields{"configRef": s.joinTemplate().reference()},
			"infrastructureRef": s.workerTemplate().reference(),
		},
	}

	return content
}

func (s State) workerLabels() map[string]string {
	return map[string]string{
		"cluster.x-k8s.io/cluster-name":    s.Name,
		"cluster.x-k8s.io/deployment-name": s.workersName(),
	}
}

// renderHealthChecks leaves out machines that are kept as they were found, since a check could replace one at once.
func (s State) renderHealthChecks() []runtime.ApplyConfiguration {
	var rendered []runtime.ApplyConfiguration

	if !s.keepsMasters() {
		masters := map[string]string{"cluster.x-k8s.io/control-plane": ""}
		rendered = append(rendered, s.render(HealthCheck, s.controlPlaneName(), s.healthCheck(masters, 1)))
	}

	if !s.keepsWorkers() {
		rendered = append(rendered, s.render(HealthCheck, s.workersName(), s.healthCheck(s.workerLabels(), max(1, s.WorkerNum/3))))
	}

	return rendered
}

// healthCheck replaces nothing while more than mostUnhealthy machines fail, since the cause is then not theirs.
func (s State) healthCheck(machines map[string]string, mostUnhealthy int32) fields {
	const (
		silentSeconds  = 10 * 60
		unreadySeconds = 30 * 60
	)

	conditions := []fields{{"type": "Ready", "status": "Unknown", "timeoutSeconds": silentSeconds}}

	// Without add-ons, a sound node is unready until its owner has installed a CNI.
	if len(s.addOnNames()) > 0 {
		conditions = append(conditions, fields{"type": "Ready", "status": "False", "timeoutSeconds": unreadySeconds})
	}

	return fields{
		"clusterName": s.Name,
		"selector":    fields{"matchLabels": machines},
		"checks":      fields{"nodeStartupTimeoutSeconds": unreadySeconds, "unhealthyNodeConditions": conditions},
		"remediation": fields{"triggerIf": fields{"unhealthyLessThanOrEqualTo": mostUnhealthy}},
	}
}
