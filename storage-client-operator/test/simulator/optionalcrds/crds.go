// Package optionalcrds installs the optional kinds, with no schema of their own.
package optionalcrds

import (
	"errors"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

// Install adds the given kinds.
func Install(env *testenv.Env, kinds ...foreignkind.Kind) (err error) {
	for _, kind := range kinds {
		gvk := kind.New().GroupVersionKind()

		scope := apiextensionsv1.ClusterScoped
		if slices.Contains([]foreignkind.Kind{platform.AddonsNode, platform.PrometheusRule, platform.Subscription}, kind) {
			scope = apiextensionsv1.NamespaceScoped
		}

		plural, _ := meta.UnsafeGuessKindToResource(gvk)
		if kind == platform.SCC {
			plural.Resource = strings.ToLower(kind.Name)
		}

		err = errors.Join(err, env.InstallAnyShape(gvk, plural.Resource, scope))
	}

	return err
}
