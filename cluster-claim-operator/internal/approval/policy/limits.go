package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
)

// exceeds returns the first field that the request would take beyond the limits, or further beyond them.
func (r Request) exceeds(limits policyv1.Limits) error {
	wanted := r.Cluster

	var present clusterspec.Cluster
	if r.Present != nil {
		present = *r.Present
	}

	return cmp.Or(
		among("shape.provider", present.Provider, wanted.Provider, limits.Providers),
		r.checkVersion(present.Version, limits.Versions),
		atMost("shape.masterNum", present.MasterNum, wanted.MasterNum, limits.MaxMasters),
		atMost("shape.workerNum", present.WorkerNum, wanted.WorkerNum, limits.MaxWorkers),

		among("aws.region", present.AWS.Region, wanted.AWS.Region, limits.Regions),
		among("aws.masterType", present.AWS.MasterType, wanted.AWS.MasterType, limits.InstanceTypes),
		among("aws.workerType", present.AWS.WorkerType, wanted.AWS.WorkerType, limits.InstanceTypes),
		atMost("aws.masterDiskSize", present.AWS.MasterDiskSize, wanted.AWS.MasterDiskSize, limits.MaxDiskGiB),
		atMost("aws.workerDiskSize", present.AWS.WorkerDiskSize, wanted.AWS.WorkerDiskSize, limits.MaxDiskGiB),

		among("vsphere.vcenterIp", present.VSphere.Server, wanted.VSphere.Server, limits.VCenters),
		atMost("vsphere.vcenterCpuNum", present.VSphere.CPUs, wanted.VSphere.CPUs, limits.MaxCPUs),
		atMost("vsphere.vcenterMemSize", present.VSphere.MemoryMiB, wanted.VSphere.MemoryMiB, limits.MaxMemoryMiB),
		atMost("vsphere.vcenterDiskSize", present.VSphere.DiskGiB, wanted.VSphere.DiskGiB, limits.MaxDiskGiB),

		r.checkGrowth(limits),
	)
}

// checkGrowth refuses more machines of a kind, a version or a place that a new cluster could not have.
func (r Request) checkGrowth(limits policyv1.Limits) error {
	if r.Present == nil {
		return nil
	}

	field := "shape.workerNum"
	if r.Cluster.WorkerNum <= r.Present.WorkerNum {
		field = "shape.masterNum"

		if r.Cluster.MasterNum <= r.Present.MasterNum {
			return nil
		}
	}

	limits.MaxMasters = nil
	limits.MaxWorkers = nil

	asNew := Request{Cluster: r.Cluster}
	if err := asNew.exceeds(limits); err != nil {
		return clusterspec.Fault{Field: field, Text: "cannot grow, since the cluster's " + clusterspec.InManager.Explain(err)}
	}

	return nil
}

func among(field, present, wanted string, allowed []string) error {
	isWanted := func(value string) bool { return strings.EqualFold(value, wanted) }
	if wanted == present || len(allowed) == 0 || slices.ContainsFunc(allowed, isWanted) {
		return nil
	}

	return clusterspec.Fault{Field: field, Text: "must be one of " + strings.Join(allowed, ", ")}
}

func atMost(field string, present, wanted int32, most *int32) error {
	if most == nil || wanted <= max(*most, present) {
		return nil
	}

	return clusterspec.Fault{Field: field, Text: fmt.Sprint("must be at most ", *most)}
}

func (r Request) checkVersion(present string, allowed []string) error {
	wanted := r.Cluster.Version
	if len(allowed) == 0 || wanted == present || wanted == r.Ran {
		return nil
	}

	for _, each := range allowed {
		if strings.HasPrefix(wanted+".", "v"+strings.TrimPrefix(each, "v")+".") {
			return nil
		}

		if isOnTheWay(cmp.Or(r.Ran, present), wanted, each) {
			return nil
		}
	}

	return clusterspec.Fault{Field: "shape.version", Text: "must be one of " + strings.Join(allowed, ", ")}
}

// isOnTheWay reports whether the step is a minor between the other two, which an upgrade cannot skip.
func isOnTheWay(from, step, goal string) bool {
	var minors []uint
	for _, text := range []string{from, step, goal} {
		parsed, err := version.ParseGeneric(text)
		if err != nil {
			return false
		}

		minors = append(minors, parsed.Minor())
	}

	return minors[0] < minors[1] && minors[1] < minors[2]
}
