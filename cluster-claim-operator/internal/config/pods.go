package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/shared/pods"
)

// DefaultResources is the key in Pods.Resources for the containers that have no key of their own.
const DefaultResources = "default"

// containers are those of a hosted control plane. Each has a Secret of its name too.
var containers = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "konnectivity-server"}

// otherSecrets are the rest of those in a control plane's namespace.
var otherSecrets = []string{"keyring", "etcd-store", "etcd-keyring", "etcd-client-tls", "etcd-server-tls", "etcd-peer-tls"}

// Metadata is added to an object's own.
type Metadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Pods fits a hosted control plane's pods to the cluster that runs them. Every later release must read its JSON.
type Pods struct {
	Metadata `json:",inline"`

	// Resources are by the container's name, or DefaultResources.
	Resources map[string]*corev1ac.ResourceRequirementsApplyConfiguration `json:"resources,omitempty"`
	// ImagePullSecrets are in the operator's namespace, and are copied to each control plane's.
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`

	NodeSelector      map[string]string                       `json:"nodeSelector,omitempty"`
	Affinity          *corev1ac.AffinityApplyConfiguration    `json:"affinity,omitempty"`
	Tolerations       []corev1ac.TolerationApplyConfiguration `json:"tolerations,omitempty"`
	PriorityClassName string                                  `json:"priorityClassName,omitempty"`
	// TopologySpreadConstraints replace the spread over nodes. One without a selector spreads each program's own pods.
	TopologySpreadConstraints []corev1ac.TopologySpreadConstraintApplyConfiguration `json:"topologySpreadConstraints,omitempty"`
}

// IsZero takes an empty map or list for none, so that settings are the same after they have been recorded.
func (p Pods) IsZero() bool {
	return len(asFields(p)) == 0
}

// withDefaultResources meets the floor of a usual LimitRange.
func (p Pods) withDefaultResources() Pods {
	if p.Resources[DefaultResources] != nil {
		return p
	}

	given := p.Resources

	p.Resources = map[string]*corev1ac.ResourceRequirementsApplyConfiguration{
		DefaultResources: Requests("50m", "128Mi"),
		"kube-apiserver": Requests("50m", "384Mi"),
	}

	for name, resources := range given {
		p.Resources[name] = cmp.Or(resources, p.Resources[name])
	}

	return p
}

// Requests have no limits.
func Requests(cpu, memory string) *corev1ac.ResourceRequirementsApplyConfiguration {
	return corev1ac.ResourceRequirements().WithRequests(corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse(cpu),
		corev1.ResourceMemory: resource.MustParse(memory),
	})
}

// Check names the first setting that no pod could have.
func (p Pods) Check() error {
	const section = "hosted.pods"

	if err := p.check(section); err != nil {
		return err
	}

	if _, set := p.Labels["app"]; set {
		return fmt.Errorf("%s.labels: app is how the operator finds its pods; use another key", section)
	}

	for _, name := range slices.Sorted(maps.Keys(p.Resources)) {
		if name != DefaultResources && !slices.Contains(containers, name) {
			return fmt.Errorf(
				"%s.resources: %q is no container; use %s, or %s for all",
				section, name, strings.Join(containers, ", "), DefaultResources)
		}

		given := ptr.Deref(p.Resources[name], corev1ac.ResourceRequirementsApplyConfiguration{})
		resources := corev1.ResourceRequirements{
			Requests: ptr.Deref(given.Requests, nil),
			Limits:   ptr.Deref(given.Limits, nil),
		}

		if above := pods.AboveLimits(resources); len(above) > 0 {
			return fmt.Errorf(
				"%s.resources.%s.requests.%s: is above its limit; lower it, or raise the limit",
				section, name, above[0])
		}
	}

	for i, secret := range p.ImagePullSecrets {
		if len(validation.IsDNS1123Subdomain(secret.Name)) > 0 {
			return fmt.Errorf(
				"%s.imagePullSecrets[%d].name: must name a Secret in the operator's namespace", section, i)
		}

		if slices.Contains(containers, secret.Name) || slices.Contains(otherSecrets, secret.Name) {
			return fmt.Errorf(
				"%s.imagePullSecrets[%d].name: each control plane has a Secret %s of its own; give yours another name",
				section, i, secret.Name)
		}
	}

	return nil
}

func (m Metadata) check(section string) error {
	path := field.NewPath(section)

	faults := metavalidation.ValidateLabels(m.Labels, path.Child("labels"))
	faults = append(faults, apivalidation.ValidateAnnotations(m.Annotations, path.Child("annotations"))...)

	return faults.ToAggregate()
}
