package clusterspec

import (
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

const (
	noResourceClaims = "the pod would have to declare resource claims, and the API has no field for that"
	oneProvisioner   = "the StatefulSet creates every claim, and every claim can grow"
	onlyForCompute   = "persistentVolume takes mountPaths only for compute nodes; use persistentVolumes"
)

// unsupportedFields are the fields that the CRDs accept and the operator does not act on. In a path, * stands for
// any group, such as beSpec or an item of computeGroups.
//
// docs/doris-operator/compatibility.md lists these and unsupportedWithDisMS, and a test compares it with both.
var unsupportedFields = []unsupported.Rule{
	{Path: "spec.*.claims", Reason: noResourceClaims},
	{Path: "spec.*.systemInitialization.claims", Reason: noResourceClaims},
	{Path: "spec.feSpec.guardResources.claims", Reason: noResourceClaims},
	{Path: "spec.fdb.sidecarResources.claims", Reason: noResourceClaims},
	{Path: "spec.*.persistentVolume.provisioner", Reason: oneProvisioner},
	{Path: "spec.*.persistentVolumes.provisioner", Reason: oneProvisioner},
	{Path: "spec.*.feAddress.ServiceName", Reason: "nodes find other FEs by feAddress.endpoints"},
	{
		Path:     "spec.*.configMapInfo.resolveKey",
		Reason:   "the images require fixed names for conf files",
		Harmless: []string{"fe.conf", "be.conf", "apache_hdfs_broker.conf"},
	},
	{Path: "spec.*.noStoreLog", Reason: "the operator reads logNotStore instead"},
	{Path: "spec.feSpec.persistentVolume.mountPaths", Reason: onlyForCompute},
	{Path: "spec.metaService.persistentVolume.mountPaths", Reason: onlyForCompute},
	{
		Path:     "spec.cnSpec.autoScalingPolicy.version",
		Reason:   "the autoscaler is always autoscaling/v2",
		Harmless: []string{"v2"},
	},
	{Path: "spec.fdb.volumeClaimTemplate.status", Reason: "a template has no status"},
}

// unsupportedWithDisMS are the fields that have no effect only in a cluster that sets spec.disMS.
var unsupportedWithDisMS = []unsupported.Rule{
	{
		Path:   "spec.feSpec.electionNumber",
		Reason: "FEs that join through a meta service have one master, and no followers",
	},
	{Path: "spec.feSpec.guardResources", Reason: "FEs that join through a meta service have no guard"},
	{Path: "spec.enableDecommission", Reason: "nodes that join through a meta service are dropped at once"},
}

func findUnsupported(resource client.Object, mode doris.Mode) unsupported.Fields {
	rules := unsupportedFields
	if mode == doris.Registered {
		rules = slices.Concat(unsupportedFields, unsupportedWithDisMS)
	}

	return unsupported.Find(resource, rules)
}
