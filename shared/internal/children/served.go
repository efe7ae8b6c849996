package children

import (
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// ReasonCRDMissing is a component's reason while it renders a kind that the cluster does not have.
const ReasonCRDMissing = "CRDMissing"

// served remembers which optional kinds the API server has, since asking about a missing one costs a request.
type served struct{ known sync.Map }

// Serves reports whether the API server has a kind. It repeats the last answer of Discover, if there is one.
func (s *Store) Serves(gvk schema.GroupVersionKind) (bool, error) {
	if answer, known := s.served.known.Load(gvk); known {
		return answer.(bool), nil
	}

	return s.Discover(gvk)
}

// Discover asks whether the API server has a kind.
func (s *Store) Discover(gvk schema.GroupVersionKind) (bool, error) {
	_, err := s.Client.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil && !meta.IsNoMatchError(err) {
		return false, err
	}

	s.served.known.Store(gvk, err == nil)

	return err == nil, nil
}

func (s *Store) requireServed(child Child) (outcome.Outcome, error) {
	if !child.Kind.Optional {
		return outcome.Done(), nil
	}

	served, err := s.Discover(child.Kind.GVK)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if served {
		return outcome.Done(), nil
	}

	return outcome.Blocked(ReasonCRDMissing,
		"%s cannot be created, because the cluster has no CRD for %s in version %s. "+
			"Install that, and the controller that it comes with",
		child.ID(), child.Kind.GVK.GroupKind(), child.Kind.GVK.Version), nil
}
