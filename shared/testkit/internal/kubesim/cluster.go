package kubesim

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Cluster simulates Kubernetes' controllers for a mirror's namespace.
type Cluster struct {
	*Mirror
	Containers Containers
	// Admission is nil unless the API server changes or refuses pods.
	Admission Admission

	running map[types.UID]*corev1.Pod
	// refusals holds, by a workload's UID, why the API server refuses its pod.
	refusals map[types.UID]string
	// admitted holds, by a workload's UID, the generation whose pod the API server has admitted.
	admitted map[types.UID]int64
	events   int64
}

// InstallStorageClass makes a default class whose volumes can expand.
func (m *Mirror) InstallStorageClass(ctx context.Context) error {
	return client.IgnoreAlreadyExists(m.Client.Create(ctx, &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{
			Name:        "simulated",
			Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		},
		Provisioner:          "quartet.dev/simulated",
		AllowVolumeExpansion: new(true),
	}))
}

// Step gives each controller one turn. The kubelet comes last, so a pod that the others delete is gone
// by the end, and any that is terminating between two steps was deleted by somebody else.
func (c *Cluster) Step(ctx context.Context) error {
	controllers := []func(context.Context, Snapshot) error{
		c.collectGarbage,
		c.manageClaims,
		c.manageStatefulSets,
		c.manageStateless,
		c.manageCronJobs,
		c.manageJobs,
		c.runPods,
	}

	for _, controller := range controllers {
		now, err := c.Now(ctx)
		if err != nil {
			return err
		}

		if err := controller(ctx, now); ignoreRace(err) != nil {
			return err
		}
	}

	return nil
}

// ignoreRace drops an error that a running operator can cause by writing in between. The next step sees its write.
func ignoreRace(err error) error {
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil
	}

	return err
}

func (c *Cluster) delete(ctx context.Context, object client.Object, options ...client.DeleteOption) error {
	options = append(options, client.Preconditions{UID: new(object.GetUID())}, inBackground)
	return client.IgnoreNotFound(c.Client.Delete(ctx, object.DeepCopyObject().(client.Object), options...))
}

// inBackground is every kind's default but a Job's, which would leave its pods behind.
const inBackground = client.PropagationPolicy(metav1.DeletePropagationBackground)

func without(finalizers []string, removed ...string) []string {
	isRemoved := func(finalizer string) bool { return slices.Contains(removed, finalizer) }

	return slices.DeleteFunc(slices.Clone(finalizers), isRemoved)
}

// childrenOf returns the objects of one type that the owner controls.
func childrenOf[T client.Object](now Snapshot, owner client.Object) []T {
	return slices.DeleteFunc(OfType[T](now), func(object T) bool { return !metav1.IsControlledBy(object, owner) })
}
