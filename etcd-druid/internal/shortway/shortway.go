// Package shortway has what the controllers of EtcdCluster and EtcdBackup share.
package shortway

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/quartet-operators/quartet/shared/convert"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	strictjson "sigs.k8s.io/json"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
)

const (
	// Operator marks the children.
	Operator = "etcd-druid"
	// ReasonInvalidSpec is that of a spec from which nothing can be rendered.
	ReasonInvalidSpec = "InvalidSpec"
)

// Decode reads a template that the CRD takes on trust, as strictly as the API server would. Its
// schema would be most of the chart, and would fall behind Kubernetes.
func Decode[T any](path string, raw *runtime.RawExtension) (*T, error) {
	result := new(T)
	if raw == nil || len(raw.Raw) == 0 {
		return result, nil
	}

	faults, err := convert.Faults[T](raw.Raw)
	if err != nil {
		return nil, fmt.Errorf("%s: must be a mapping: %w", path, err)
	}
	if len(faults) > 0 {
		return nil, fmt.Errorf("%s.%s", path, faults[0])
	}

	slips, err := strictjson.UnmarshalStrict(raw.Raw, result)
	if err = errors.Join(err, errors.Join(slips...)); err != nil {
		return nil, fmt.Errorf("%s: %s; correct it", path, strings.ReplaceAll(err.Error(), "\n", ", "))
	}

	return result, nil
}

// Convert carries a value over to another type with the same JSON, such as its apply configuration.
func Convert[T any](value any) (*T, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}

	result := new(T)

	return result, json.Unmarshal(text, result)
}

// ClaimAccount gives a pod's account in both its spellings. The API server fills either in from the
// other, and so would never let go of one that is removed.
func ClaimAccount(pod *corev1ac.PodSpecApplyConfiguration) *corev1ac.PodSpecApplyConfiguration {
	claimed := *pod
	account := cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount)
	claimed.ServiceAccountName = account
	claimed.DeprecatedServiceAccount = account

	return &claimed
}

// Idle collects the fields that are set to no effect, each as a sentence.
type Idle []string

// Add notes a field if it is set.
func (i *Idle) Add(set bool, path, why string) {
	if set {
		*i = append(*i, path+" is unsupported "+why)
	}
}

// AddPodSpec notes the settings that a template's pod spec has fields of its own for.
func (i *Idle) AddPodSpec(settings v1alpha1.PodSettings, why string) {
	i.Add(len(settings.ImagePullSecrets) > 0, "spec.imagePullSecrets", why)
	i.Add(len(settings.ServiceAccountAnnotations) > 0, "spec.serviceAccountAnnotations", why)
	i.Add(!equality.Semantic.DeepEqual(settings.SchedulingConstraints, v1alpha1.SchedulingConstraints{}), "spec.schedulingConstraints", why)
	i.Add(settings.PriorityClassName != "", "spec.priorityClassName", why)
}

// Condition is FieldsSupported.
func (i Idle) Condition() metav1.Condition {
	if len(i) > 0 {
		return component.Condition(v1alpha1.ConditionFieldsSupported, false, "UnsupportedFields", strings.Join(i, "; "))
	}

	return component.Condition(v1alpha1.ConditionFieldsSupported, true, "AllSupported", "every field that is set takes effect")
}
