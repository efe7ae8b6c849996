package component

import (
	"net/http"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"github.com/quartet-operators/quartet/shared/internal/decodable"
)

// Tolerant returns a connection on which one custom resource that cannot be decoded does not fail a whole list or
// watch. Such a resource arrives without the faulty values. A Reconciler then reports those and runs no step, and
// the API server refuses an update of the incomplete copy.
func Tolerant(config *rest.Config, scheme *runtime.Scheme) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return decodable.Transport{Scheme: scheme, Next: next}
	})

	return config
}
