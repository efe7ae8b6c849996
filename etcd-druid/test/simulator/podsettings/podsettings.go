// Package podsettings gives the test kit's searches what they need of the kinds that make pods. It is for tests only.
package podsettings

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// Resources meet the kit's LimitRange and quota.
func Resources() *corev1.ResourceRequirements {
	return &corev1.ResourceRequirements{
		Requests: corev1.ResourceList{
			corev1.ResourceCPU:    resource.MustParse("10m"),
			corev1.ResourceMemory: resource.MustParse("128Mi"),
		},
		Limits: corev1.ResourceList{
			corev1.ResourceCPU:    resource.MustParse("500m"),
			corev1.ResourceMemory: resource.MustParse("256Mi"),
		},
	}
}

// Fit states resources for the main container alone. Those of all others have to follow from them.
func Fit(object client.Object) {
	switch object := object.(type) {
	case *v1alpha1.Etcd:
		object.Spec.Etcd.Resources = Resources()
	case *v1alpha1.EtcdCopyBackupsTask:
		object.Spec.Resources = Resources()
	case *v1beta1.EtcdCluster:
		object.Spec.Resources = Resources()
	}
}

// Fields has values for spec.podLabels, and for each field of PodSettings.
func Fields() map[string]testkit.Field {
	fields := map[string]testkit.Field{}

	for path, value := range map[string]string{
		"podLabels":                 "{team: a}",
		"podAnnotations":            "{sidecar.istio.io/inject: 'false'}",
		"imagePullSecrets":          "[{name: registry}]",
		"serviceAccountAnnotations": "{example.invalid/role: backups}",
		"priorityClassName":         "system-cluster-critical",

		"schedulingConstraints.nodeSelector":              "{pool: a}",
		"schedulingConstraints.tolerations":               "[{key: a, operator: Exists}]",
		"schedulingConstraints.topologySpreadConstraints": "[{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway}]",
		"schedulingConstraints.affinity":                  "{podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a}]}}",
	} {
		fields["spec."+path] = testkit.Field{Values: []string{value}}
	}

	return fields
}
