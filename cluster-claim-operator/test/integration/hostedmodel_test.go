package integration_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// hostedClusters stands in for the API servers of hosted clusters, which the kit's pods do not run. It only
// stores objects. The tests of package addons, and the suite on kind, use real ones.
type hostedClusters struct {
	mu sync.Mutex
	// objects are by the cluster's URL.
	objects map[string]map[addons.ID]*unstructured.Unstructured
	// found is what every survey says about the workers, or why it fails.
	found addons.Survey
}

// through returns the clusters as one life of the operator sees them.
func (h *hostedClusters) through(outside testkit.Outside) addons.Clusters {
	return countedClusters{hostedClusters: h, outside: outside}
}

func (h *hostedClusters) report(found addons.Survey) {
	h.mu.Lock()
	defer h.mu.Unlock()

	h.found = found
}

// object returns that object of any cluster, or nil.
func (h *hostedClusters) object(id addons.ID) *unstructured.Unstructured {
	h.mu.Lock()
	defer h.mu.Unlock()

	for _, cluster := range h.objects {
		if found := cluster[id]; found != nil {
			return found
		}
	}

	return nil
}

// state leaves out the objects' content, which holds each run's own CA.
func (h *hostedClusters) state() string {
	h.mu.Lock()
	defer h.mu.Unlock()

	var names []string
	for _, cluster := range h.objects {
		for id := range maps.Keys(cluster) {
			names = append(names, id.String())
		}
	}

	slices.Sort(names)

	return strings.Join(names, "\n")
}

func (h *hostedClusters) Survey(_ context.Context, target addons.Target) addons.Survey {
	h.mu.Lock()
	defer h.mu.Unlock()

	survey := h.found
	if survey.Problem != "" {
		return survey
	}

	survey.UID = cmp.Or(survey.UID, "first")
	survey.Addresses = []netip.Addr{netip.MustParseAddr("192.0.2.1")}

	desired, err := addons.Render(target.Settings, survey.Addresses)
	if err != nil {
		survey.InvalidManifest = err.Error()
	}

	for _, object := range desired {
		if id := addons.IDOf(object); !reflect.DeepEqual(h.objects[target.Server][id], object) {
			survey.Outdated = append(survey.Outdated, id)
		}
	}

	return survey
}

func (h *hostedClusters) store(target addons.Target, survey addons.Survey) {
	h.mu.Lock()
	defer h.mu.Unlock()

	if h.objects == nil {
		h.objects = map[string]map[addons.ID]*unstructured.Unstructured{}
	}

	if h.objects[target.Server] == nil {
		h.objects[target.Server] = map[addons.ID]*unstructured.Unstructured{}
	}

	desired, _ := addons.Render(target.Settings, survey.Addresses)
	for _, object := range desired {
		if id := addons.IDOf(object); slices.Contains(survey.Outdated, id) {
			h.objects[target.Server][id] = object
		}
	}
}

type countedClusters struct {
	*hostedClusters
	outside testkit.Outside
}

func (c countedClusters) Apply(_ context.Context, target addons.Target, survey addons.Survey) []addons.Failure {
	effect := fmt.Sprintf("apply %d add-ons for %s", len(survey.Outdated), target.Settings.Version)

	err := c.outside(effect, func() error {
		c.store(target, survey)
		return nil
	})
	if err != nil {
		return []addons.Failure{{Object: survey.Outdated[0], Message: err.Error()}}
	}

	return nil
}
