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
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
	"github.com/quartet-operators/quartet/shared/pods"
)

var (
	specPath = field.NewPath("spec")

	// jobControllerLabels are the labels that Kubernetes puts on a Job's pods.
	jobControllerLabels = []string{batchv1.JobNameLabel, batchv1.ControllerUidLabel, "job-name", "controller-uid"}
)

// Validate returns the fields of the spec that would give an invalid pod or ServiceAccount. The user may not set
// the reserved labels.
func (j Job) Validate(reservedLabels ...string) field.ErrorList {
	reserved := slices.Concat(jobControllerLabels, reservedLabels)

	return slices.Concat(
		CheckLabels(specPath.Child("podLabels"), j.Labels, reserved...),
		CheckSettings(j.PodSettings),
		CheckRequests(specPath.Child("resources"), j.Resources),
		j.checkServiceAccountName(),
	)
}

func (j Job) checkServiceAccountName() field.ErrorList {
	if j.ServiceAccountName == "" {
		return nil
	}

	at := specPath.Child("serviceAccountName")

	if !operator.IsObjectName(j.ServiceAccountName) {
		return field.ErrorList{invalid.Field(at, "must be the name of a ServiceAccount")}
	}

	if j.needsManagedAccount() {
		return field.ErrorList{invalid.Field(at,
			"cannot be combined with spec.serviceAccountAnnotations; remove one, or annotate that account yourself")}
	}

	return nil
}

// CheckSettings validates pod settings. It names each field as a direct child of spec.
func CheckSettings(settings v1alpha1.PodSettings) field.ErrorList {
	nodeSelector := settings.SchedulingConstraints.NodeSelector

	problems := slices.Concat(
		checkAnnotations(specPath.Child("podAnnotations"), settings.PodAnnotations),
		checkAnnotations(specPath.Child("serviceAccountAnnotations"), settings.ServiceAccountAnnotations),
		CheckLabels(specPath.Child("schedulingConstraints", "nodeSelector"), nodeSelector),
	)

	for i, secret := range settings.ImagePullSecrets {
		if !operator.IsObjectName(secret.Name) {
			at := specPath.Child("imagePullSecrets").Index(i).Child("name")
			problems = append(problems, invalid.Field(at, "must be the name of a Secret in this namespace"))
		}
	}

	if class := settings.PriorityClassName; class != "" && !operator.IsObjectName(class) {
		at := specPath.Child("priorityClassName")
		problems = append(problems, invalid.Field(at, "must be the name of a PriorityClass"))
	}

	return problems
}

// CheckLabels refuses the labels that Kubernetes would refuse, and those with a reserved key.
func CheckLabels(at *field.Path, labels map[string]string, reserved ...string) field.ErrorList {
	var problems field.ErrorList

	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if slices.Contains(reserved, key) {
			problems = append(problems, invalid.Field(at.Key(key), "is set by the operator or by the Job; remove it"))
		}

		faults := slices.Concat(validation.IsQualifiedName(key), validation.IsValidLabelValue(labels[key]))
		for _, fault := range faults {
			problems = append(problems, invalid.Field(at.Key(key), "%s", fault))
		}
	}

	return problems
}

func checkAnnotations(at *field.Path, annotations map[string]string) field.ErrorList {
	var problems field.ErrorList

	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		for _, fault := range validation.IsQualifiedName(strings.ToLower(key)) {
			problems = append(problems, invalid.Field(at.Key(key), "%s", fault))
		}
	}

	if err := apivalidation.ValidateAnnotationsSize(annotations); err != nil {
		problems = append(problems, invalid.Field(at, "may hold at most 256 KiB; shorten it"))
	}

	return problems
}

// CheckRequests refuses requests that are above their limits. The resources may be nil.
func CheckRequests(at *field.Path, resources *corev1.ResourceRequirements) field.ErrorList {
	if resources == nil {
		return nil
	}

	var problems field.ErrorList

	for _, name := range pods.AboveLimits(*resources) {
		request := at.Child("requests").Key(string(name))
		problems = append(problems, invalid.Field(request, "is above its limit; lower it, or raise the limit"))
	}

	return problems
}
