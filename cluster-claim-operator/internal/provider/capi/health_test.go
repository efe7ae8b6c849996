package capi

import (
	"testing"

	. "github.com/onsi/gomega"
	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"

	"github.com/quartet-operators/quartet/shared/convert"
)

// withKubelet returns the state of a cluster that should run v1.34.3, and whose oldest master reports a version.
func withKubelet(version string) State {
	var state State
	state.Stages.ControlPlane.Version = "v1.34.3"
	state.found = state.noObjects()

	reported := fields{"status": fields{"version": version}}
	state.found.controlPlane = convert.Must[*controlplanev1.KubeadmControlPlane](reported)

	return state
}

func TestAVendorsSuffixDoesNotChangeAMastersVersion(t *testing.T) {
	for _, reported := range []string{"v1.34.3", "v1.34.3+vendor.1", "v1.34.3-vendor-1a2b"} {
		NewWithT(t).Expect(withKubelet(reported).oldestMasterVersion()).To(Equal("v1.34.3"), reported)
	}
}

func TestWaitingForMastersNamesAKubeletOfAnotherVersion(t *testing.T) {
	state := withKubelet("v1.34.1")
	state.found.controlPlane.UID = "exists"

	NewWithT(t).Expect(state.mastersOutcome().Message).To(HaveSuffix("the oldest kubelet is v1.34.1"))
}
