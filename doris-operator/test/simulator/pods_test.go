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

const metaDir = engine.Root + "/fe/doris-meta"

// cluster has pods that are written by hand, so that they can be as careless as the operator must not be.
type cluster struct {
	*WithT
	*Model
	t      *testing.T
	pods   []*corev1.Pod
	sets   map[string]*appsv1.StatefulSet
	orders *corev1.ConfigMap
}

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: "ns", Name: name, UID: types.UID(name), Annotations: map[string]string{}}
}

func newCluster(t *testing.T, frontends, backends int32, change func(*corev1.Pod)) *cluster {
	c := &cluster{
		WithT:  NewWithT(t),
		Model:  New(),
		t:      t,
		orders: &corev1.ConfigMap{ObjectMeta: named("orders")},
		sets: map[string]*appsv1.StatefulSet{
			"fe": {ObjectMeta: named("fe"), Spec: appsv1.StatefulSetSpec{Replicas: &frontends}},
			"be": {ObjectMeta: named("be"), Spec: appsv1.StatefulSetSpec{Replicas: &backends}},
		},
	}

	for _, role := range []string{"fe", "be"} {
		for ordinal := range *c.sets[role].Spec.Replicas {
			pod := newPod(c.sets[role], fmt.Sprint(role, "-", ordinal))
			pod.Status.PodIP = fmt.Sprint("127.0.0.", len(c.pods)+1)
			change(pod)
			c.pods = append(c.pods, pod)
		}
	}

	c.settle()

	return c
}

func newPod(set *appsv1.StatefulSet, name string) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: named(name),
		Spec: corev1.PodSpec{
			Hostname:  name,
			Subdomain: set.Name,
			Containers: []corev1.Container{{
				Command: []string{engine.Root + "/" + set.Name + "_entrypoint.sh"},
				Args:    []string{"$(ENV_FE_ADDR)"},
				Env:     []corev1.EnvVar{{Name: "ENV_FE_ADDR", Value: "fe"}},
				VolumeMounts: []corev1.VolumeMount{{
					Name:      "data",
					MountPath: map[string]string{"fe": metaDir, "be": engine.Root + "/be/storage"}[set.Name],
				}},
			}},
			Volumes: []corev1.Volume{{
				Name:         "data",
				VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}},
			}},
		},
	}

	pod.Labels = map[string]string{"role": set.Name}
	pod.Finalizers = []string{"quartet.dev/test"}
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("StatefulSet"))}

	return pod
}

func plain(*corev1.Pod) {}

func guarded(pod *corev1.Pod) {
	main := &pod.Spec.Containers[0]
	run := corev1.VolumeMount{Name: "run", MountPath: guardcontract.RunMount}
	pod.Spec.InitContainers = []corev1.Container{{
		Command:      []string{guardcontract.Program, "install", guardcontract.RunMount},
		VolumeMounts: []corev1.VolumeMount{run},
	}}

	main.Command = append([]string{guardcontract.RunMount + guardcontract.Program, "run", "--meta-dir", metaDir, "--"}, main.Command...)
	main.VolumeMounts = append(main.VolumeMounts, run, corev1.VolumeMount{Name: "orders", MountPath: guardcontract.OrderMount})

	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "run"}, corev1.Volume{
		Name: "orders",
		VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
			Sources: []corev1.VolumeProjection{
				{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: "orders"}}},
				{DownwardAPI: &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{
					{
						Path:     guardcontract.FoundFile,
						FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.annotations['" + guardcontract.FoundAnnotation + "']"},
					},
				}}},
			},
		}},
	})
}

func (c *cluster) objects() client.Client {
	objects := []client.Object{c.orders.DeepCopy(), c.sets["fe"].DeepCopy(), c.sets["be"].DeepCopy(), &corev1.Service{
		ObjectMeta: named("fe"),
		Spec: corev1.ServiceSpec{
			Selector: map[string]string{"role": "fe"},
			Ports:    []corev1.ServicePort{{Port: 9030, TargetPort: intstr.FromInt(9030)}},
		},
	}}

	for _, pod := range c.pods {
		objects = append(objects, pod.DeepCopy(), &corev1.PersistentVolumeClaim{ObjectMeta: named(pod.Name)})
	}

	return fake.NewClientBuilder().WithObjects(objects...).WithObjectTracker(clienttesting.NewObjectTracker(scheme.Scheme, scheme.Codecs.UniversalDecoder())).Build()
}

func (c *cluster) settle() {
	c.t.Helper()

	for round, quiet := 0, 0; quiet < 3; round++ {
		c.Expect(round).To(BeNumerically("<", 100), "it does not settle")

		objects := c.objects()
		for _, pod := range c.pods {
			pod.Status.Conditions = nil
			if ready, _ := c.Run(c.t.Context(), pod, objects); ready {
				pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
			}
		}

		quiet++

		if c.Tick() {
			quiet = 0
		}
	}
}

func (c *cluster) pod(name string) *corev1.Pod {
	return c.pods[slices.IndexFunc(c.pods, func(pod *corev1.Pod) bool { return pod.Name == name })]
}

func (c *cluster) check() error { return c.Check(c.t.Context(), c.objects()) }
