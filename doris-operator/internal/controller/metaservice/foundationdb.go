package metaservice

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	defaultFDBVersion = "7.1.38"

	// fdbOwnerLabel holds the name of the resource. On a FoundationDBCluster that Apache's operator has created, it is
	// the only sign of whom that was created for.
	fdbOwnerLabel = "disaggregated.metaservice.doris.com/name"
)

var foundationDBKind = component.Kind{
	Object:   emptyFoundationDB(),
	Optional: true,
	// FoundationDB holds the metadata of every cluster that uses the meta service.
	Retain: true,
	// FoundationDB's operator and administrators add fields of their own.
	KeepForeignFields: true,
	TakeOverIf: func(existing, resource client.Object) bool {
		return existing.GetLabels()[fdbOwnerLabel] == resource.GetName()
	},
}

// jsonObject is a part of a FoundationDBCluster, whose Go types the operator does not import.
type jsonObject = map[string]any

func foundationDBName(resourceName string) string {
	return resourceName + "-foundationdb"
}

func emptyFoundationDB() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: jsonObject{
		"apiVersion": "apps.foundationdb.org/v1beta2",
		"kind":       "FoundationDBCluster",
	}}
}

func renderFoundationDB(state State) ([]runtime.ApplyConfiguration, error) {
	content := emptyFoundationDB().Object
	content["spec"] = foundationDBSpec(state)
	content["metadata"] = metav1.ObjectMeta{
		Namespace: state.Cluster.Namespace,
		Name:      foundationDBName(state.Cluster.Name),
		Labels:    map[string]string{fdbOwnerLabel: state.Cluster.Name},
	}

	// The content has Go structs in it, and an unstructured object may hold only what JSON decodes to.
	fdb, err := convert.To[*unstructured.Unstructured](content)
	if err != nil {
		return nil, fmt.Errorf("rendering the FoundationDBCluster: %w", err)
	}

	return []runtime.ApplyConfiguration{client.ApplyConfigurationFromUnstructured(fdb)}, nil
}

func foundationDBSpec(state State) jsonObject {
	fdb := state.desiredFDB

	spec := jsonObject{
		"version": fdbVersion(fdb.Image),
		// A count of -1 means none. Zero would leave the number to FoundationDB's operator.
		"processCounts": jsonObject{"log": 2, "storage": 2, "cluster_controller": 1, "stateless": -1},
		"processes":     jsonObject{"general": processSettings(state)},
		// Pods change their addresses, and the meta service gets the connection string only when it starts.
		"routing":                  jsonObject{"useDNSInClusterFile": true},
		"useExplicitListenAddress": true,
	}

	if imageType := chooseImageType(fdb, state.observedFDB.imageType); imageType != "" {
		spec["imageType"] = imageType
	}

	if overrides := imageOverrides(fdb.Image); overrides != nil {
		spec["mainContainer"] = overrides
	}

	if overrides := imageOverrides(fdb.SidecarImage); overrides != nil {
		spec["sidecarContainer"] = overrides
	}

	return spec
}

func processSettings(state State) jsonObject {
	settings := jsonObject{"podTemplate": state.fdbPods.podTemplate(state.desiredFDB, state.PullSecrets)}

	if state.desiredFDB.VolumeClaimTemplate != nil {
		claimTemplate := state.desiredFDB.VolumeClaimTemplate.DeepCopy()
		claimTemplate.Status = nil

		settings["volumeClaimTemplate"] = claimTemplate
	}

	return settings
}

var versionPattern = regexp.MustCompile(`^\d+\.\d+\.\d+`)

// fdbVersion returns the version with which the image's tag starts, or else the default.
func fdbVersion(image string) string {
	_, tag := splitImage(image)

	version := versionPattern.FindString(tag)
	if version == "" {
		return defaultFDBVersion
	}

	return version
}

// imageOverrides returns the settings that give a container the image, or nil if no image is given.
func imageOverrides(image string) jsonObject {
	base, tag := splitImage(image)
	if base == "" && tag == "" {
		return nil
	}

	config := jsonObject{"baseImage": base}
	if tag != "" {
		config["tag"] = tag
	}

	return jsonObject{"imageConfigs": []jsonObject{config}}
}

// splitImage cuts an image at the first colon of its last path segment. So a registry's port stays in the base, and
// a digest that follows a tag stays in the tag.
func splitImage(image string) (base, tag string) {
	nameStart := strings.LastIndex(image, "/") + 1
	name, tag, _ := strings.Cut(image[nameStart:], ":")

	return image[:nameStart] + name, tag
}

// chooseImageType returns the value for spec.imageType, or "" to leave it out. An image starts only as its own type,
// so the type follows the images that the spec gives.
func chooseImageType(fdb metaservicev1.FoundationDB, currentType string) string {
	switch {
	case currentType == "":
		// A CRD that has the field fills in a default. One from before June 2024 lacks the field, and would refuse it.
		return ""
	case strings.Contains(fdb.Image, "fdb-kubernetes-monitor"):
		return "unified"
	case fdb.Image != "" || fdb.SidecarImage != "":
		return "split"
	default:
		// FoundationDB's operator picks images for either type, and changing the type would replace every pod.
		return currentType
	}
}

func foundationDBReady(state State, _ []client.Object) outcome.Outcome {
	if state.observedFDB.isAvailable {
		return outcome.Done()
	}

	return outcome.Waiting("FoundationDBUnavailable",
		"waiting for FoundationDBCluster %s to be available. "+
			"If it has no status, see that FoundationDB's operator runs, and watches this namespace. "+
			"If it lacks pods, that operator's log says why",
		foundationDBName(state.Cluster.Name))
}

// awaitConnectionString waits until FoundationDB has a connection string. It is an action, so that the StatefulSets
// get no edits at all while it waits. Otherwise a running meta service could be given an empty address.
func awaitConnectionString(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if state.observedFDB.connectionString == "" {
		return outcome.Waiting("FoundationDBStarting",
			"waiting for FoundationDBCluster %s to have a connection string", foundationDBName(state.Cluster.Name)), nil
	}

	return outcome.Done(), nil
}
