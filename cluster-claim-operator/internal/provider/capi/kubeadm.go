package capi

import (
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
)

func (s State) workerKubeadmConfig() bootstrapv1.KubeadmConfigSpec {
	spec := bootstrapv1.KubeadmConfigSpec{
		JoinConfiguration: bootstrapv1.JoinConfiguration{NodeRegistration: s.nodeRegistration()},
	}

	if !s.isOnAWS() {
		s.addVSphereNodeSetup(&spec)
	}

	return spec
}

// masterKubeadmConfig is that of a worker, with what it takes to found a cluster and to run its control plane.
func (s State) masterKubeadmConfig() bootstrapv1.KubeadmConfigSpec {
	spec := s.workerKubeadmConfig()
	spec.InitConfiguration.NodeRegistration = s.nodeRegistration()
	spec.ClusterConfiguration.ControllerManager.ExtraArgs = externalCloudProvider()

	if !s.isOnAWS() {
		s.addKubeVIP(&spec)
	}

	return spec
}

func (s State) nodeRegistration() bootstrapv1.NodeRegistrationOptions {
	// cloud-init fills the name in, on the machine.
	name := "{{ local_hostname }}"
	if s.isOnAWS() {
		name = "{{ ds.meta_data.local_hostname }}"
	}

	return bootstrapv1.NodeRegistrationOptions{Name: name, KubeletExtraArgs: externalCloudProvider()}
}

func externalCloudProvider() []bootstrapv1.Arg {
	return []bootstrapv1.Arg{{Name: "cloud-provider", Value: new("external")}}
}
