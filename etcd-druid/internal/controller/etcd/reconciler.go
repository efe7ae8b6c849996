// Package etcd reconciles the Etcd kind. Its registry, in registry.go, lists what it does.
package etcd

import (
	"github.com/gardener/gardener/pkg/utils/imagevector"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/poll"
)

const (
	// OperatorName marks the children, and names the operator in events.
	OperatorName = "etcd-druid"
	// ControllerName names the Etcd controller in logs and metrics.
	ControllerName = "etcd-controller"
)

type (
	// Definition describes the Etcd kind to the library.
	Definition = component.Definition[*v1alpha1.Etcd, State]
	// Reconciler runs a Definition.
	Reconciler = component.Reconciler[*v1alpha1.Etcd, State]
)

// NewReconciler returns a reconciler that takes default images from the built-in image vector, as
// amended by IMAGEVECTOR_OVERWRITE.
func NewReconciler(mgr manager.Manager, settings config.ControllerConfiguration) (*Reconciler, error) {
	vector, err := images.Vector()
	if err != nil {
		return nil, err
	}

	return NewReconcilerWithImageVector(mgr, ControllerName, settings, vector)
}

// NewReconcilerWithImageVector returns a reconciler that takes default images from the given vector.
func NewReconcilerWithImageVector(
	mgr manager.Manager,
	controllerName string,
	settings config.ControllerConfiguration,
	vector imagevector.ImageVector,
) (*Reconciler, error) {
	defaults, err := images.DefaultsFrom(vector)
	if err != nil {
		return nil, err
	}

	for _, ignored := range images.UnusedEntries(vector) {
		mgr.GetLogger().Info("An entry of the image vector has no effect", "entry", ignored)
	}

	return component.NewReconciler(Define(settings, defaults, quorum.NewNetwork()), component.ClientsOf(mgr, controllerName))
}

// operator is what all Etcds share.
type operator struct {
	settings config.ControllerConfiguration
	defaults images.Defaults
	members  quorum.Members
	poller   *poll.Poller[pollTarget, quorum.Reports]
}

// Define describes the Etcd kind.
func Define(settings config.ControllerConfiguration, defaults images.Defaults, members quorum.Members) Definition {
	o := &operator{settings: settings, defaults: defaults, members: members}
	o.poller = poll.New(quorum.SurveyDeadline, o.survey)

	return Definition{
		Operator:  OperatorName,
		Finalizer: v1alpha1.Finalizer,
		New:       func() *v1alpha1.Etcd { return &v1alpha1.Etcd{} },
		Observe:   o.observe,
		RecordsIn: RecordsName,
		Registry:  o.registry(),
		Suspended: func(etcd *v1alpha1.Etcd) bool {
			return metav1.HasAnnotation(etcd.ObjectMeta, v1alpha1.SuspendAnnotation)
		},
		Status:     writeStatus,
		Review:     review,
		Describe:   describeMembers,
		Gauges:     []component.Gauge[*v1alpha1.Etcd, State]{backupAge, quorumLost},
		References: []client.Object{&corev1.Secret{}, &networkingv1.NetworkPolicy{}},
		Watches: []component.Watch{
			{Object: &corev1.Pod{}, Resource: partOf},
			{Object: &corev1.PersistentVolumeClaim{}, Resource: partOf},
		},
		Pollers:    []component.Poller{o.poller},
		SyncPeriod: settings.Etcd.EtcdStatusSyncPeriod.Duration,
		Workers:    settings.Etcd.ConcurrentSyncs,
	}
}

func partOf(object client.Object) client.ObjectKey {
	return client.ObjectKey{Namespace: object.GetNamespace(), Name: object.GetLabels()[partOfLabel]}
}
