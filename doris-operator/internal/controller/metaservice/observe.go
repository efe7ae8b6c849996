package metaservice

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/shared/component"
)

// State is what a pass knows about one DorisDisaggregatedMetaService.
type State struct {
	common.State

	// desiredFDB is spec.fdb, with its limits corrected.
	desiredFDB  metaservicev1.FoundationDB
	observedFDB observedFDB
	fdbPods     fdbPodDefaults
}

// observedFDB is what the cached FoundationDBCluster shows. It is zero if there is none.
type observedFDB struct {
	connectionString string
	isAvailable      bool
	// imageType is empty if FoundationDB's CRD does not have the field.
	imageType string
}

func (c controller) observe(ctx context.Context, view *component.View, resource *Resource) (State, error) {
	hasFDBKind, err := view.Serves(emptyFoundationDB())
	if err != nil {
		return State{}, err
	}

	fdbKey := client.ObjectKey{Namespace: resource.Namespace, Name: foundationDBName(resource.Name)}

	var cachedFDB *unstructured.Unstructured
	if hasFDBKind {
		cachedFDB, err = readFoundationDB(ctx, view, fdbKey)
		if err != nil {
			return State{}, err
		}
	}

	state := State{observedFDB: describeFoundationDB(cachedFDB)}

	r := newResolver(view, resource)
	state.desiredFDB = r.resolveFoundationDB()
	r.addGroups(ctx, state.observedFDB.connectionString)

	spec, err := r.Result()
	if err != nil {
		return State{}, err
	}

	if hasFDBKind {
		state.fdbPods, err = observeFDBPodDefaults(ctx, view, fdbKey, cachedFDB)
		if err != nil {
			return State{}, err
		}
	}

	// A meta service keeps all its data in FoundationDB.
	input := common.Input{Resource: resource, Spec: spec, HasExistingData: cachedFDB != nil}

	state.State, err = c.operator.Observe(ctx, view, input)
	if err != nil {
		return State{}, err
	}

	return state, nil
}

// readFoundationDB returns nil if the FoundationDBCluster does not exist.
func readFoundationDB(
	ctx context.Context, reader client.Reader, key client.ObjectKey,
) (*unstructured.Unstructured, error) {
	fdb := emptyFoundationDB()

	err := reader.Get(ctx, key, fdb)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}

	if err != nil {
		return nil, fmt.Errorf("reading FoundationDBCluster %s: %w", key.Name, err)
	}

	return fdb, nil
}

func describeFoundationDB(fdb *unstructured.Unstructured) observedFDB {
	if fdb == nil {
		return observedFDB{}
	}

	// A field that is missing, or has another type, counts as unset.
	connectionString, _, _ := unstructured.NestedString(fdb.Object, "status", "connectionString")
	isAvailable, _, _ := unstructured.NestedBool(fdb.Object, "status", "health", "available")
	imageType, _, _ := unstructured.NestedString(fdb.Object, "spec", "imageType")

	return observedFDB{connectionString: connectionString, isAvailable: isAvailable, imageType: imageType}
}

// observeFDBPodDefaults reads what the defaults of FoundationDB's pods depend on. fdb is the cached
// FoundationDBCluster, and may be nil.
func observeFDBPodDefaults(
	ctx context.Context, view *component.View, key client.ObjectKey, fdb *unstructured.Unstructured,
) (fdbPodDefaults, error) {
	assignsUserIDs, err := view.AssignsUserIDs()
	if err != nil {
		return fdbPodDefaults{}, err
	}

	// The cache lacks a FoundationDBCluster that Apache's operator has created.
	if fdb == nil {
		fdb, err = readFoundationDB(ctx, view.Live(), key)
		if err != nil {
			return fdbPodDefaults{}, err
		}
	}

	if fdb == nil {
		return fdbPodDefaults{platformAssignsUserIDs: assignsUserIDs}, nil
	}

	fields, _, _ := unstructured.NestedMap(fdb.Object, "spec", "processes", "general", "podTemplate", "spec")

	currentPod := &corev1.PodSpec{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, currentPod); err != nil {
		return fdbPodDefaults{}, fmt.Errorf("reading the pod template of FoundationDBCluster %s: %w", key.Name, err)
	}

	return fdbPodDefaults{currentPod: currentPod, platformAssignsUserIDs: assignsUserIDs}, nil
}
