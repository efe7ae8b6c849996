package etcdcluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/shared/unsupported"
)

const (
	setInContainer = "the EtcdCluster has a template, whose container has its own setting for that"
	setInTemplate  = "the EtcdCluster has a template, which has its own setting for that"

	etcdHasServices   = "the EtcdCluster has no template, so its Services are those of its Etcd"
	operatorRollsPods = "the EtcdCluster has no template, so the operator starts and restarts the members itself"
	volumesAlwaysStay = "the EtcdCluster has no template, so its volumes are always kept"
	claimIsSimple     = "the EtcdCluster has no template, so only a claim's name, size and class are used"
)

// These two lists are the fields that have no effect in one of the two ways to run a cluster.
var (
	ignoredWithTemplate = []unsupported.Rule{
		{Path: "spec.image", Reason: setInContainer},
		{Path: "spec.resources", Reason: setInContainer},
		{Path: "spec.podLabels", Reason: setInTemplate},
		{Path: "spec.imagePullSecrets", Reason: setInTemplate},
		{Path: "spec.serviceAccountAnnotations", Reason: setInTemplate},
		{Path: "spec.schedulingConstraints.*", Reason: setInTemplate},
		{Path: "spec.priorityClassName", Reason: setInTemplate},
	}

	ignoredWhenManaged = []unsupported.Rule{
		{Path: "spec.selector", Reason: etcdHasServices},
		{Path: "spec.serviceName", Reason: etcdHasServices},
		{Path: "spec.ports", Reason: etcdHasServices},
		{Path: "spec.podManagementPolicy", Reason: operatorRollsPods},
		{Path: "spec.updateStrategy", Reason: operatorRollsPods},
		{Path: "spec.revisionHistoryLimit", Reason: operatorRollsPods},
		{Path: "spec.minReadySeconds", Reason: operatorRollsPods},
		{Path: "spec.ordinals", Reason: operatorRollsPods},
		{Path: "spec.persistentVolumeClaimRetentionPolicy", Reason: volumesAlwaysStay},
	}
)

// unsupportedFields returns the settings of an EtcdCluster that have no effect.
func unsupportedFields(cluster *v1beta1.EtcdCluster, state State) unsupported.Fields {
	// No schema has checked the templates, so they must not reach Find, which panics on JSON that it cannot decode.
	typed := v1beta1.EtcdCluster{Spec: cluster.Spec}
	typed.Spec.Template = nil
	typed.Spec.VolumeClaimTemplates = nil

	if !state.isManaged() {
		return unsupported.Find(typed, ignoredWithTemplate)
	}

	fields := unsupported.Find(typed, ignoredWhenManaged)

	if slices.ContainsFunc(state.Claims, asksForMoreThanAnEtcdGives) {
		fields.Add("spec.volumeClaimTemplates", claimIsSimple)
	}

	return fields
}

// asksForMoreThanAnEtcdGives reports whether a claim has any setting that an Etcd's volumes do not follow.
func asksForMoreThanAnEtcdGives(claim corev1.PersistentVolumeClaim) bool {
	if len(claim.Labels) > 0 || len(claim.Annotations) > 0 {
		return true
	}

	// Take out what an Etcd uses or does anyway, and see whether anything is left.
	remaining := claim.Spec.DeepCopy()
	remaining.StorageClassName = nil
	remaining.Resources.Requests = nil

	remaining.AccessModes = slices.DeleteFunc(remaining.AccessModes, func(mode corev1.PersistentVolumeAccessMode) bool {
		return mode == corev1.ReadWriteOnce
	})

	if ptr.Deref(remaining.VolumeMode, "") == corev1.PersistentVolumeFilesystem {
		remaining.VolumeMode = nil
	}

	return !equality.Semantic.DeepEqual(*remaining, corev1.PersistentVolumeClaimSpec{})
}
