package clusterspec

import (
	"cmp"
	"fmt"
	"net/netip"

	"k8s.io/apimachinery/pkg/util/version"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
)

// ServiceNetwork is kubeadm's default, which every cluster of machines has.
var ServiceNetwork = netip.MustParsePrefix("10.96.0.0/12")

// PodNetwork is that of a cluster of machines.
func (c Cluster) PodNetwork() string {
	if c.Provider == clusterv1.ProviderVSphere {
		return c.VSphere.PodCIDR
	}

	return "192.168.0.0/16"
}

// CheckNew returns a Fault that keeps a cluster from being made, but must not stall one that runs.
// The cluster has passed Check.
func (c Cluster) CheckNew() error {
	if netip.MustParsePrefix(c.PodNetwork()).Overlaps(ServiceNetwork) {
		return Fault{
			Field: "vsphere.podCidr",
			Text: fmt.Sprintf(
				"overlaps the Services' network %s. Choose another, such as 10.0.0.0/16", ServiceNetwork),
		}
	}

	return c.checkRoom()
}

// checkRoom counts two spare nodes, since a replacement joins before the master or worker that it replaces goes.
func (c Cluster) checkRoom() error {
	const (
		spare    = 2
		nodeBits = 24
	)

	pods := netip.MustParsePrefix(c.PodNetwork())
	room := max(0, int32(1)<<(nodeBits-pods.Bits())-spare)
	if c.MasterNum+c.WorkerNum <= room {
		return nil
	}

	return Fault{
		Field: "shape.workerNum",
		Text: fmt.Sprintf(
			"is too many. Each node takes a /24, so the pod network %s has room for %d masters and workers. "+
				"A new cluster on vSphere can have a larger podCidr",
			pods, room),
	}
}

// IsOlder compares two versions. One that is empty, or is no version, is older than any other.
func IsOlder(a, b string) bool {
	second, err := version.Parse(b)
	if err != nil {
		return false
	}

	first, err := version.Parse(a)

	return err != nil || first.LessThan(second)
}

// CheckUpgrade allows a later patch, and the next minor. If from is empty, nothing has run, and any version will do.
func CheckUpgrade(from, to string) error {
	if from == "" {
		return nil
	}

	if IsOlder(to, from) {
		return Fault{
			Field: "shape.version",
			Text:  fmt.Sprintf("is below %s, which the cluster has run, and it cannot be downgraded", from),
		}
	}

	return checkSkip(from, to)
}

func checkSkip(from, to string) error {
	before, beforeErr := version.Parse(from)
	after, afterErr := version.Parse(to)
	if beforeErr != nil || afterErr != nil {
		return Fault{Field: "shape.version", Text: fmt.Sprintf("cannot be compared with %q", from)}
	}

	if after.Minor() > before.Minor()+1 {
		return Fault{
			Field: "shape.version",
			Text:  fmt.Sprintf("skips a minor. Go from %s to v1.%d first", from, before.Minor()+1),
		}
	}

	return nil
}

// CheckUpdate returns the first Fault of a change. A version can be taken back as far as ran, which is the
// newest that the cluster has run.
func CheckUpdate(before, after Cluster, ran string) error {
	if err := cmp.Or(checkImage(before, after), after.Check()); err != nil {
		return err
	}

	if after.MasterNum+after.WorkerNum > before.MasterNum+before.WorkerNum {
		if err := after.checkRoom(); err != nil {
			return err
		}
	}

	if IsOlder(after.Version, before.Version) {
		return CheckUpgrade(ran, after.Version)
	}

	return checkSkip(before.Version, after.Version)
}

func checkImage(before, after Cluster) error {
	onVSphere := before.Provider == clusterv1.ProviderVSphere
	if !onVSphere && after.VSphere.Template != "" {
		return Fault{Field: "vsphere.vcenterTemplate", Text: "is only for clusters on vSphere"}
	}

	if onVSphere && before.Version != after.Version && before.VSphere.Template == after.VSphere.Template {
		return Fault{Field: "vsphere.vcenterTemplate", Text: "must name an image with the new version"}
	}

	return nil
}
