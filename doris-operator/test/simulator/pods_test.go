package simulator

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes/scheme"
	clienttesting "k8s.io/client-go/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// dataDirs holds the default directory for the data of each role.
var dataDirs = map[string]string{"fe": engine.DefaultMetaDir, "be": engine.Root + "/be/storage"}

// testCluster runs hand-written pods in a Model, without the operator. So a test can make the mistakes that the
// operator must not make, and see that the model notices them.
type testCluster struct {
	*WithT
	*Model

	t    *testing.T
	pods []*corev1.Pod
	// sets holds the StatefulSets fe and be.
	sets map[string]*appsv1.StatefulSet
	// orders is the ConfigMap that guarded pods mount.
	orders *corev1.ConfigMap
}

// objectMeta returns the metadata of an object in the namespace ns, whose UID is its name.
func objectMeta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "ns", Name: name, UID: types.UID(name), Annotations: map[string]string{}}
}

// newTestCluster creates the pods, passes each to changePod, and runs them until nothing changes any more.
func newTestCluster(t *testing.T, frontends, backends int32, changePod func(*corev1.Pod)) *testCluster {
	cluster := &testCluster{
		WithT:  NewWithT(t),
		Model:  New(),
		t:      t,
		orders: &corev1.ConfigMap{ObjectMeta: objectMeta("orders")},
		sets: map[string]*appsv1.StatefulSet{
			"fe": {ObjectMeta: objectMeta("fe"), Spec: appsv1.StatefulSetSpec{Replicas: &frontends}},
			"be": {ObjectMeta: objectMeta("be"), Spec: appsv1.StatefulSetSpec{Replicas: &backends}},
		},
	}

	for _, role := range []string{"fe", "be"} {
		set := cluster.sets[role]

		for ordinal := range *set.Spec.Replicas {
			pod := newPod(set, fmt.Sprint(role, "-", ordinal))
			pod.Status.PodIP = fmt.Sprint("127.0.0.", len(cluster.pods)+1)
			changePod(pod)

			cluster.pods = append(cluster.pods, pod)
		}
	}

	cluster.settle()

	return cluster
}

// newPod returns a pod that runs the entry point of the StatefulSet's role, with its data on a claim.
func newPod(set *appsv1.StatefulSet, name string) *corev1.Pod {
	role := set.Name

	container := corev1.Container{
		Command:      []string{engine.Root + "/" + role + "_entrypoint.sh"},
		Args:         []string{"$(ENV_FE_ADDR)"},
		Env:          []corev1.EnvVar{{Name: "ENV_FE_ADDR", Value: "fe"}},
		VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: dataDirs[role]}},
	}

	pod := &corev1.Pod{
		ObjectMeta: objectMeta(name),
		Spec: corev1.PodSpec{
			Hostname:   name,
			Subdomain:  role,
			Containers: []corev1.Container{container},
			Volumes:    []corev1.Volume{claimVolume("data", name)},
		},
	}

	owner := metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("StatefulSet"))
	pod.OwnerReferences = []metav1.OwnerReference{*owner}
	pod.Labels = map[string]string{"role": role}

	// The fake client accepts a pod that is being deleted only if it has a finalizer.
	pod.Finalizers = []string{"quartet.dev/test"}

	return pod
}

func claimVolume(name, claimName string) corev1.Volume {
	claim := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claimName}

	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: claim}}
}

// unchanged leaves a pod as newPod has made it, and so without the guard.
func unchanged(*corev1.Pod) {}

// addGuard puts the guard in front of a pod's entry point.
func addGuard(pod *corev1.Pod) {
	runMount := corev1.VolumeMount{Name: "run", MountPath: guardcontract.RunMount}
	orderMount := corev1.VolumeMount{Name: "orders", MountPath: guardcontract.OrderMount}

	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "run"}, orderVolume())
	pod.Spec.InitContainers = []corev1.Container{{
		Command:      []string{guardcontract.Program, "install", guardcontract.RunMount},
		VolumeMounts: []corev1.VolumeMount{runMount},
	}}

	program := guardcontract.RunMount + guardcontract.Program
	guardCommand := []string{program, "run", "--meta-dir", engine.DefaultMetaDir, "--"}

	container := &pod.Spec.Containers[0]
	container.Command = slices.Concat(guardCommand, container.Command)
	container.VolumeMounts = append(container.VolumeMounts, runMount, orderMount)
}

// orderVolume holds the keys of the ConfigMap orders, and the pod's annotation that allows founding.
func orderVolume() corev1.Volume {
	configMap := &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: "orders"}}

	annotation := corev1.DownwardAPIVolumeFile{
		Path:     guardcontract.FoundFile,
		FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.annotations['" + guardcontract.FoundAnnotation + "']"},
	}

	projected := &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{
		{ConfigMap: configMap},
		{DownwardAPI: &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{annotation}}},
	}}

	return corev1.Volume{Name: "orders", VolumeSource: corev1.VolumeSource{Projected: projected}}
}

// snapshot returns a client that holds a copy of all the cluster's objects as they are now.
func (c *testCluster) snapshot() client.Client {
	service := &corev1.Service{
		ObjectMeta: objectMeta("fe"),
		Spec: corev1.ServiceSpec{
			Selector: map[string]string{"role": "fe"},
			Ports:    []corev1.ServicePort{{Port: 9030, TargetPort: intstr.FromInt(9030)}},
		},
	}

	objects := []client.Object{c.orders.DeepCopy(), c.sets["fe"].DeepCopy(), c.sets["be"].DeepCopy(), service}

	for _, pod := range c.pods {
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: objectMeta(pod.Name)}
		objects = append(objects, pod.DeepCopy(), claim)
	}

	tracker := clienttesting.NewObjectTracker(scheme.Scheme, scheme.Codecs.UniversalDecoder())

	return fake.NewClientBuilder().WithObjects(objects...).WithObjectTracker(tracker).Build()
}

// settle runs rounds until nothing changes any more.
func (c *testCluster) settle() {
	const (
		maxRounds         = 100
		neededQuietRounds = 3
	)

	c.t.Helper()

	quietRounds := 0

	for round := 0; quietRounds < neededQuietRounds; round++ {
		c.Expect(round).To(BeNumerically("<", maxRounds), "the model does not settle")

		c.runPods()

		busy := c.Tick()
		if busy {
			quietRounds = 0
		} else {
			quietRounds++
		}
	}
}

// runPods gives every pod a turn, and updates its readiness.
func (c *testCluster) runPods() {
	objects := c.snapshot()

	for _, pod := range c.pods {
		pod.Status.Conditions = nil

		ready, _ := c.Run(c.t.Context(), pod, objects)
		if ready {
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		}
	}
}

func (c *testCluster) pod(name string) *corev1.Pod {
	i := slices.IndexFunc(c.pods, func(pod *corev1.Pod) bool { return pod.Name == name })

	return c.pods[i]
}

// markDeleted marks a pod as being deleted, as if the operator had deleted it.
func (c *testCluster) markDeleted(name string) {
	c.pod(name).DeletionTimestamp = new(metav1.Now())
}

func (c *testCluster) check() error {
	return c.Check(c.t.Context(), c.snapshot())
}
