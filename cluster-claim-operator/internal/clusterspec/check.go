package clusterspec

import (
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	utilversion "k8s.io/apimachinery/pkg/util/version"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
)

// The minors of Kubernetes 1 that Cluster API 1.14 can run.
const (
	oldestMinor = 31
	newestMinor = 37
)

const (
	longestName = 47
	mostNodes   = 5000
)

// Fault is what is wrong with one field, whose name differs from kind to kind.
type Fault struct {
	Field, Text string
	// Passing is true of what may be right at another time, such as a version or a name. The manifest is accepted, and cannot be approved.
	Passing bool
}

func (f Fault) Error() string { return f.Field + ": " + f.Text }

// Names translate a Fault's field.
type Names struct{ *strings.Replacer }

// The fields' names in each kind.
var (
	InClaim   = Names{strings.NewReplacer("shape.", "spec.", "aws.", "spec.providerAwsSpec.", "vsphere.", "spec.providerVsphereSpec.")}
	InManager = Names{strings.NewReplacer("shape.clusterName", "metadata.name", "shape.", "spec.", "aws.", "awsSpec.", "vsphere.", "vsphereSpec.")}
	InUpdate  = Names{strings.NewReplacer("shape.m", "spec.updatedM", "shape.w", "spec.updatedW", "shape.v", "spec.updatedV", "vsphere.vcenterT", "spec.updatedVcenterT")}
)

// Explain names the field as that kind has it.
func (n Names) Explain(err error) string {
	if fault, is := errors.AsType[Fault](err); is {
		return n.Replace(fault.Field) + ": " + fault.Text
	}

	return err.Error()
}

var (
	versionForm = regexp.MustCompile(`^v\d{1,3}\.\d{1,3}\.\d{1,3}$`)
	awsWord     = regexp.MustCompile(`^[a-z][-.a-z0-9]{1,62}$`)
)

type faults struct{ first error }

func (f *faults) unless(holds bool, field, format string, args ...any) {
	if !holds && f.first == nil {
		f.first = Fault{Field: field, Text: fmt.Sprintf(format, args...)}
	}
}

// Check returns the first Fault of a cluster that has its defaults.
func (c Cluster) Check() error {
	var f faults
	f.unless(len(c.Name) <= longestName && len(validation.IsDNS1035Label(c.Name)) == 0, "shape.clusterName",
		"must start with a letter, and have at most %d lower-case letters, digits and hyphens", longestName)
	f.unless(c.MasterNum > 0 && c.MasterNum%2 == 1 && c.MasterNum <= 9, "shape.masterNum",
		"must be 1, 3, 5, 7 or 9, since etcd needs a majority")
	f.unless(versionForm.MatchString(c.Version), "shape.version", "must be such as v1.34.3")

	aws := c.AWS
	switch c.Provider {
	case clusterv1.ProviderHosted:
		f.unless(c.WorkerNum == 0, "shape.workerNum",
			"must be 0. Workers join a hosted cluster with `cluster-claim-operator join-command`")
	case clusterv1.ProviderAWS:
		f.unless(awsWord.MatchString(aws.Region), "aws.region", "must be such as eu-west-1")
		f.unless(awsWord.MatchString(aws.MasterType), "aws.masterType", "must be such as t3.medium")
		f.unless(awsWord.MatchString(aws.WorkerType), "aws.workerType", "must be such as t3.medium")
		f.unless(aws.MasterDiskSize >= 8, "aws.masterDiskSize", "must be at least 8")
		f.unless(aws.WorkerDiskSize >= 8, "aws.workerDiskSize", "must be at least 8")
	case clusterv1.ProviderVSphere:
		f.checkVSphere(c.VSphere)
	default:
		f.unless(false, "shape.provider", "must be AWS, vSphere or Hosted")
	}

	f.unless(c.Provider == clusterv1.ProviderHosted || c.WorkerNum > 0 && c.WorkerNum <= mostNodes, "shape.workerNum", "must be from 1 to %d", mostNodes)

	if f.first != nil {
		return f.first
	}

	v := utilversion.MustParse(c.Version)
	if v.Major() != 1 || v.Minor() < oldestMinor || v.Minor() > newestMinor {
		return Fault{"shape.version", fmt.Sprintf(
			"%s is unsupported. Choose one from v1.%d to v1.%d", c.Version, oldestMinor, newestMinor), true}
	}

	return nil
}

func (f *faults) checkVSphere(v clusterv1.VSphere) {
	pods, err := netip.ParsePrefix(v.PodCIDR)
	f.unless(err == nil && pods.Addr().Is4() && pods == pods.Masked() && pods.Bits() <= 24, "vsphere.podCidr",
		"must be an IPv4 network of /24 or larger, such as 10.0.0.0/16")
	endpoint, err := netip.ParseAddr(v.Endpoint)
	f.unless(err == nil && endpoint.Is4(), "vsphere.vcenterKcpIp", "must be a free IPv4 address")
	f.unless(!pods.Contains(endpoint), "vsphere.podCidr",
		"holds vcenterKcpIp. Choose a network that the machines are not on")
	_, err = Thumbprint(v.Thumbprint)
	f.unless(err == nil, "vsphere.vcenterThumbprint", "%v", err)
	f.unless(v.Template != "", "vsphere.vcenterTemplate", "is missing. Name a VM image")
	f.unless(v.CPUs >= 2, "vsphere.vcenterCpuNum", "must be at least 2")
	f.unless(v.MemoryMiB >= 2048, "vsphere.vcenterMemSize", "must be at least 2048")
	f.unless(v.DiskGiB >= 20, "vsphere.vcenterDiskSize", "must be at least 20")
	fits := len(v.Password) <= 256 || strings.HasPrefix(v.Password, clusterv1.ConcealedPrefix)
	f.unless(fits && !strings.ContainsRune(v.Password, 0), "vsphere.vmPassword", "must have at most 256 bytes, and no NUL")
}

// Thumbprint returns the one spelling that vSphere's client compares with. An empty one stays so.
func Thumbprint(given string) (string, error) {
	digest, err := hex.DecodeString(strings.Join(strings.Fields(strings.ReplaceAll(given, ":", "")), ""))
	if err != nil || !slices.Contains([]int{0, 20, 32}, len(digest)) {
		return "", errors.New("must be a SHA-1 or SHA-256 digest: 40 or 64 hexadecimal digits, with or without colons")
	}

	return strings.ReplaceAll(fmt.Sprintf("% X", digest), " ", ":"), nil
}
