package simulator

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// Workloads stands in for the API servers of claimed clusters, which the kit's pods do not run.
type Workloads struct {
	mutex sync.Mutex
	// objects are by the URL of the cluster.
	objects map[string]map[addons.ID]*unstructured.Unstructured
	// reported is what every survey says about the workers, or why it fails.
	reported addons.Survey
}

// Through returns the clusters for one process of the operator. The kit sees their writes, and can make them fail.
func (w *Workloads) Through(outside testkit.Outside) addons.Clusters {
	return countedWorkloads{workloads: w, outside: outside}
}

// Report sets what every survey finds from now on, besides the add-ons.
func (w *Workloads) Report(survey addons.Survey) {
	w.mutex.Lock()
	defer w.mutex.Unlock()

	w.reported = survey
}

// Object returns the object with that ID in any cluster, or nil.
func (w *Workloads) Object(id addons.ID) *unstructured.Unstructured {
	w.mutex.Lock()
	defer w.mutex.Unlock()

	for _, cluster := range w.objects {
		if found := cluster[id]; found != nil {
			return found
		}
	}

	return nil
}

// state lists the objects without their content, which has a different CA in each run.
func (w *Workloads) state() string {
	w.mutex.Lock()
	defer w.mutex.Unlock()

	var names []string

	for _, cluster := range w.objects {
		for id := range cluster {
			names = append(names, id.String())
		}
	}

	slices.Sort(names)

	return strings.Join(names, "\n")
}

func (w *Workloads) survey(target addons.Target) addons.Survey {
	w.mutex.Lock()
	defer w.mutex.Unlock()

	survey := w.reported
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
		id := addons.IDOf(object)
		if !reflect.DeepEqual(w.objects[target.Server][id], object) {
			survey.Outdated = append(survey.Outdated, id)
		}
	}

	return survey
}

func (w *Workloads) apply(target addons.Target, survey addons.Survey) {
	w.mutex.Lock()
	defer w.mutex.Unlock()

	if w.objects == nil {
		w.objects = map[string]map[addons.ID]*unstructured.Unstructured{}
	}

	if w.objects[target.Server] == nil {
		w.objects[target.Server] = map[addons.ID]*unstructured.Unstructured{}
	}

	// The survey has reported an invalid manifest already.
	desired, _ := addons.Render(target.Settings, survey.Addresses)

	for _, object := range desired {
		id := addons.IDOf(object)
		if slices.Contains(survey.Outdated, id) {
			w.objects[target.Server][id] = object
		}
	}
}

// countedWorkloads implements addons.Clusters.
type countedWorkloads struct {
	workloads *Workloads
	outside   testkit.Outside
}

func (c countedWorkloads) Survey(_ context.Context, target addons.Target) addons.Survey {
	return c.workloads.survey(target)
}

func (c countedWorkloads) Apply(_ context.Context, target addons.Target, survey addons.Survey) []addons.Failure {
	effect := fmt.Sprintf("apply %d add-ons for %s", len(survey.Outdated), target.Settings.Version)

	err := c.outside(effect, func() error {
		c.workloads.apply(target, survey)

		return nil
	})
	if err != nil {
		return []addons.Failure{{Object: survey.Outdated[0], Message: err.Error()}}
	}

	return nil
}
