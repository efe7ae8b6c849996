package etcdcluster

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	// initialSizeVariable is the environment variable that tells upstream's image how many members bootstrap the
	// cluster.
	initialSizeVariable = "INITIAL_CLUSTER_SIZE"

	minVolumeSize = 256 << 20
)

var specPath = field.NewPath("spec")

func requireValidSpec(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if err := validate(state); err != nil {
		return outcome.Blocked(invalid.Reason, "%v. Until then, nothing is changed", err), nil
	}

	return outcome.Done(), nil
}

// review returns the reason why the operator would refuse a manifest. This kind has no warnings of its own.
func review(state State) ([]string, error) {
	return nil, validate(state)
}

func validate(state State) error {
	if state.TemplateError != nil {
		return state.TemplateError
	}

	spec := state.Cluster.Spec

	var problems field.ErrorList
	if state.isManaged() {
		problems = checkManagedClaims(state.Claims)
	} else {
		problems = checkTemplate(state)
	}

	problems = append(problems, podspec.CheckLabels(specPath.Child("podLabels"), spec.PodLabels)...)
	problems = append(problems, podspec.CheckSettings(spec.PodSettings)...)

	if len(problems) > 0 {
		return errors.New(invalid.Describe(problems))
	}

	return nil
}

func checkManagedClaims(claims []corev1.PersistentVolumeClaim) field.ErrorList {
	at := specPath.Child("volumeClaimTemplates")

	if len(claims) == 0 {
		return nil
	}

	if len(claims) > 1 {
		return field.ErrorList{invalid.Field(at, "without a template, a member has one volume; remove the others")}
	}

	claim := claims[0]

	if claim.Name != "" && !isDNSLabel(claim.Name) {
		return field.ErrorList{invalid.Field(at.Index(0).Child("metadata", "name"),
			"must be at most 63 lower-case letters, digits and hyphens")}
	}

	if size := requestedSize(claim); size != nil && size.CmpInt64(minVolumeSize) < 0 {
		return field.ErrorList{invalid.Field(at.Index(0).Child("spec", "resources", "requests", "storage"),
			"must be at least 256Mi, since etcd's log alone takes half of that")}
	}

	return nil
}

func isDNSLabel(name string) bool {
	return len(validation.IsDNS1123Label(name)) == 0
}

func checkTemplate(state State) field.ErrorList {
	spec := state.Cluster.Spec

	var problems field.ErrorList

	if state.replicas()%2 == 0 {
		problems = append(problems, invalid.Field(specPath.Child("replicas"),
			"must be odd with a template; give %d", state.replicas()+1))
	}

	if !isDNSLabel(spec.ServiceName) {
		problems = append(problems, invalid.Field(specPath.Child("serviceName"),
			"must be at most 63 lower-case letters, digits and hyphens; create the EtcdCluster again with such a name"))
	}

	return slices.Concat(problems, checkSelector(spec), checkContainers(state))
}

func checkSelector(spec v1beta1.EtcdClusterSpec) field.ErrorList {
	selector, err := metav1.LabelSelectorAsSelector(spec.Selector)
	if err != nil {
		return field.ErrorList{invalid.Field(specPath.Child("selector"), "%v", err)}
	}

	if selector.Empty() || !selector.Matches(labels.Set(spec.Template.Labels)) {
		return field.ErrorList{invalid.Field(specPath.Child("template", "labels"),
			"must match spec.selector, which must not be empty")}
	}

	return nil
}

func checkContainers(state State) field.ErrorList {
	at := specPath.Child("template", "spec", "containers")

	if len(state.PodSpec.Containers) == 0 {
		return field.ErrorList{invalid.Field(at, "is missing; give one that runs etcd")}
	}

	var problems field.ErrorList

	for i, container := range state.PodSpec.Containers {
		for _, variable := range container.Env {
			problems = append(problems, checkInitialSize(at.Index(i).Child("env"), variable, state.replicas())...)
		}
	}

	return problems
}

// checkInitialSize refuses an INITIAL_CLUSTER_SIZE above the replicas. It skips other variables, and a value that
// comes from another object.
func checkInitialSize(at *field.Path, variable corev1ac.EnvVarApplyConfiguration, replicas int32) field.ErrorList {
	if ptr.Deref(variable.Name, "") != initialSizeVariable || variable.ValueFrom != nil {
		return nil
	}

	initialSize, err := strconv.Atoi(strings.TrimSpace(ptr.Deref(variable.Value, "")))
	if err != nil {
		return field.ErrorList{invalid.Field(at, "%s must be a whole number", initialSizeVariable)}
	}

	if initialSize > int(replicas) {
		return field.ErrorList{invalid.Field(specPath.Child("replicas"),
			"cannot be below %s; give at least %d", initialSizeVariable, initialSize)}
	}

	return nil
}
