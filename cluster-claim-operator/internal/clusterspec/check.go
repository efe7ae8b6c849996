package clusterspec

import (
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/version"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
)

// The minor versions of Kubernetes 1 that Cluster API 1.14 can run.
const (
	oldestMinor = 31
	newestMinor = 37
)

const (
	maxNameLength    = 47
	maxMasters       = 9
	maxWorkers       = 5000
	maxPasswordBytes = 256

	minAWSDiskGB      = 8
	minCPUs           = 2
	minMemoryMiB      = 2048
	minVSphereDiskGiB = 20

	// nodePrefixBits is the size of the range that each node gets from the pod network.
	nodePrefixBits = 24
)

var (
	versionPattern = regexp.MustCompile(`^v\d{1,3}\.\d{1,3}\.\d{1,3}$`)
	// awsNamePattern matches the name of a region or of an instance type.
	awsNamePattern = regexp.MustCompile(`^[a-z][-.a-z0-9]{1,62}$`)
)

// Check returns a FieldError for the first invalid field. The cluster must have its defaults.
func (c Cluster) Check() error {
	if len(c.Name) > maxNameLength || len(validation.IsDNS1035Label(c.Name)) > 0 {
		return invalid("shape.clusterName",
			"must start with a letter, and have at most %d lower-case letters, digits and hyphens", maxNameLength)
	}

	inRange := c.MasterNum >= 1 && c.MasterNum <= maxMasters
	if !inRange || c.MasterNum%2 == 0 {
		return invalid("shape.masterNum", "must be 1, 3, 5, 7 or 9, since etcd needs a majority")
	}

	if !versionPattern.MatchString(c.Version) {
		return invalid("shape.version", "must be a version such as v1.34.3")
	}

	if err := c.checkProvider(); err != nil {
		return err
	}

	if err := c.checkWorkers(); err != nil {
		return err
	}

	// This comes last, so that a temporary error never hides a permanent one.
	return c.checkVersionIsSupported()
}

func (c Cluster) checkProvider() error {
	switch c.Provider {
	case clusterv1.ProviderHosted:
		return nil
	case clusterv1.ProviderAWS:
		return checkAWS(c.AWS)
	case clusterv1.ProviderVSphere:
		return checkVSphere(c.VSphere)
	}

	return invalid("shape.provider", "must be AWS, vSphere or Hosted")
}

func (c Cluster) checkWorkers() error {
	if c.Provider == clusterv1.ProviderHosted {
		if c.WorkerNum != 0 {
			return invalid("shape.workerNum",
				"must be 0. Workers join a hosted cluster with `cluster-claim-operator join-command`")
		}

		return nil
	}

	if c.WorkerNum < 1 || c.WorkerNum > maxWorkers {
		return invalid("shape.workerNum", "must be from 1 to %d", maxWorkers)
	}

	return nil
}

func (c Cluster) checkVersionIsSupported() error {
	parsed := version.MustParse(c.Version)

	minorIsSupported := parsed.Minor() >= oldestMinor && parsed.Minor() <= newestMinor
	if parsed.Major() == 1 && minorIsSupported {
		return nil
	}

	return FieldError{
		Field:     "shape.version",
		Text:      fmt.Sprintf("%s is unsupported. Choose one from v1.%d to v1.%d", c.Version, oldestMinor, newestMinor),
		Temporary: true,
	}
}

func checkAWS(aws clusterv1.AWS) error {
	switch {
	case !awsNamePattern.MatchString(aws.Region):
		return invalid("aws.region", "must be a region such as eu-west-1")
	case !awsNamePattern.MatchString(aws.MasterType):
		return invalid("aws.masterType", "must be an instance type such as t3.medium")
	case !awsNamePattern.MatchString(aws.WorkerType):
		return invalid("aws.workerType", "must be an instance type such as t3.medium")
	case aws.MasterDiskSize < minAWSDiskGB:
		return invalid("aws.masterDiskSize", "must be at least %d", minAWSDiskGB)
	case aws.WorkerDiskSize < minAWSDiskGB:
		return invalid("aws.workerDiskSize", "must be at least %d", minAWSDiskGB)
	}

	return nil
}

func checkVSphere(vSphere clusterv1.VSphere) error {
	if err := checkVSphereNetwork(vSphere); err != nil {
		return err
	}

	if _, err := NormalizeThumbprint(vSphere.Thumbprint); err != nil {
		return invalid("vsphere.vcenterThumbprint", "%v", err)
	}

	switch {
	case vSphere.Template == "":
		return invalid("vsphere.vcenterTemplate", "is missing. Name a VM image")
	case vSphere.CPUs < minCPUs:
		return invalid("vsphere.vcenterCpuNum", "must be at least %d", minCPUs)
	case vSphere.MemoryMiB < minMemoryMiB:
		return invalid("vsphere.vcenterMemSize", "must be at least %d", minMemoryMiB)
	case vSphere.DiskGiB < minVSphereDiskGiB:
		return invalid("vsphere.vcenterDiskSize", "must be at least %d", minVSphereDiskGiB)
	case !isValidPassword(vSphere.Password):
		return invalid("vsphere.vmPassword", "must have at most %d bytes, and no NUL", maxPasswordBytes)
	}

	return nil
}

func checkVSphereNetwork(vSphere clusterv1.VSphere) error {
	podNetwork, err := netip.ParsePrefix(vSphere.PodCIDR)
	if err != nil || !isValidPodNetwork(podNetwork) {
		return invalid("vsphere.podCidr", "must be an IPv4 network of /24 or larger, such as 10.0.0.0/16")
	}

	endpoint, err := netip.ParseAddr(vSphere.Endpoint)
	if err != nil || !endpoint.Is4() {
		return invalid("vsphere.vcenterKcpIp", "must be a free IPv4 address")
	}

	if podNetwork.Contains(endpoint) {
		return invalid("vsphere.podCidr", "holds vcenterKcpIp. Choose a network that the machines are not on")
	}

	return nil
}

func isValidPodNetwork(network netip.Prefix) bool {
	return network.Addr().Is4() && network == network.Masked() && network.Bits() <= nodePrefixBits
}

func isValidPassword(password string) bool {
	if strings.ContainsRune(password, 0) {
		return false
	}

	// Encryption makes a password longer. Its length was checked before that.
	return len(password) <= maxPasswordBytes || strings.HasPrefix(password, clusterv1.EncryptedPrefix)
}

// CheckNew applies the further rules for a cluster that does not exist yet. They are not part of Check, since they
// must not stall a cluster that runs. The cluster must have passed Check.
func (c Cluster) CheckNew() error {
	podNetwork := netip.MustParsePrefix(c.PodNetwork())
	if podNetwork.Overlaps(ServiceNetwork) {
		return invalid("vsphere.podCidr",
			"overlaps the Services' network %s. Choose another, such as 10.0.0.0/16", ServiceNetwork)
	}

	return c.checkPodNetworkSize()
}

func (c Cluster) checkPodNetworkSize() error {
	// A replacement joins before the master or the worker that it replaces is removed.
	const spareNodes = 2

	podNetwork := netip.MustParsePrefix(c.PodNetwork())
	nodeRanges := int32(1) << (nodePrefixBits - podNetwork.Bits())

	maxNodes := max(0, nodeRanges-spareNodes)
	if c.Nodes() <= maxNodes {
		return nil
	}

	return invalid("shape.workerNum",
		"is too many. Each node takes a /24, so the pod network %s has room for %d masters and workers. "+
			"A new cluster on vSphere can have a larger podCidr",
		podNetwork, maxNodes)
}
