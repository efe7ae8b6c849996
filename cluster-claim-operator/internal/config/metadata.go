package config

import (
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Metadata holds labels and annotations to add to an object.
type Metadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

func (m Metadata) checkMetadata(section string) error {
	path := field.NewPath(section)

	faults := metavalidation.ValidateLabels(m.Labels, path.Child("labels"))
	faults = append(faults, apivalidation.ValidateAnnotations(m.Annotations, path.Child("annotations"))...)

	return faults.ToAggregate()
}
