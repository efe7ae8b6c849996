// Package clusterspec is a cluster as it is asked for: its defaults, what is wrong with it, and how it may change.
package clusterspec

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
)

// Cluster is all that an approval covers.
type Cluster struct {
	Name string
	clusterv1.Shape
	AWS     clusterv1.AWS
	VSphere clusterv1.VSphere
}

// Claimed has the defaults, and only its own provider's settings.
func Claimed(claim claimv1.ClaimSpec) Cluster {
	c := Cluster{Name: claim.ClusterName, Shape: claim.Shape}
	aws := claim.AWS
	v := claim.VSphere
	switch c.Provider {
	case clusterv1.ProviderAWS:
		c.AWS = clusterv1.AWS{
			Region:         cmp.Or(aws.Region, "ap-northeast-2"),
			MasterType:     cmp.Or(aws.MasterType, "t3.medium"),
			WorkerType:     cmp.Or(aws.WorkerType, "t3.medium"),
			MasterDiskSize: cmp.Or(aws.MasterDiskSize, 20),
			WorkerDiskSize: cmp.Or(aws.WorkerDiskSize, 20),
			SSHKey:         aws.SSHKey,
		}
	case clusterv1.ProviderVSphere:
		v.PodCIDR = cmp.Or(v.PodCIDR, "10.0.0.0/16")
		v.Network = cmp.Or(v.Network, "VM Network")
		v.Folder = cmp.Or(v.Folder, "vm")
		v.CPUs = cmp.Or(v.CPUs, 2)
		v.MemoryMiB = cmp.Or(v.MemoryMiB, 4096)
		v.DiskGiB = cmp.Or(v.DiskGiB, 20)
		v.Login = ""
		v.LoginPassword = ""
		if canonical, err := Thumbprint(v.Thumbprint); err == nil {
			v.Thumbprint = canonical
		}

		c.VSphere = v
	}

	return c
}

// Managed is what a manager stands for.
func Managed(m *clusterv1.ClusterManager) Cluster {
	return Claimed(claimv1.ClaimSpec{ClusterName: m.Name, Shape: m.Spec, AWS: m.AWS, VSphere: m.VSphere})
}

// Into writes the cluster into its manager.
func (c Cluster) Into(m *clusterv1.ClusterManager) {
	m.Name = c.Name
	m.Spec = c.Shape
	m.AWS = c.AWS
	m.VSphere = c.VSphere
}

// Updated is the cluster after an update claim.
func (c Cluster) Updated(update claimv1.UpdateSpec) Cluster {
	c.MasterNum = cmp.Or(update.MasterNum, c.MasterNum)
	c.WorkerNum = cmp.Or(update.WorkerNum, c.WorkerNum)
	c.Version = cmp.Or(update.Version, c.Version)
	c.VSphere.Template = cmp.Or(update.Template, c.VSphere.Template)

	return c
}

// Address is what two clusters cannot share, whatever their namespaces. AWS tags resources with the bare name.
func (c Cluster) Address() string {
	switch c.Provider {
	case clusterv1.ProviderAWS:
		return "the name " + c.Name + " in " + c.AWS.Region
	case clusterv1.ProviderVSphere:
		return "the address " + c.VSphere.Endpoint
	}

	return ""
}

// Describe is for an approver.
func (c Cluster) Describe() string {
	text := fmt.Sprintf(
		"%s cluster %s: Kubernetes %s, %d masters, %d workers",
		c.Provider, c.Name, c.Version, c.MasterNum, c.WorkerNum)
	aws := c.AWS
	v := c.VSphere
	switch c.Provider {
	case clusterv1.ProviderAWS:
		text += fmt.Sprintf(
			", in %s, of types %s with %d GB and %s with %d GB",
			aws.Region, aws.MasterType, aws.MasterDiskSize, aws.WorkerType, aws.WorkerDiskSize)
	case clusterv1.ProviderVSphere:
		text += fmt.Sprintf(
			", each with %d CPUs, %d MiB and %d GiB, from %q, on %q in %q at %s, serving at %s",
			v.CPUs, v.MemoryMiB, v.DiskGiB, v.Template, v.Network, v.DataCenter, v.Server, v.Endpoint)
	}

	return text
}

// Unsupported says which settings have no effect. The names are those of the two providers' fields.
func Unsupported(
	provider string, aws clusterv1.AWS, v clusterv1.VSphere, awsField, vsphereField string,
) (sentences []string) {
	if provider != clusterv1.ProviderAWS && aws != (clusterv1.AWS{}) {
		sentences = append(sentences, "unsupported, since the provider is "+provider+": "+awsField)
	}

	if provider != clusterv1.ProviderVSphere && v != (clusterv1.VSphere{}) {
		sentences = append(sentences, "unsupported, since the provider is "+provider+": "+vsphereField)
	} else if v.Login+v.LoginPassword != "" {
		sentences = append(sentences, fmt.Sprintf(
			"unsupported, since vCenter's credentials are the administrator's: %s.vcenterId, %[1]s.vcenterPassword",
			vsphereField))
	}

	return sentences
}

// FieldsSupported is the condition that reports those.
func FieldsSupported(sentences []string) metav1.Condition {
	if len(sentences) > 0 {
		return component.Condition("FieldsSupported", false, "UnsupportedFields", strings.Join(sentences, "; "))
	}

	return component.Condition("FieldsSupported", true, "AllSupported", "every field that is set takes effect")
}
