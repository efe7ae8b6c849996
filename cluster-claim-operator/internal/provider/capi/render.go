package capi

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	capiv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider"
	"github.com/quartet-operators/quartet/shared/foreignkind"
)

const apiServerPort = 6443

type fields = foreignkind.Fields

// Render returns the cluster's objects. The Cluster comes before all others of Cluster API, and each template before
// the object that uses it.
func (s State) Render() []runtime.ApplyConfiguration {
	rendered := s.renderRootPassword()

	rendered = append(rendered,
		s.render(Cluster, s.Name, s.clusterSpec()),
		s.render(s.infrastructureKind(), s.Name, s.infrastructureSpec()),
	)

	for _, template := range s.currentTemplates() {
		spec := fields{"template": fields{"spec": template.spec}}
		rendered = append(rendered, s.render(template.kind, template.name, spec))
	}

	rendered = append(rendered, s.renderControlPlane(), s.renderWorkers())

	return slices.Concat(rendered, s.renderHealthChecks(), s.renderAddOns())
}

func (s State) render(kind foreignkind.Kind, name string, spec any) runtime.ApplyConfiguration {
	metadata := metav1.ObjectMeta{Namespace: s.Namespace, Name: name, Labels: s.labels()}

	return kind.Render(metadata, fields{"spec": spec})
}

func (s State) labels() map[string]string {
	return map[string]string{provider.IDLabel: s.ID, capiv1.ClusterNameLabel: s.Name}
}

func (s State) controlPlaneName() string {
	return s.Name + "-control-plane"
}

func (s State) workersName() string {
	return s.Name + "-md-0"
}

func referenceTo(kind foreignkind.Kind, name string) capiv1.ContractVersionedObjectReference {
	group, _, _ := strings.Cut(kind.APIVersion, "/")

	return capiv1.ContractVersionedObjectReference{APIGroup: group, Kind: kind.Name, Name: name}
}

func (s State) clusterSpec() capiv1.ClusterSpec {
	return capiv1.ClusterSpec{
		ClusterNetwork: capiv1.ClusterNetwork{
			Pods: capiv1.NetworkRanges{CIDRBlocks: []string{s.PodNetwork()}},
		},
		InfrastructureRef: referenceTo(s.infrastructureKind(), s.Name),
		ControlPlaneRef:   referenceTo(ControlPlane, s.controlPlaneName()),
	}
}

func (s State) infrastructureSpec() fields {
	if s.isOnAWS() {
		return s.awsClusterSpec()
	}

	return s.vSphereClusterSpec()
}

func (s State) renderControlPlane() runtime.ApplyConfiguration {
	// kubeadm's certificates last a year, and only a new machine gets new ones.
	const renewalDays = 30

	spec := controlplanev1.KubeadmControlPlaneSpec{
		Replicas: new(s.MasterNum),
		Version:  s.Stages.ControlPlane.Version,
		Rollout: controlplanev1.KubeadmControlPlaneRolloutSpec{
			Before: controlplanev1.KubeadmControlPlaneRolloutBeforeSpec{CertificatesExpiryDays: renewalDays},
		},
	}

	if s.keepsMasters() {
		kept := withFoundFields(spec, s.found.rawControlPlane, "kubeadmConfigSpec", "machineTemplate")

		return s.render(ControlPlane, s.controlPlaneName(), kept)
	}

	spec.KubeadmConfigSpec = s.masterKubeadmConfig()
	spec.MachineTemplate.Spec.InfrastructureRef = s.masterTemplate().reference()

	return s.render(ControlPlane, s.controlPlaneName(), spec)
}

func (s State) renderWorkers() runtime.ApplyConfiguration {
	spec := capiv1.MachineDeploymentSpec{ClusterName: s.Name, Replicas: new(s.WorkerNum)}

	if s.keepsWorkers() {
		kept := withFoundFields(spec, s.found.rawWorkers, "selector", "template")

		return s.render(MachineDeployment, s.workersName(), kept)
	}

	spec.Selector = metav1.LabelSelector{MatchLabels: s.workerLabels()}
	spec.Template = capiv1.MachineTemplateSpec{
		ObjectMeta: capiv1.ObjectMeta{Labels: s.workerLabels()},
		Spec: capiv1.MachineSpec{
			ClusterName:       s.Name,
			Version:           s.Stages.Rest.Version,
			Bootstrap:         capiv1.Bootstrap{ConfigRef: s.joinTemplate().reference()},
			InfrastructureRef: s.workerTemplate().reference(),
		},
	}

	return s.render(MachineDeployment, s.workersName(), spec)
}

func (s State) workerLabels() map[string]string {
	return map[string]string{
		capiv1.ClusterNameLabel:           s.Name,
		capiv1.MachineDeploymentNameLabel: s.workersName(),
	}
}
