package policy

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/utils/ptr"

	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
)

// checkLimits returns an error for the first field that the request would take beyond the limits, or further beyond
// them than it is already.
func (r Request) checkLimits(limits policyv1.Limits) error {
	desired := r.Cluster
	present := ptr.Deref(r.Present, clusterspec.Cluster{})

	results := []error{
		oneOf("shape.provider", present.Provider, desired.Provider, limits.Providers),
		r.checkVersion(present.Version, limits.Versions),
		atMost("shape.masterNum", present.MasterNum, desired.MasterNum, limits.MaxMasters),
		atMost("shape.workerNum", present.WorkerNum, desired.WorkerNum, limits.MaxWorkers),

		oneOf("aws.region", present.AWS.Region, desired.AWS.Region, limits.Regions),
		oneOf("aws.masterType", present.AWS.MasterType, desired.AWS.MasterType, limits.InstanceTypes),
		oneOf("aws.workerType", present.AWS.WorkerType, desired.AWS.WorkerType, limits.InstanceTypes),
		atMost("aws.masterDiskSize", present.AWS.MasterDiskSize, desired.AWS.MasterDiskSize, limits.MaxDiskGiB),
		atMost("aws.workerDiskSize", present.AWS.WorkerDiskSize, desired.AWS.WorkerDiskSize, limits.MaxDiskGiB),

		oneOf("vsphere.vcenterIp", present.VSphere.Server, desired.VSphere.Server, limits.VCenters),
		atMost("vsphere.vcenterCpuNum", present.VSphere.CPUs, desired.VSphere.CPUs, limits.MaxCPUs),
		atMost("vsphere.vcenterMemSize", present.VSphere.MemoryMiB, desired.VSphere.MemoryMiB, limits.MaxMemoryMiB),
		atMost("vsphere.vcenterDiskSize", present.VSphere.DiskGiB, desired.VSphere.DiskGiB, limits.MaxDiskGiB),
	}

	for _, err := range results {
		if err != nil {
			return err
		}
	}

	return r.checkGrowth(limits)
}

// checkGrowth refuses to add machines whose type, version or location a new cluster could not have.
func (r Request) checkGrowth(limits policyv1.Limits) error {
	field := r.growingField()
	if field == "" {
		return nil
	}

	// The numbers have been checked already, in a way that lets one of them stay above its limit.
	limits.MaxMasters = nil
	limits.MaxWorkers = nil

	asNewCluster := Request{Cluster: r.Cluster}
	if err := asNewCluster.checkLimits(limits); err != nil {
		return clusterspec.FieldError{
			Field: field,
			Text:  "cannot grow, since the cluster's " + clusterspec.InManager.Explain(err),
		}
	}

	return nil
}

// growingField returns the field with which an update adds machines, or "" if it adds none.
func (r Request) growingField() string {
	switch {
	case r.Present == nil:
		return ""
	case r.Cluster.WorkerNum > r.Present.WorkerNum:
		return "shape.workerNum"
	case r.Cluster.MasterNum > r.Present.MasterNum:
		return "shape.masterNum"
	}

	return ""
}

// oneOf allows the present value, and any value in the list. An empty list allows everything.
func oneOf(field, present, desired string, allowed []string) error {
	if len(allowed) == 0 || desired == present {
		return nil
	}

	for _, value := range allowed {
		if strings.EqualFold(value, desired) {
			return nil
		}
	}

	return clusterspec.FieldError{Field: field, Text: "must be one of " + strings.Join(allowed, ", ")}
}

// atMost allows any value up to the limit, or up to the present value if that is higher.
func atMost(field string, present, desired int32, limit *int32) error {
	if limit == nil || desired <= max(*limit, present) {
		return nil
	}

	return clusterspec.FieldError{Field: field, Text: fmt.Sprintf("must be at most %d", *limit)}
}

func (r Request) checkVersion(present string, allowed []string) error {
	if len(allowed) == 0 {
		return nil
	}

	// A cluster may always keep its version, and go back from one that never started.
	desired := r.Cluster.Version
	if desired == present || desired == r.NewestVersionRun {
		return nil
	}

	running := cmp.Or(r.NewestVersionRun, present)

	for _, allowedVersion := range allowed {
		if matchesVersion(desired, allowedVersion) || isOnTheWay(running, desired, allowedVersion) {
			return nil
		}
	}

	return clusterspec.FieldError{Field: "shape.version", Text: "must be one of " + strings.Join(allowed, ", ")}
}

// matchesVersion reports whether a version is the allowed one, or a patch of the allowed minor. A policy may leave
// out the "v".
func matchesVersion(desired, allowed string) bool {
	allowed = "v" + strings.TrimPrefix(allowed, "v")

	return desired == allowed || strings.HasPrefix(desired, allowed+".")
}

// isOnTheWay reports whether the minor of step lies between the other two. An upgrade cannot skip such a minor.
func isOnTheWay(from, step, goal string) bool {
	fromVersion, err := version.ParseGeneric(from)
	if err != nil {
		return false
	}

	stepVersion, err := version.ParseGeneric(step)
	if err != nil {
		return false
	}

	goalVersion, err := version.ParseGeneric(goal)
	if err != nil {
		return false
	}

	return fromVersion.Minor() < stepVersion.Minor() && stepVersion.Minor() < goalVersion.Minor()
}
