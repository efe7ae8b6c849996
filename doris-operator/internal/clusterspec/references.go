package clusterspec

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// LocalKey returns the key of an object in the resource's namespace.
func (r *Resolver) LocalKey(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: r.Cluster.Namespace, Name: name}
}

// Read reads the object that a field names, and reports whether it succeeded. A missing object blocks the
// resource, except in the render command, where it is only a warning.
func (r *Resolver) Read(ctx context.Context, field string, key client.ObjectKey, into client.Object) bool {
	kind := reflect.TypeOf(into).Elem().Name()

	if !isValidKey(key) {
		r.Refuse(field,
			"%q in namespace %q cannot be the name of a %s. Use lower-case letters, digits and hyphens",
			key.Name, key.Namespace, kind)

		return false
	}

	// Messages name the namespace only if it is not the resource's.
	name := strings.TrimPrefix(key.String(), r.Cluster.Namespace+"/")

	err := r.Source.Reference(ctx, key, into)

	switch {
	case err == nil:
		return true
	case apierrors.IsNotFound(err) && r.isOffline:
		r.Warn(field, "%s %s is not in the files, so what depends on it is shown with defaults", kind, name)
	case apierrors.IsNotFound(err):
		r.Block(ReasonReferenceUnreadable, field,
			"%s %s does not exist, and nothing is changed until it does. Create it, or correct the name",
			kind, name)
	case apierrors.IsForbidden(err):
		r.Block(ReasonReferenceUnreadable, field,
			"the operator may not read %s %s, and nothing is changed until it may. Grant it that right",
			kind, name)
	default:
		r.Fail(fmt.Errorf("%s: reading %s %s: %w", field, kind, name, err))
	}

	return false
}

// ReadNamespaced is Read for a field that has the subfields name and namespace.
func (r *Resolver) ReadNamespaced(ctx context.Context, field string, key client.ObjectKey, into client.Object) bool {
	fieldsAtFault := field + ".name"
	if key.Namespace != r.Cluster.Namespace {
		fieldsAtFault += " and " + field + ".namespace"
	}

	return r.Read(ctx, fieldsAtFault, key, into)
}

func isValidKey(key client.ObjectKey) bool {
	return len(validation.IsDNS1123Subdomain(key.Name)) == 0 && len(validation.IsDNS1123Label(key.Namespace)) == 0
}

// StatefulSet returns the StatefulSet of that name if the operator runs it for this resource, and otherwise nil.
func (r *Resolver) StatefulSet(ctx context.Context, name string) *appsv1.StatefulSet {
	set := &appsv1.StatefulSet{}

	err := r.Source.Get(ctx, r.LocalKey(name), set)
	if apierrors.IsNotFound(err) {
		return nil
	}

	if err != nil {
		r.Fail(fmt.Errorf("reading StatefulSet %s: %w", name, err))
		return nil
	}

	if set.Labels[nodegroup.ClusterLabel] != r.Cluster.Name || set.Labels[nodegroup.KindLabel] != r.Cluster.Kind {
		return nil
	}

	return set
}

// ConfigMapData returns both the text and the binary keys of a ConfigMap.
func ConfigMapData(configMap *corev1.ConfigMap) map[string][]byte {
	data := map[string][]byte{}
	maps.Copy(data, configMap.BinaryData)

	for key, text := range configMap.Data {
		data[key] = []byte(text)
	}

	return data
}

// SecretText returns one value of a Secret, without the line break that an editor or echo adds at the end. The
// images' scripts drop that too.
func SecretText(secret *corev1.Secret, key string) string {
	return trimLineBreaks(string(secret.Data[key]))
}

func trimLineBreaks(text string) string {
	return strings.TrimRight(text, "\r\n")
}
