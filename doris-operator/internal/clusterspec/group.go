package clusterspec

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	fieldpath "k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/pods"
)

// AddGroup checks a group, gives it its default volumes, and adds it to the cluster. Call Configure on the group
// first.
func (r *Resolver) AddGroup(ctx context.Context, group nodegroup.Group) {
	r.checkImage(group)
	r.checkPodCount(group)
	r.checkPodMetadata(group)
	r.checkResources(group)
	r.checkService(group)

	mountedBy := r.checkMounts(group)
	r.addDefaultVolumes(ctx, &group, mountedBy)
	r.checkClaimTemplateChanges(ctx, group)

	r.checkServiceNames(group)

	r.Cluster.Groups = append(r.Cluster.Groups, group)
}

// AddPodLabels adds the labels that the spec has at the field to the group's pods. The operator's own labels win.
func (r *Resolver) AddPodLabels(group *nodegroup.Group, field string, specLabels map[string]string) {
	r.refuseAll(metavalidation.ValidateLabels(specLabels, fieldpath.NewPath(field)))

	operatorLabels := r.Cluster.PodLabels(*group)
	for _, key := range slices.Sorted(maps.Keys(specLabels)) {
		value, isReserved := operatorLabels[key]
		if isReserved && value != specLabels[key] {
			r.Ignore(keyField(field, key), "the operator sets that label itself")
		}
	}

	group.PodLabels = labels.Merge(specLabels, group.PodLabels)
}

// refuseAll notes the errors of Kubernetes' own validation. It sorts them, because Kubernetes checks a map in random
// order, and the status must not change from one pass to the next.
func (r *Resolver) refuseAll(errs fieldpath.ErrorList) {
	slices.SortFunc(errs, func(a, b *fieldpath.Error) int {
		return strings.Compare(a.Error(), b.Error())
	})

	for _, err := range errs {
		r.Refuse(err.Field, "%s", err.ErrorBody())
	}
}

func (r *Resolver) checkImage(group nodegroup.Group) {
	if group.Image == "" || group.Image != strings.TrimSpace(group.Image) {
		r.Refuse(group.Field+".image", "must name an image, with no space around it")
	}
}

func (r *Resolver) checkPodMetadata(group nodegroup.Group) {
	annotations := group.Pod.Annotations
	annotationsField := group.Field + ".annotations"

	r.refuseAll(metavalidation.ValidateLabels(group.Pod.NodeSelector, fieldpath.NewPath(group.Field, "nodeSelector")))
	r.refuseAll(apivalidation.ValidateAnnotations(annotations, fieldpath.NewPath(annotationsField)))

	for _, key := range nodegroup.ReservedAnnotations {
		if _, isSet := annotations[key]; isSet {
			r.Ignore(keyField(annotationsField, key), "the operator sets that annotation itself")
		}
	}

	if _, isSet := annotations[doris.RecoveryAnnotation]; isSet {
		r.Ignore(keyField(annotationsField, doris.RecoveryAnnotation),
			"only one FE may recover, and only once; annotate its pod")
	}
}

func (r *Resolver) checkResources(group nodegroup.Group) {
	r.checkRequests(group.Field, group.Pod.ResourceRequirements)

	if group.GuardResources != nil {
		r.checkRequests(group.Field+".guardResources", *group.GuardResources)
	}

	if group.Backend.AutoResolveLimitCPU && group.Pod.Limits.Cpu().Sign() <= 0 {
		r.Ignore(group.Field+".autoResolveLimitCPU", "there is no limits.cpu")
	}
}

func (r *Resolver) checkRequests(field string, resources corev1.ResourceRequirements) {
	for _, name := range pods.AboveLimits(resources) {
		r.Refuse(field+".requests."+string(name), "is more than its limit. Lower it, or raise the limit")
	}
}

func (r *Resolver) checkService(group nodegroup.Group) {
	field := group.Field + ".service"
	service := group.Service

	r.refuseAll(apivalidation.ValidateAnnotations(service.Annotations, fieldpath.NewPath(field, "annotations")))

	if service.LoadBalancerIP != "" && !service.IsLoadBalancer() {
		r.Ignore(field+".loadBalancerIP", "the Service's type is not LoadBalancer")
	}

	nodePortsField := field + ".portMaps"
	if r.Cluster.Kind == nodegroup.KindDorisCluster {
		nodePortsField = field + ".servicePorts"
	}

	for i, mapping := range service.NodePorts {
		mappingField := ItemField(nodePortsField, i)

		switch {
		case !service.OpensNodePorts():
			r.Ignore(mappingField, "the Service's type has no node ports")
		case !group.Settings.HasPort(mapping.TargetPort):
			r.Ignore(mappingField, fmt.Sprintf("%s opens no port %d", group.ConfFile(), mapping.TargetPort))
		}
	}
}

// checkServiceNames refuses a group whose Services would have the same name as those of an earlier group.
func (r *Resolver) checkServiceNames(group nodegroup.Group) {
	for _, other := range r.Cluster.Groups {
		for _, name := range []string{group.PeerService, group.Service.Name} {
			isTaken := name == other.PeerService || name == other.Service.Name

			if name != "" && isTaken {
				r.Refuse(group.Field,
					"would share Service %s with %s. Give one of them another name", name, other.Field)
			}
		}
	}
}

// keyField returns the path of a map's entry, such as spec.feSpec.podLabels[team].
func keyField(mapField, key string) string {
	return mapField + "[" + key + "]"
}
