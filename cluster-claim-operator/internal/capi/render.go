package capi

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/seal"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/loose"
)

type fields = loose.Fields

// Owned are retained, since Cluster API makes itself their owner, and takes them down in its own order.
func Owned() []component.Kind {
	kinds := []component.Kind{{Object: &corev1.ConfigMap{}, Retain: true, OthersControl: true}, {Object: &corev1.Secret{}, Retain: true}}
	for _, kind := range Kinds {
		kinds = append(kinds, component.Kind{Object: kind.New(), Optional: true, Retain: true, OthersControl: true, KeepForeignFields: true})
	}
	return kinds
}

// template is named after its content, so that a change makes a new one.
type template struct {
	kind loose.Kind
	name string
	spec fields
}

func newTemplate(kind loose.Kind, stem string, content fields) template {
	return template{kind, fmt.Sprintf("%s-%.4x", stem, sha256.Sum256([]byte(seal.Text(content)))), content}
}

func reference(kind loose.Kind, name string) fields {
	return fields{"apiGroup": path.Dir(kind.APIVersion), "kind": kind.Name, "name": name}
}

func (s State) machineTemplate(master bool) template {
	_, kind := s.infrastructureKinds()
	stem, stage := s.Name+"-worker", s.Stages.Rest
	if master {
		stem, stage = s.Name+"-master", s.Stages.ControlPlane
	}
	if s.Provider == clusterv1.ProviderAWS {
		return newTemplate(kind, stem, s.awsMachine(master))
	}
	return newTemplate(kind, stem, s.vsphereMachine(stage.Image))
}

func (s State) joinTemplate() template {
	return newTemplate(JoinTemplate, s.workersName(), s.bootstrap(false))
}

func (s State) currentTemplates() []template {
	return []template{s.machineTemplate(true), s.machineTemplate(false), s.joinTemplate()}
}

func (s State) metadata(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.Namespace, Name: name, Labels: map[string]string{IDLabel: s.ID, "cluster.x-k8s.io/cluster-name": s.Name}}
}

// Render puts each object before those that refer to it, and the Cluster first.
func (s State) Render() []runtime.ApplyConfiguration {
	render := func(kind loose.Kind, name string, content fields) runtime.ApplyConfiguration {
		return kind.Render(s.metadata(name), fields{"spec": content})
	}
	infrastructureKind, _ := s.infrastructureKinds()
	pods, own := "192.168.0.0/16", s.awsCluster()
	if s.Provider == clusterv1.ProviderVSphere {
		pods, own = s.VSphere.PodCIDR, s.vsphereCluster()
	}
	rendered := append(s.renderPassword(), render(Cluster, s.Name, fields{
		"clusterNetwork":    fields{"pods": fields{"cidrBlocks": []string{pods}}},
		"infrastructureRef": reference(infrastructureKind, s.Name), "controlPlaneRef": reference(ControlPlane, s.controlPlaneName()),
	}), render(infrastructureKind, s.Name, own))
	templates := s.currentTemplates()
	for _, each := range templates {
		rendered = append(rendered, render(each.kind, each.name, fields{"template": fields{"spec": each.spec}}))
	}
	masters, workers, join := templates[0], templates[1], templates[2]
	selector := map[string]string{"cluster.x-k8s.io/cluster-name": s.Name, "cluster.x-k8s.io/deployment-name": s.workersName()}
	rendered = append(rendered, render(ControlPlane, s.controlPlaneName(), fields{
		"replicas": s.MasterNum, "version": s.Stages.ControlPlane.Version, "kubeadmConfigSpec": s.bootstrap(true),
		"machineTemplate": fields{"spec": fields{"infrastructureRef": reference(masters.kind, masters.name)}},
	}), render(MachineDeployment, s.workersName(), fields{
		"clusterName": s.Name, "replicas": s.WorkerNum, "selector": fields{"matchLabels": selector},
		"template": fields{"metadata": fields{"labels": selector}, "spec": fields{
			"clusterName": s.Name, "version": s.Stages.Rest.Version,
			"bootstrap": fields{"configRef": reference(join.kind, join.name)}, "infrastructureRef": reference(workers.kind, workers.name),
		}},
	}))
	var resources []fields
	for _, addOn := range s.addOns {
		copied := s.metadata(s.Name + "-add-on-" + addOn.Name)
		rendered = append(rendered, corev1ac.ConfigMap(copied.Name, s.Namespace).WithLabels(copied.Labels).WithData(addOn.Data))
		resources = append(resources, fields{"kind": "ConfigMap", "name": copied.Name})
	}
	if len(resources) == 0 {
		return rendered
	}
	return append(rendered, render(ResourceSet, s.Name+"-add-ons", fields{"strategy": "Reconcile", "resources": resources, "clusterSelector": fields{"matchLabels": map[string]string{IDLabel: s.ID}}}))
}

func (s State) bootstrap(master bool) fields {
	external := []fields{{"name": "cloud-provider", "value": "external"}}
	node := fields{"nodeRegistration": fields{"name": "{{ ds.meta_data.local_hostname }}", "kubeletExtraArgs": external}}
	config := fields{"joinConfiguration": node}
	if master {
		config["initConfiguration"], config["clusterConfiguration"] = node, fields{"controllerManager": fields{"extraArgs": external}}
	}
	if s.Provider == clusterv1.ProviderVSphere {
		node["nodeRegistration"].(fields)["name"] = "{{ local_hostname }}"
		s.prepareVSphereNode(config, master)
	}
	return config
}

func (s State) awsCluster() fields {
	cluster := fields{"region": s.AWS.Region, "sshKeyName": s.AWS.SSHKey, "controlPlaneLoadBalancer": fields{"loadBalancerType": "nlb"}}
	if identity := s.settings.AWS.Identity; len(identity) > 0 {
		cluster["identityRef"] = identity
	}
	return cluster
}

func (s State) awsMachine(master bool) fields {
	instance, disk, profile := s.AWS.WorkerType, s.AWS.WorkerDiskSize, "nodes"
	if master {
		instance, disk, profile = s.AWS.MasterType, s.AWS.MasterDiskSize, "control-plane"
	}
	machine := fields{"iamInstanceProfile": profile + ".cluster-api-provider-aws.sigs.k8s.io"}
	maps.Copy(machine, s.settings.AWS.Machine)
	maps.Copy(machine, fields{"instanceType": instance, "sshKeyName": s.AWS.SSHKey, "rootVolume": fields{"size": disk}})
	return machine
}
