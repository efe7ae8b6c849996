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
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/pods"
)

// Add checks a group that has been configured, and puts it in the cluster.
func (r *Resolver) Add(ctx context.Context, g nodegroup.Group) {
	if strings.TrimSpace(g.Image) != g.Image || g.Image == "" {
		r.Refuse(g.Field+".image", "must name an image, with no space around it")
	}

	r.checkSize(g)
	r.checkPod(g)
	r.checkService(g)
	r.completeVolumes(ctx, &g)
	r.compareVolumes(ctx, g)

	for _, other := range r.Cluster.Groups {
		for _, name := range []string{g.PeerService, g.Service.Name} {
			if name != "" && (name == other.PeerService || name == other.Service.Name) {
				r.Refuse(g.Field, "would share Service %s with %s. Give one of them another name", name, other.Field)
			}
		}
	}

	r.Cluster.Groups = append(r.Cluster.Groups, g)
}

// PodLabels adds those of the spec to the group's own.
func (r *Resolver) PodLabels(g *nodegroup.Group, path string, given map[string]string) {
	r.refuseAny(metavalidation.ValidateLabels(given, field.NewPath(path)))

	own := labels.Merge(g.PodLabels, labels.Merge(g.Selector, r.Cluster.Marks(*g)))
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if value, taken := own[key]; taken && value != given[key] {
			r.Ignore(path+"["+key+"]", "the operator sets that label itself")
		}
	}

	g.PodLabels = labels.Merge(given, g.PodLabels)
}

// refuseAny sorts first, since Kubernetes checks a map in any order, and a message must not change by itself.
func (r *Resolver) refuseAny(faults field.ErrorList) {
	slices.SortFunc(faults, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })

	for _, fault := range faults {
		r.Refuse(fault.Field, "%s", fault.ErrorBody())
	}
}

func (r *Resolver) checkPod(g nodegroup.Group) {
	r.refuseAny(metavalidation.ValidateLabels(g.Pod.NodeSelector, field.NewPath(g.Field, "nodeSelector")))
	r.refuseAny(apivalidation.ValidateAnnotations(g.Pod.Annotations, field.NewPath(g.Field, "annotations")))

	for _, key := range nodegroup.ReservedAnnotations {
		if _, set := g.Pod.Annotations[key]; set {
			r.Ignore(g.Field+".annotations["+key+"]", "the operator sets that annotation itself")
		}
	}

	if _, set := g.Pod.Annotations[doris.RecoveryAnnotation]; set {
		r.Ignore(g.Field+".annotations["+doris.RecoveryAnnotation+"]",
			"only one FE may recover, and only once; annotate its pod")
	}

	for _, name := range pods.AboveLimits(g.Pod.ResourceRequirements) {
		r.Refuse(g.Field+".requests."+string(name), "is more than its limit. Lower it, or raise the limit")
	}

	if given := g.GuardResources; given != nil {
		for _, name := range pods.AboveLimits(*given) {
			r.Refuse(g.Field+".guardResources.requests."+string(name),
				"is more than its limit. Lower it, or raise the limit")
		}
	}

	if g.Backend.AutoResolveLimitCPU && g.Pod.Limits.Cpu().Sign() <= 0 {
		r.Ignore(g.Field+".autoResolveLimitCPU", "there is no limits.cpu")
	}
}

func (r *Resolver) checkService(g nodegroup.Group) {
	path := g.Field + ".service"
	service := g.Service
	r.refuseAny(apivalidation.ValidateAnnotations(service.Annotations, field.NewPath(path, "annotations")))

	if service.LoadBalancerIP != "" && service.Type != string(corev1.ServiceTypeLoadBalancer) {
		r.Ignore(path+".loadBalancerIP", "the Service's type is not LoadBalancer")
	}

	list := path + ".portMaps"
	if r.Cluster.Kind == "dcr" {
		list = path + ".servicePorts"
	}

	for i, fixed := range service.NodePorts {
		if !service.OpensNodePorts() {
			r.Ignore(Item(list, i), "the Service's type has no node ports")
		} else if !slices.ContainsFunc(g.Settings.Ports, func(port nodegroup.Port) bool { return port.Number == fixed.TargetPort }) {
			r.Ignore(Item(list, i), fmt.Sprintf("%s opens no port %d", g.ConfFile(), fixed.TargetPort))
		}
	}
}
