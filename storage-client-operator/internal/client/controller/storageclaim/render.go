package storageclaim

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	storagev1ac "k8s.io/client-go/applyconfigurations/storage/v1"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// clusterIDLabel is on a claim's Secrets, since its name may be too long for a label.
const clusterIDLabel = "storage.quartet.dev/cluster-id"

func renderSecrets(s State) (rendered []runtime.ApplyConfiguration, _ error) {
	if s.grant == nil {
		return nil, nil
	}

	for _, name := range slices.Sorted(maps.Keys(s.grant.Secrets)) {
		secret := corev1ac.Secret(name, s.namespace).WithLabels(map[string]string{clusterIDLabel: csi.Hash(s.claim.Name)})
		for key, value := range s.grant.Secrets[name] {
			secret.WithData(map[string][]byte{key: []byte(value)})
		}

		rendered = append(rendered, secret)
	}

	return rendered, nil
}

func renderClasses(s State) ([]runtime.ApplyConfiguration, error) {
	if s.grant == nil || s.drivers == nil {
		return nil, nil
	}

	own := map[string]string{ocs.ClaimAnnotation: s.claim.Name}
	driver := csi.CephFSDriver
	offered := s.grant.Class
	class := storagev1ac.StorageClass(s.claim.Name).WithLabels(harmless(offered.Labels)).WithAnnotations(harmless(offered.Annotations)).WithAnnotations(own)
	if s.claim.Spec.IsBlock() {
		driver = csi.RBDDriver
		class.WithAnnotations(map[string]string{"reclaimspace.csiaddons.openshift.io/schedule": "@weekly"})
	}

	parameters := s.parameters(offered)
	if mounter := s.drivers.Spec.CephFS.Mounter; mounter != "" && !s.claim.Spec.IsBlock() {
		parameters[csi.MounterParameter] = string(mounter)
	}

	if s.claim.Spec.IsBlock() {
		defaultMapOptions(parameters, s.grant.Monitors)
	}

	rendered := []runtime.ApplyConfiguration{
		class.WithProvisioner(driver).
			WithParameters(parameters).
			WithReclaimPolicy(corev1.PersistentVolumeReclaimDelete).
			WithAllowVolumeExpansion(true),
	}

	offered = s.grant.SnapshotClass
	if offered != nil && s.servesSnapshots {
		rendered = append(rendered, platform.SnapshotClass.Render(
			metav1.ObjectMeta{
				Name:        s.claim.Name,
				Labels:      harmless(offered.Labels),
				Annotations: labels.Merge(harmless(offered.Annotations), own),
			},
			foreignkind.Fields{"driver": driver, "deletionPolicy": "Delete", "parameters": s.parameters(offered)}))
	}

	return rendered, nil
}

// defaultMapOptions is the client's doing, and not the provider's: a new parameter replaces the class, and a
// client that has yet to be upgraded would drop the mark of the default class with it.
func defaultMapOptions(parameters map[string]string, monitors []string) {
	const key = "mapOptions"

	if _, offered := parameters[key]; !offered && pb.UsesMsgr2(monitors) {
		parameters[key] = "ms_mode=" + pb.Msgr2Mode
	}
}

// harmless keeps a provider from making its class the cluster's default, or setting the operator's own marks.
func harmless(given map[string]string) map[string]string {
	kept := maps.Clone(given)
	maps.DeleteFunc(kept, func(key, _ string) bool {
		return strings.Contains(key, "kubernetes.io/") || strings.Contains(key, "quartet.dev/")
	})

	return kept
}

func (s State) parameters(offered *remote.Class) map[string]string {
	parameters := map[string]string{"clusterID": csi.Hash(s.claim.Name)}
	for key, value := range offered.Parameters {
		if strings.HasSuffix(key, "-secret-name") {
			parameters[key+"space"] = s.namespace
		}

		if !slices.Contains([]string{"clusterID", "radosnamespace", "subvolumegroupname"}, key) && !strings.HasSuffix(key, "-secret-namespace") {
			parameters[key] = value
		}
	}

	return parameters
}
