package etcd

import (
	"github.com/gardener/gardener/pkg/utils/imagevector"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/config"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/poll"
)

// ControllerName names the Etcd controller in logs and metrics.
const ControllerName = "etcd-controller"

type (
	// Definition describes the Etcd kind to the library.
	Definition = component.Definition[*v1alpha1.Etcd, State]
	// Reconciler runs a Definition.
	Reconciler = component.Reconciler[*v1alpha1.Etcd, State]
)

// controller holds what the passes over all Etcds share.
type controller struct {
	settings      config.ControllerConfiguration
	defaultImages images.Defaults
	members       quorum.MemberClient
	poller        *poll.Poller[pollTarget, quorum.Reports]
}

// Define describes the Etcd kind. The controller reaches the agents and etcd through members.
func Define(
	settings config.ControllerConfiguration, defaultImages images.Defaults, members quorum.MemberClient,
) Definition {
	c := &controller{settings: settings, defaultImages: defaultImages, members: members}
	c.poller = poll.New(quorum.ReportTimeout, c.collectReports)

	return Definition{
		Operator:    operator.Name,
		Finalizer:   v1alpha1.Finalizer,
		New:         func() *v1alpha1.Etcd { return &v1alpha1.Etcd{} },
		Observe:     c.observe,
		RecordsIn:   RecordsName,
		Registry:    c.registry(),
		Suspended:   isSuspended,
		Status:      writeStatus,
		Review:      review,
		Unsupported: unsupportedFields,
		Describe:    describeMembers,
		Gauges:      []component.Gauge[*v1alpha1.Etcd, State]{backupBehindGauge, quorumLostGauge},
		References:  []client.Object{&corev1.Secret{}, &networkingv1.NetworkPolicy{}},
		Watches: []component.Watch{
			{Object: &corev1.Pod{}, Resource: etcdOf},
			{Object: &corev1.PersistentVolumeClaim{}, Resource: etcdOf},
		},
		Pollers:    []component.Poller{c.poller},
		SyncPeriod: settings.Etcd.EtcdStatusSyncPeriod.Duration,
		Workers:    settings.Etcd.ConcurrentSyncs,
	}
}

// NewReconciler returns a reconciler that takes its default images from the built-in image vector, as amended by
// IMAGEVECTOR_OVERWRITE.
func NewReconciler(mgr manager.Manager, settings config.ControllerConfiguration) (*Reconciler, error) {
	vector, err := images.Vector()
	if err != nil {
		return nil, err
	}

	return NewReconcilerWithImageVector(mgr, ControllerName, settings, vector)
}

// NewReconcilerWithImageVector returns a reconciler that takes its default images from the given vector.
func NewReconcilerWithImageVector(
	mgr manager.Manager,
	controllerName string,
	settings config.ControllerConfiguration,
	vector imagevector.ImageVector,
) (*Reconciler, error) {
	defaultImages, err := images.DefaultsFrom(vector)
	if err != nil {
		return nil, err
	}

	for _, entry := range images.UnusedEntries(vector) {
		mgr.GetLogger().Info("An entry of the image vector has no effect", "entry", entry)
	}

	definition := Define(settings, defaultImages, quorum.NewNetwork())

	return component.NewReconciler(definition, component.ClientsOf(mgr, controllerName))
}

func isSuspended(etcd *v1alpha1.Etcd) bool {
	return metav1.HasAnnotation(etcd.ObjectMeta, v1alpha1.SuspendAnnotation)
}

// etcdOf names the Etcd that a pod or a claim belongs to.
func etcdOf(object client.Object) client.ObjectKey {
	return client.ObjectKey{Namespace: object.GetNamespace(), Name: object.GetLabels()[operator.PartOfLabel]}
}
