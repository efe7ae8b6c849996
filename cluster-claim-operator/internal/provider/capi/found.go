package capi

import (
	"bytes"
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/convert"
)

// Machines that another release or another operator has made are "kept as found". The operator renders their
// description exactly as it finds it, because Cluster API would replace them on any change. Their stage has no
// settings until an upgrade, or an update of the settings, replaces them on purpose.

func (s State) keepsMasters() bool {
	return s.Stages.ControlPlane.Settings == nil && exists(s.found.controlPlane)
}

func (s State) keepsWorkers() bool {
	return s.Stages.Rest.Settings == nil && exists(s.found.workers)
}

// withFoundFields returns a spec with the named fields copied from the spec of the object that was found. It copies
// from the raw object, because the Go types would drop empty values, and fields that a later Cluster API has added.
func withFoundFields(spec any, found *unstructured.Unstructured, names ...string) fields {
	result := convert.Must[fields](spec)

	for _, name := range names {
		if value, isSet, _ := unstructured.NestedFieldCopy(found.Object, "spec", name); isSet {
			result[name] = value
		}
	}

	return result
}

// takeOverKubeadmConfig makes the operator the field manager of the masters' kubeadm settings. Otherwise the fields
// that another operator has set would stay beside ours.
func (s State) takeOverKubeadmConfig(ctx context.Context, pass *component.Pass) error {
	found, err := s.readObjects(ctx, pass.Live)
	if err != nil {
		return err
	}

	controlPlane := found.rawControlPlane
	fieldManagers := sets.New[string]()

	for _, entry := range controlPlane.GetManagedFields() {
		if entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:kubeadmConfigSpec"`)) {
			fieldManagers.Insert(entry.Manager)
		}
	}

	patch, err := csaupgrade.UpgradeManagedFieldsPatch(controlPlane, fieldManagers, config.Operator)
	if err != nil {
		return fmt.Errorf("taking over the kubeadm settings: %w", err)
	}

	if patch == nil {
		return nil
	}

	if err := pass.Client.Patch(ctx, controlPlane, client.RawPatch(types.JSONPatchType, patch)); err != nil {
		return fmt.Errorf("taking over the kubeadm settings: %w", err)
	}

	return nil
}
