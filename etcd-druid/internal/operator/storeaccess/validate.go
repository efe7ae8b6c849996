package storeaccess

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// Validate finds what the CRD's rules cannot see. The Secret is nil if it was not found, which gives
// an error of the type field.ErrorTypeNotFound.
func Validate(
	at *field.Path, spec v1alpha1.StoreSpec, namespace string, secret *corev1.Secret,
) (problems field.ErrorList) {
	provider, err := store.ParseProvider(string(ptr.Deref(spec.Provider, "")))
	if err != nil {
		return field.ErrorList{problem(at.Child("provider"), "%v", err)}
	}

	if provider != store.Local && ptr.Deref(spec.Container, "") == "" {
		problems = append(problems, problem(at.Child("container"),
			"is needed for %s; name a bucket that exists", provider))
	}

	if err := store.CheckPrefix(spec.Prefix); err != nil {
		problems = append(problems, problem(at.Child("prefix"), "%v", err))
	}

	if spec.EndpointOverride != nil {
		if provider == store.Local {
			problems = append(problems, problem(at.Child("endpointOverride"),
				"a Local store has no endpoint; remove this field"))
		} else if _, err := store.CleanEndpoint(*spec.EndpointOverride); err != nil {
			problems = append(problems, problem(at.Child("endpointOverride"), "%v", err))
		}
	}

	return append(problems, checkSecret(at.Child("secretRef"), spec, namespace, secret)...)
}

func checkSecret(at *field.Path, spec v1alpha1.StoreSpec, namespace string, secret *corev1.Secret) field.ErrorList {
	reference := spec.SecretRef
	location := Locate(spec, "")
	switch {
	case reference == nil && location.Provider != store.Local && location.Provider != store.S3 && location.Provider != store.GCS && location.Endpoint == "":
		return field.ErrorList{problem(at,
			"is needed for %s, unless endpointOverride says where the store is; name a Secret with its keys",
			location.Provider)}
	case reference == nil:
		return nil
	case len(validation.IsDNS1123Subdomain(reference.Name)) > 0:
		return field.ErrorList{problem(at.Child("name"),
			"must be the name of a Secret; to use the pod's cloud identity, remove secretRef")}
	case reference.Namespace != "" && reference.Namespace != namespace:
		return field.ErrorList{problem(at.Child("namespace"),
			"a Secret must be in the resource's own namespace; copy it to %s, and remove this field", namespace)}
	case secret == nil:
		missing := field.NotFound(at, field.OmitValueType{})
		missing.Detail = fmt.Sprintf("Secret %s does not exist; create it in %s", reference.Name, namespace)

		return field.ErrorList{missing}
	}

	if _, err := store.ParseSecret(location, content(secret)); err != nil {
		return field.ErrorList{problem(at, "in Secret %s, %v", reference.Name, err)}
	}

	return nil
}

func problem(at *field.Path, format string, args ...any) *field.Error {
	return field.Invalid(at, field.OmitValueType{}, fmt.Sprintf(format, args...))
}
