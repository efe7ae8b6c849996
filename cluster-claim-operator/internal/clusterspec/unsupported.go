package clusterspec

import (
	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

// UnsupportedInClaim returns the fields of a ClusterClaim that are set and have no effect.
func UnsupportedInClaim(claim claimv1.ClaimSpec) unsupported.Fields {
	given := Cluster{Shape: claim.Shape, AWS: claim.AWS, VSphere: claim.VSphere}

	return unsupportedFields(given, "spec.providerAwsSpec", "spec.providerVsphereSpec")
}

// UnsupportedInManager returns the fields of a ClusterManager that are set and have no effect.
func UnsupportedInManager(manager *clusterv1.ClusterManager) unsupported.Fields {
	given := Cluster{Shape: manager.Spec, AWS: manager.AWS, VSphere: manager.VSphere}

	return unsupportedFields(given, "awsSpec", "vsphereSpec")
}

func unsupportedFields(given Cluster, awsPath, vSpherePath string) unsupported.Fields {
	const administratorsLogin = "vCenter's credentials are the administrator's"

	otherProvider := "the provider is " + given.Provider

	var fields unsupported.Fields
	if given.Provider != clusterv1.ProviderAWS && given.AWS != (clusterv1.AWS{}) {
		fields.Add(awsPath, otherProvider)
	}

	switch {
	case given.Provider != clusterv1.ProviderVSphere && given.VSphere != (clusterv1.VSphere{}):
		fields.Add(vSpherePath, otherProvider)
	case given.VSphere.Login != "" || given.VSphere.LoginPassword != "":
		fields.Add(vSpherePath+".vcenterId", administratorsLogin)
		fields.Add(vSpherePath+".vcenterPassword", administratorsLogin)
	}

	return fields
}
