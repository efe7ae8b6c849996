package metaservice

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// clientNamespaces are the meta service's own, and those that its annotation allows.
func clientNamespaces(resource *Resource) []string {
	namespaces := []string{resource.Namespace}

	isSeparator := func(c rune) bool { return c == ',' || unicode.IsSpace(c) }
	for name := range strings.FieldsFuncSeq(resource.Annotations[metaservicev1.AllowedNamespacesAnnotation], isSeparator) {
		// Any other word allows nobody, and would have the NetworkPolicy refused.
		if name == "*" || len(validation.IsDNS1123Label(name)) == 0 {
			namespaces = append(namespaces, name)
		}
	}

	return namespaces
}

// Access returns how the cluster that r resolves calls the meta service which its field names. A meta service
// that is closed, by a token or a NetworkPolicy, serves another namespace only with its owner's consent.
func Access(ctx context.Context, r *clusterspec.Resolver, field string, key client.ObjectKey) (endpoint, token string) {
	resource := &Resource{}
	found := r.Follow(ctx, field, key, resource)

	g := group(key.Name, doris.MetaService, field, ptr.Deref(resource.Spec.MS, metaservicev1.GroupSpec{}))
	r.Configure(ctx, key.Namespace, &g)
	endpoint = fmt.Sprintf("%s.%s:%d", g.Service.Name, key.Namespace, g.Settings.Ports[0].Number)

	token = g.Token()
	if found && token == nodegroup.DefaultToken {
		token = cmp.Or(generatedToken(ctx, r, key), token)
	}

	policy := resource.Spec.NetworkPolicy
	isClosed := token != nodegroup.DefaultToken || policy != nil && !policy.Disabled

	allowed := clientNamespaces(resource)
	asking := r.Cluster.Namespace
	if isClosed && !slices.Contains(allowed, asking) && !slices.Contains(allowed, "*") {
		r.Block("NamespaceNotAllowed", field, "meta service %s is closed, and its owner has not shared it with this namespace. "+
			"They can add %s to its annotation %s", key, asking, metaservicev1.AllowedNamespacesAnnotation)

		return endpoint, ""
	}

	return endpoint, token
}

// generatedToken is empty for a meta service that has none.
func generatedToken(ctx context.Context, r *clusterspec.Resolver, key client.ObjectKey) string {
	name := nodegroup.Cluster{Name: key.Name, Kind: short}.TokenSecret()

	secret := &corev1.Secret{}
	r.Fail(client.IgnoreNotFound(r.Reference(ctx, client.ObjectKey{Namespace: key.Namespace, Name: name}, secret)))

	return strings.TrimRight(string(secret.Data[nodegroup.TokenKey]), "\r\n")
}
