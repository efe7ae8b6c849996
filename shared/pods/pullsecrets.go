package pods

import (
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
)

// PullSecrets are the names of the Secrets with which an operator's pods pull images, unless their resource
// names its own. Only the names are passed on: each namespace needs its own copy of the Secrets.
type PullSecrets []string

// Bind adds the flag that the charts fill in from their imagePullSecrets.
func (p *PullSecrets) Bind(flags *pflag.FlagSet) {
	flags.StringSliceVar((*[]string)(p), "image-pull-secrets", nil,
		"the Secrets, in each pod's own namespace, with which pods pull images by default")
}

// Or returns a resource's own pull secrets, and these if it has none.
func (p PullSecrets) Or(own []corev1.LocalObjectReference) []corev1.LocalObjectReference {
	if len(own) > 0 {
		return own
	}

	var references []corev1.LocalObjectReference
	for _, name := range p {
		references = append(references, corev1.LocalObjectReference{Name: name})
	}

	return references
}
