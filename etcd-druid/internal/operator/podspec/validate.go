package podspec

import (
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/pods"
)

var (
	specPath  = field.NewPath("spec")
	jobLabels = []string{batchv1.JobNameLabel, batchv1.ControllerUidLabel, "job-name", "controller-uid"}
)

// Validate names the fields of the spec that would give an invalid pod or ServiceAccount.
func (j Job) Validate(reservedLabels ...string) field.ErrorList {
	problems := slices.Concat(
		CheckLabels(specPath.Child("podLabels"), j.Labels, slices.Concat(jobLabels, reservedLabels)...),
		CheckSettings(j.PodSettings),
		CheckRequests(specPath.Child("resources"), j.Resources),
	)

	at := specPath.Child("serviceAccountName")

	switch {
	case j.GivenAccount == "":
	case len(validation.IsDNS1123Subdomain(j.GivenAccount)) > 0:
		problems = append(problems, problem(at, "must be the name of a ServiceAccount"))
	case len(j.ServiceAccountAnnotations) > 0:
		problems = append(problems, problem(at,
			"cannot be combined with spec.serviceAccountAnnotations; remove one, or annotate that account yourself"))
	}

	return problems
}

// CheckSettings is for settings that are directly in a spec.
func CheckSettings(settings v1alpha1.PodSettings) field.ErrorList {
	problems := slices.Concat(
		checkAnnotations(specPath.Child("podAnnotations"), settings.PodAnnotations),
		checkAnnotations(specPath.Child("serviceAccountAnnotations"), settings.ServiceAccountAnnotations),
		CheckLabels(specPath.Child("schedulingConstraints", "nodeSelector"), settings.SchedulingConstraints.NodeSelector),
	)

	for i, secret := range settings.ImagePullSecrets {
		if len(validation.IsDNS1123Subdomain(secret.Name)) > 0 {
			problems = append(problems, problem(specPath.Child("imagePullSecrets").Index(i).Child("name"),
				"must be the name of a Secret in this namespace"))
		}
	}

	class := settings.PriorityClassName
	if class != "" && len(validation.IsDNS1123Subdomain(class)) > 0 {
		problems = append(problems, problem(specPath.Child("priorityClassName"), "must be the name of a PriorityClass"))
	}

	return problems
}

// CheckLabels also refuses the reserved keys.
func CheckLabels(at *field.Path, labels map[string]string, reserved ...string) (problems field.ErrorList) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if slices.Contains(reserved, key) {
			problems = append(problems, problem(at.Key(key), "is the operator's or the Job's own; remove it"))
		}

		for _, fault := range slices.Concat(validation.IsQualifiedName(key), validation.IsValidLabelValue(labels[key])) {
			problems = append(problems, problem(at.Key(key), fault))
		}
	}

	return problems
}

func checkAnnotations(at *field.Path, annotations map[string]string) (problems field.ErrorList) {
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		for _, fault := range validation.IsQualifiedName(strings.ToLower(key)) {
			problems = append(problems, problem(at.Key(key), fault))
		}
	}

	if apivalidation.ValidateAnnotationsSize(annotations) != nil {
		problems = append(problems, problem(at, "may hold at most 256 KiB; shorten it"))
	}

	return problems
}

// CheckRequests refuses those above their limits.
func CheckRequests(at *field.Path, resources *corev1.ResourceRequirements) (problems field.ErrorList) {
	if resources == nil {
		return nil
	}

	for _, name := range pods.AboveLimits(*resources) {
		problems = append(problems, problem(at.Child("requests").Key(string(name)),
			"is above its limit; lower it, or raise the limit"))
	}

	return problems
}

func problem(at *field.Path, detail string) *field.Error {
	return field.Invalid(at, field.OmitValueType{}, detail)
}
