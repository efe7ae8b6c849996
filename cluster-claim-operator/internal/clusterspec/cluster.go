package clusterspec

import (
	"cmp"
	"fmt"
	"net/netip"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
)

// The defaults of a claim. They are written into the ClusterManager, so a new default changes no existing cluster.
const (
	defaultRegion       = "ap-northeast-2"
	defaultInstanceType = "t3.medium"
	defaultAWSDiskGB    = 20

	defaultPodCIDR        = "10.0.0.0/16"
	defaultNetwork        = "VM Network"
	defaultFolder         = "vm"
	defaultCPUs           = 2
	defaultMemoryMiB      = 4096
	defaultVSphereDiskGiB = 20
)

// awsPodNetwork is the pod network of every cluster on AWS.
const awsPodNetwork = "192.168.0.0/16"

// ServiceNetwork is the Service network of every cluster on AWS or vSphere. It is kubeadm's default.
var ServiceNetwork = netip.MustParsePrefix("10.96.0.0/12")

// Cluster holds every setting that an approval covers.
type Cluster struct {
	Name string
	clusterv1.Shape
	AWS     clusterv1.AWS
	VSphere clusterv1.VSphere
}

// FromClaim returns the cluster that a claim asks for, with the defaults filled in. It leaves out the settings of
// other providers.
func FromClaim(claim claimv1.ClaimSpec) Cluster {
	cluster := Cluster{Name: claim.ClusterName, Shape: claim.Shape}

	switch cluster.Provider {
	case clusterv1.ProviderAWS:
		cluster.AWS = withAWSDefaults(claim.AWS)
	case clusterv1.ProviderVSphere:
		cluster.VSphere = withVSphereDefaults(claim.VSphere)
	}

	return cluster
}

// FromManager returns the cluster that a ClusterManager describes.
func FromManager(manager *clusterv1.ClusterManager) Cluster {
	return FromClaim(claimv1.ClaimSpec{
		ClusterName: manager.Name,
		Shape:       manager.Spec,
		AWS:         manager.AWS,
		VSphere:     manager.VSphere,
	})
}

func withAWSDefaults(aws clusterv1.AWS) clusterv1.AWS {
	aws.Region = cmp.Or(aws.Region, defaultRegion)
	aws.MasterType = cmp.Or(aws.MasterType, defaultInstanceType)
	aws.WorkerType = cmp.Or(aws.WorkerType, defaultInstanceType)
	aws.MasterDiskSize = cmp.Or(aws.MasterDiskSize, defaultAWSDiskGB)
	aws.WorkerDiskSize = cmp.Or(aws.WorkerDiskSize, defaultAWSDiskGB)

	return aws
}

func withVSphereDefaults(vSphere clusterv1.VSphere) clusterv1.VSphere {
	vSphere.PodCIDR = cmp.Or(vSphere.PodCIDR, defaultPodCIDR)
	vSphere.Network = cmp.Or(vSphere.Network, defaultNetwork)
	vSphere.Folder = cmp.Or(vSphere.Folder, defaultFolder)
	vSphere.CPUs = cmp.Or(vSphere.CPUs, defaultCPUs)
	vSphere.MemoryMiB = cmp.Or(vSphere.MemoryMiB, defaultMemoryMiB)
	vSphere.DiskGiB = cmp.Or(vSphere.DiskGiB, defaultVSphereDiskGiB)

	// The credentials for vCenter come from the administrator, never from a claim.
	vSphere.Login = ""
	vSphere.LoginPassword = ""

	// An invalid thumbprint stays as it is, so that Check reports it.
	if normalized, err := NormalizeThumbprint(vSphere.Thumbprint); err == nil {
		vSphere.Thumbprint = normalized
	}

	return vSphere
}

// CopyInto sets the name and the specs of a ClusterManager.
func (c Cluster) CopyInto(manager *clusterv1.ClusterManager) {
	manager.Name = c.Name
	manager.Spec = c.Shape
	manager.AWS = c.AWS
	manager.VSphere = c.VSphere
}

// Updated returns the cluster as it would be after an update claim.
func (c Cluster) Updated(update claimv1.UpdateSpec) Cluster {
	c.MasterNum = cmp.Or(update.MasterNum, c.MasterNum)
	c.WorkerNum = cmp.Or(update.WorkerNum, c.WorkerNum)
	c.Version = cmp.Or(update.Version, c.Version)
	c.VSphere.Template = cmp.Or(update.Template, c.VSphere.Template)

	return c
}

// Nodes returns the number of masters and workers together.
func (c Cluster) Nodes() int32 {
	return c.MasterNum + c.WorkerNum
}

// PodNetwork returns the pod network of a cluster on AWS or vSphere.
func (c Cluster) PodNetwork() string {
	if c.Provider == clusterv1.ProviderVSphere {
		return c.VSphere.PodCIDR
	}

	return awsPodNetwork
}

// Address describes what no other cluster may have, in any namespace. It is empty for a hosted cluster. Quota
// reservations store this text and compare it, so its wording must not change.
func (c Cluster) Address() string {
	switch c.Provider {
	case clusterv1.ProviderAWS:
		// The provider tags resources on AWS with the cluster's name, without its namespace.
		return "the name " + c.Name + " in " + c.AWS.Region
	case clusterv1.ProviderVSphere:
		return "the address " + c.VSphere.Endpoint
	}

	return ""
}

// Describe returns a one-line summary for an approver.
func (c Cluster) Describe() string {
	summary := fmt.Sprintf("%s cluster %s: Kubernetes %s, %d masters, %d workers",
		c.Provider, c.Name, c.Version, c.MasterNum, c.WorkerNum)

	switch c.Provider {
	case clusterv1.ProviderAWS:
		aws := c.AWS
		summary += fmt.Sprintf(", in %s, of types %s with %d GB and %s with %d GB",
			aws.Region, aws.MasterType, aws.MasterDiskSize, aws.WorkerType, aws.WorkerDiskSize)
	case clusterv1.ProviderVSphere:
		vSphere := c.VSphere
		summary += fmt.Sprintf(", each with %d CPUs, %d MiB and %d GiB, from %q, on %q in %q at %s, serving at %s",
			vSphere.CPUs, vSphere.MemoryMiB, vSphere.DiskGiB, vSphere.Template,
			vSphere.Network, vSphere.DataCenter, vSphere.Server, vSphere.Endpoint)
	}

	return summary
}
