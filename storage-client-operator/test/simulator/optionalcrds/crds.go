// Package optionalcrds installs the kinds that only some clusters have, such as OpenShift's, for tests of
// storage-client-operator. Their CRDs accept any content. Only tests may import this package.
package optionalcrds

import (
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

// Install adds the CRDs of the given kinds.
func Install(env *testenv.Env, kinds ...foreignkind.Kind) error {
	for _, kind := range kinds {
		if err := env.InstallAnyShape(kind.New().GroupVersionKind(), pluralOf(kind), scopeOf(kind)); err != nil {
			return fmt.Errorf("installing %s: %w", kind.Name, err)
		}
	}

	return nil
}

func pluralOf(kind foreignkind.Kind) string {
	// SecurityContextConstraints is a plural already.
	if kind == platform.SCC {
		return strings.ToLower(kind.Name)
	}

	plural, _ := meta.UnsafeGuessKindToResource(kind.New().GroupVersionKind())

	return plural.Resource
}

func scopeOf(kind foreignkind.Kind) apiextensionsv1.ResourceScope {
	switch kind {
	case platform.AddonsNode, platform.PrometheusRule, platform.Subscription:
		return apiextensionsv1.NamespaceScoped
	default:
		return apiextensionsv1.ClusterScoped
	}
}
