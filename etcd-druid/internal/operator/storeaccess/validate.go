package storeaccess

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/invalid"
)

// Validate finds the mistakes in a store's spec that the CRD's rules cannot see. Pass nil if the store's Secret was
// not found; that gives an error of the type field.ErrorTypeNotFound.
func Validate(at *field.Path, spec v1alpha1.StoreSpec, namespace string, secret *corev1.Secret) field.ErrorList {
	provider, err := parseProvider(spec)
	if err != nil {
		return field.ErrorList{invalid.Field(at.Child("provider"), "%v", err)}
	}

	var problems field.ErrorList

	if provider != store.Local && ptr.Deref(spec.Container, "") == "" {
		problems = append(problems, invalid.Field(at.Child("container"),
			"is needed for %s; name a bucket that exists", provider))
	}

	if err := store.CheckPrefix(spec.Prefix); err != nil {
		problems = append(problems, invalid.Field(at.Child("prefix"), "%v", err))
	}

	return slices.Concat(
		problems,
		checkEndpoint(at.Child("endpointOverride"), provider, spec.EndpointOverride),
		checkSecret(at.Child("secretRef"), spec, namespace, secret),
	)
}

func checkEndpoint(at *field.Path, provider store.Provider, endpoint *string) field.ErrorList {
	if endpoint == nil {
		return nil
	}

	if provider == store.Local {
		return field.ErrorList{invalid.Field(at, "a Local store has no endpoint; remove this field")}
	}

	if _, err := store.CleanEndpoint(*endpoint); err != nil {
		return field.ErrorList{invalid.Field(at, "%v", err)}
	}

	return nil
}

func checkSecret(at *field.Path, spec v1alpha1.StoreSpec, namespace string, secret *corev1.Secret) field.ErrorList {
	reference := spec.SecretRef
	location := Locate(spec, "")

	if reference == nil {
		if !needsSecret(location) {
			return nil
		}

		return field.ErrorList{invalid.Field(at,
			"is needed for %s, unless endpointOverride says where the store is; name a Secret with its keys",
			location.Provider)}
	}

	if !operator.IsObjectName(reference.Name) {
		return field.ErrorList{invalid.Field(at.Child("name"),
			"must be the name of a Secret; to use the pod's cloud identity, remove secretRef")}
	}

	if reference.Namespace != "" && reference.Namespace != namespace {
		return field.ErrorList{invalid.Field(at.Child("namespace"),
			"a Secret must be in the resource's own namespace; copy it to %s, and remove this field", namespace)}
	}

	if secret == nil {
		missing := field.NotFound(at, field.OmitValueType{})
		missing.Detail = fmt.Sprintf("Secret %s does not exist; create it in %s", reference.Name, namespace)

		return field.ErrorList{missing}
	}

	if _, err := store.ParseSecret(location, secretData(secret)); err != nil {
		return field.ErrorList{invalid.Field(at, "in Secret %s, %v", reference.Name, err)}
	}

	return nil
}

// needsSecret reports whether only a Secret can say where the store is.
func needsSecret(location store.Location) bool {
	hasDefaultAddress := slices.Contains([]store.Provider{store.Local, store.S3, store.GCS}, location.Provider)

	return !hasDefaultAddress && location.Endpoint == ""
}
