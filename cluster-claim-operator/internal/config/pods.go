package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/shared/pods"
)

// DefaultResources is the key in Pods.Resources for the containers that have no key of their own.
const DefaultResources = "default"

// containers are the containers of a hosted control plane. Each has a Secret of its name too.
var containers = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "konnectivity-server"}

// otherSecrets are the remaining Secrets in a control plane's namespace.
var otherSecrets = []string{
	"keyring", "etcd-store", "etcd-keyring", "etcd-client-tls", "etcd-server-tls", "etcd-peer-tls",
}

// Pods holds the settings for a hosted control plane's pods. Every later release must read its JSON.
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

// IsZero reports whether nothing is set. An empty map or list counts as not set, so that settings compare equal after
// they have been recorded and read again.
func (p Pods) IsZero() bool {
	return len(asFields(p)) == 0
}

// withDefaultResources adds default requests, unless the administrator has set DefaultResources. They are large
// enough for the minimum of a typical LimitRange.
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
		// An entry that is null in the file keeps its default.
		p.Resources[name] = cmp.Or(resources, p.Resources[name])
	}

	return p
}

// Requests returns resource requirements that have requests and no limits.
func Requests(cpu, memory string) *corev1ac.ResourceRequirementsApplyConfiguration {
	return corev1ac.ResourceRequirements().WithRequests(corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse(cpu),
		corev1.ResourceMemory: resource.MustParse(memory),
	})
}

// podsSection is the path of Pods in the configuration file.
const podsSection = "hosted.pods"

// Check returns an error for the first setting that no pod could have.
func (p Pods) Check() error {
	if err := p.checkMetadata(podsSection); err != nil {
		return err
	}

	if _, isSet := p.Labels["app"]; isSet {
		return fmt.Errorf("%s.labels: app is how the operator finds its pods; use another key", podsSection)
	}

	if err := p.checkResources(); err != nil {
		return err
	}

	return p.checkPullSecrets()
}

func (p Pods) checkResources() error {
	for _, name := range slices.Sorted(maps.Keys(p.Resources)) {
		if name != DefaultResources && !slices.Contains(containers, name) {
			return fmt.Errorf("%s.resources: %q is no container; use %s, or %s for all",
				podsSection, name, strings.Join(containers, ", "), DefaultResources)
		}

		given := ptr.Deref(p.Resources[name], corev1ac.ResourceRequirementsApplyConfiguration{})
		resources := corev1.ResourceRequirements{
			Requests: ptr.Deref(given.Requests, nil),
			Limits:   ptr.Deref(given.Limits, nil),
		}

		if above := pods.AboveLimits(resources); len(above) > 0 {
			return fmt.Errorf("%s.resources.%s.requests.%s: is above its limit; lower it, or raise the limit",
				podsSection, name, above[0])
		}
	}

	return nil
}

func (p Pods) checkPullSecrets() error {
	for i, secret := range p.ImagePullSecrets {
		if len(validation.IsDNS1123Subdomain(secret.Name)) > 0 {
			return fmt.Errorf(
				"%s.imagePullSecrets[%d].name: must name a Secret in the operator's namespace", podsSection, i)
		}

		// The copy would overwrite that Secret.
		if slices.Contains(containers, secret.Name) || slices.Contains(otherSecrets, secret.Name) {
			return fmt.Errorf(
				"%s.imagePullSecrets[%d].name: each control plane has a Secret %s of its own; give yours another name",
				podsSection, i, secret.Name)
		}
	}

	return nil
}
