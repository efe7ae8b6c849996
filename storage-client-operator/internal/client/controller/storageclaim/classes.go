package storageclaim

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	storagev1ac "k8s.io/client-go/applyconfigurations/storage/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

const (
	// reclaimSpaceAnnotation makes csi-addons return the unused space of block volumes to Ceph.
	reclaimSpaceAnnotation = "reclaimspace.csiaddons.openshift.io/schedule"

	mapOptionsParameter = "mapOptions"

	// A class names each Secret with two parameters, whose keys end like this.
	secretNameSuffix      = "-secret-name"
	secretNamespaceSuffix = "-secret-namespace"
)

// locationParameters are not taken from the provider. The drivers get the location from their config file, through
// the claim's own cluster ID.
var locationParameters = []string{csi.ClusterIDParameter, "radosnamespace", "subvolumegroupname"}

func renderClasses(state State) ([]runtime.ApplyConfiguration, error) {
	if state.grant == nil || state.driverSet == nil {
		return nil, nil
	}

	rendered := []runtime.ApplyConfiguration{state.storageClass()}

	if state.grant.SnapshotClass != nil && state.servesSnapshots {
		rendered = append(rendered, state.snapshotClass())
	}

	return rendered, nil
}

// isClassOfClaim reports whether an existing class was made for the claim, as Red Hat's operator marks its classes.
func isClassOfClaim(class, claim client.Object) bool {
	return class.GetAnnotations()[ocs.ClaimAnnotation] == claim.GetName()
}

func (s State) storageClass() runtime.ApplyConfiguration {
	granted := s.grant.Class
	annotations := s.classAnnotations(granted)
	parameters := s.classParameters(granted)

	if s.claim.Spec.IsBlock() {
		annotations[reclaimSpaceAnnotation] = "@weekly"
		setDefaultMapOptions(parameters, s.grant.Monitors)
	} else if mounter := s.driverSet.Spec.CephFS.Mounter; mounter != "" {
		parameters[csi.MounterParameter] = string(mounter)
	}

	return storagev1ac.StorageClass(s.claim.Name).
		WithLabels(withoutReservedKeys(granted.Labels)).
		WithAnnotations(annotations).
		WithProvisioner(csi.DriverOf(s.claim)).
		WithParameters(parameters).
		WithReclaimPolicy(corev1.PersistentVolumeReclaimDelete).
		WithAllowVolumeExpansion(true)
}

func (s State) snapshotClass() runtime.ApplyConfiguration {
	granted := s.grant.SnapshotClass

	metadata := metav1.ObjectMeta{
		Name:        s.claim.Name,
		Labels:      withoutReservedKeys(granted.Labels),
		Annotations: s.classAnnotations(granted),
	}

	return platform.SnapshotClass.Render(metadata, foreignkind.Fields{
		"driver":         csi.DriverOf(s.claim),
		"deletionPolicy": "Delete",
		"parameters":     s.classParameters(granted),
	})
}

func (s State) classAnnotations(granted *remote.Class) map[string]string {
	return labels.Merge(withoutReservedKeys(granted.Annotations), labels.Set{ocs.ClaimAnnotation: s.claim.Name})
}

// classParameters returns the provider's parameters, with this cluster's own cluster ID and Secret namespace.
func (s State) classParameters(granted *remote.Class) map[string]string {
	parameters := map[string]string{csi.ClusterIDParameter: s.clusterID()}

	for key, value := range granted.Parameters {
		if slices.Contains(locationParameters, key) || strings.HasSuffix(key, secretNamespaceSuffix) {
			continue
		}

		parameters[key] = value

		if purpose, namesSecret := strings.CutSuffix(key, secretNameSuffix); namesSecret {
			parameters[purpose+secretNamespaceSuffix] = s.namespace
		}
	}

	return parameters
}

// setDefaultMapOptions tells the kernel's RBD client to use msgr2 if the monitors' ports are for that.
//
// The provider does not send this parameter, because a new parameter replaces the class. A client that has not been
// upgraded would then lose the annotation that marks the default class.
func setDefaultMapOptions(parameters map[string]string, monitors []string) {
	if _, isSet := parameters[mapOptionsParameter]; isSet {
		return
	}

	if pb.UsesMsgr2(monitors) {
		parameters[mapOptionsParameter] = "ms_mode=" + pb.Msgr2Mode
	}
}

// withoutReservedKeys removes the labels or annotations with which a provider could make its class the cluster's
// default, or set the operator's own marks.
func withoutReservedKeys(entries map[string]string) map[string]string {
	kept := maps.Clone(entries)

	maps.DeleteFunc(kept, func(key, _ string) bool {
		return strings.Contains(key, "kubernetes.io/") || strings.Contains(key, "quartet.dev/")
	})

	return kept
}
