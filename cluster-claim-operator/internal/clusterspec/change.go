package clusterspec

import (
	"k8s.io/apimachinery/pkg/util/version"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
)

// CheckUpdate returns a FieldError for the first thing that is wrong with a change. newestRun is the newest version
// that the cluster has run. The version may go back as far as that.
func CheckUpdate(before, after Cluster, newestRun string) error {
	if err := checkImageChange(before, after); err != nil {
		return err
	}

	if err := after.Check(); err != nil {
		return err
	}

	// A cluster whose pod network is too small already may still shrink.
	if after.Nodes() > before.Nodes() {
		if err := after.checkPodNetworkSize(); err != nil {
			return err
		}
	}

	if IsOlder(after.Version, before.Version) {
		return CheckUpgrade(newestRun, after.Version)
	}

	return checkNoMinorIsSkipped(before.Version, after.Version)
}

func checkImageChange(before, after Cluster) error {
	if before.Provider != clusterv1.ProviderVSphere {
		if after.VSphere.Template != "" {
			return invalid("vsphere.vcenterTemplate", "is only for clusters on vSphere")
		}

		return nil
	}

	if before.Version != after.Version && before.VSphere.Template == after.VSphere.Template {
		return invalid("vsphere.vcenterTemplate", "must name an image with the new version")
	}

	return nil
}

// CheckUpgrade allows the same version, a later patch and the next minor. If from is empty, the cluster has not run
// yet, and any version is allowed.
func CheckUpgrade(from, to string) error {
	if from == "" {
		return nil
	}

	if IsOlder(to, from) {
		return invalid("shape.version", "is below %s, which the cluster has run, and it cannot be downgraded", from)
	}

	return checkNoMinorIsSkipped(from, to)
}

func checkNoMinorIsSkipped(from, to string) error {
	before, beforeErr := version.Parse(from)
	after, afterErr := version.Parse(to)

	if beforeErr != nil || afterErr != nil {
		return invalid("shape.version", "cannot be compared with %q", from)
	}

	nextMinor := before.Minor() + 1
	if after.Minor() > nextMinor {
		return invalid("shape.version", "skips a minor. Go from %s to v1.%d first", from, nextMinor)
	}

	return nil
}

// IsOlder reports whether version a is older than version b. An empty or invalid version is older than any valid one.
func IsOlder(a, b string) bool {
	second, err := version.Parse(b)
	if err != nil {
		return false
	}

	first, err := version.Parse(a)
	if err != nil {
		return true
	}

	return first.LessThan(second)
}
