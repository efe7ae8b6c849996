package metaservice

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
)

// Access is what a cluster needs in order to call a meta service.
type Access struct {
	// Endpoint is a host and a port.
	Endpoint string
	Token    string
}

// ResolveAccess reads the DorisDisaggregatedMetaService that a cluster names in the given field. The resolver is the
// cluster's.
//
// A meta service that is closed, by a token or a NetworkPolicy, serves another namespace only if its owner has
// allowed that. Otherwise the cluster is blocked, and does not get the token.
func ResolveAccess(ctx context.Context, resolver *clusterspec.Resolver, field string, key client.ObjectKey) Access {
	resource := &Resource{}
	isRead := resolver.ReadNamespaced(ctx, field, key, resource)

	// The port and the token are in the meta service's conf file.
	group := newGroup(key.Name, doris.MetaService, field, ptr.Deref(resource.Spec.MS, metaservicev1.GroupSpec{}))
	resolver.Configure(ctx, key.Namespace, &group)

	token := group.Token()
	if isRead && token == nodegroup.DefaultToken {
		token = readGeneratedToken(ctx, resolver, key)
	}

	hasOwnToken := token != nodegroup.DefaultToken
	hasNetworkPolicy := resource.Spec.NetworkPolicy != nil && !resource.Spec.NetworkPolicy.Disabled
	isClosed := hasOwnToken || hasNetworkPolicy

	clientNamespace := resolver.Cluster.Namespace
	if isClosed && !allowsNamespace(resource, clientNamespace) {
		resolver.Block("NamespaceNotAllowed", field,
			"meta service %s is closed, and its owner has not shared it with this namespace. "+
				"They can add %s to its annotation %s",
			key, clientNamespace, metaservicev1.AllowedNamespacesAnnotation)

		return Access{Endpoint: group.MetaServiceEndpoint()}
	}

	return Access{Endpoint: group.MetaServiceEndpoint(), Token: token}
}

// readGeneratedToken returns nodegroup.DefaultToken for a meta service that has no generated token.
func readGeneratedToken(ctx context.Context, resolver *clusterspec.Resolver, key client.ObjectKey) string {
	metaService := nodegroup.Cluster{Name: key.Name, Kind: nodegroup.KindMetaService}
	secretKey := client.ObjectKey{Namespace: key.Namespace, Name: metaService.TokenSecret()}
	secret := &corev1.Secret{}

	err := resolver.Source.Reference(ctx, secretKey, secret)
	if apierrors.IsNotFound(err) {
		return nodegroup.DefaultToken
	}

	if err != nil {
		resolver.Fail(fmt.Errorf("reading Secret %s: %w", secretKey, err))
		return nodegroup.DefaultToken
	}

	token := clusterspec.SecretText(secret, nodegroup.TokenKey)
	if token == "" {
		return nodegroup.DefaultToken
	}

	return token
}

func allowsNamespace(resource *Resource, namespace string) bool {
	allowed := clientNamespaces(resource)

	return slices.Contains(allowed, namespace) || slices.Contains(allowed, nodegroup.AllNamespaces)
}

// clientNamespaces returns the meta service's own namespace, and those that its annotation allows.
func clientNamespaces(resource *Resource) []string {
	namespaces := []string{resource.Namespace}

	isSeparator := func(character rune) bool {
		return character == ',' || unicode.IsSpace(character)
	}

	annotation := resource.Annotations[metaservicev1.AllowedNamespacesAnnotation]

	for name := range strings.FieldsFuncSeq(annotation, isSeparator) {
		// An invalid name is skipped. It matches no namespace, and the API server would refuse the NetworkPolicy.
		isValid := len(validation.IsDNS1123Label(name)) == 0

		if isValid || name == nodegroup.AllNamespaces {
			namespaces = append(namespaces, name)
		}
	}

	return namespaces
}
