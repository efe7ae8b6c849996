package webhook

import (
	"errors"
	"net"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

const relabel = `{"metadata": {"labels": {"app.kubernetes.io/managed-by": "me"}}}`

func TestChildrenAreProtectedUntilTheAnnotationLiftsIt(t *testing.T) {
	r := install(t, env.Namespace(t))
	c := r.create("db", nil)
	ctx := t.Context()
	for _, child := range c.children {
		r.Expect(r.patch(admin, child, relabel)).To(MatchError(ContainSubstring("kubectl -n " + r.watched + " edit etcd db")))
		r.Expect(admin.Delete(ctx, child)).To(And(MatchError(apierrors.IsForbidden, "IsForbidden"), MatchError(ContainSubstring("delete etcd db"))))
	}

	r.Expect(r.scale(admin, c.set)).To(MatchError(ContainSubstring("scale etcd db --replicas=N")))
	r.Expect(admin.DeleteAllOf(ctx, &corev1.ConfigMap{}, client.InNamespace(r.watched))).To(beRefused())

	// Neither the operator, nor plan in a user's hands, nor an exempt account is refused.
	edited := "{apiVersion: druid.gardener.cloud/v1alpha1, kind: Etcd, metadata: {name: db}, spec: {replicas: 3, labels: {team: a}}}"
	r.Expect(r.command(env.Config, edited, "plan", "-n", r.watched, "-f", "-")(ctx)).To(Succeed())
	r.Expect(r.patch(admin, c.Etcd, `{"spec": {"labels": {"team": "a"}}}`)).To(Succeed())

	r.Eventually(func() (map[string]string, error) {
		err := admin.Get(ctx, client.ObjectKeyFromObject(c.set), c.set)
		return c.set.Spec.Template.Labels, err
	}).Should(HaveKey("team"))

	r.Expect(r.scale(r.as(exemptUser), c.set)).To(Succeed())
	r.Expect(r.as(exemptUser).Delete(ctx, c.children[2])).To(Succeed())

	r.Expect(r.patch(admin, c.Etcd, `{"metadata": {"annotations": {"`+v1alpha1.DisableProtectionAnnotation+`": ""}}}`)).To(Succeed())
	r.Expect(r.scale(admin, c.set)).To(Succeed())
	r.Expect(admin.Delete(ctx, c.set)).To(Succeed())
}

func TestKubernetesAndTheRemediesAreNotHeldUp(t *testing.T) {
	r := install(t, env.Namespace(t))
	c := r.create("db", nil)
	ctx := t.Context()
	r.Expect(admin.Status().Patch(ctx, c.set, client.RawPatch(types.MergePatchType, []byte(`{"status": {"replicas": 2}}`)))).To(Succeed())
	r.Expect(r.patch(admin, c.children[3], `{"metadata": {"finalizers": ["example.com/load-balancer"]}}`)).To(Succeed())
	r.Expect(r.patch(admin, c.children[3], `{"metadata": {"finalizers": null}}`)).To(Succeed())

	for _, user := range kubernetesUsers {
		r.Expect(r.as(user).DeleteAllOf(ctx, &corev1.ConfigMap{}, client.InNamespace(r.watched), client.DryRunAll)).To(Succeed())
	}

	// These have every mark of a child, so it is their kind that lets them through.
	marked := metav1.ObjectMeta{
		Namespace:       r.watched,
		Name:            "db-0",
		Labels:          c.set.Labels,
		OwnerReferences: c.set.OwnerReferences,
	}

	pod := &corev1.Pod{
		ObjectMeta: marked,
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "etcd", Image: "etcd.invalid/etcd"}}},
	}

	claim := &corev1.PersistentVolumeClaim{
		ObjectMeta: marked,
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
		},
	}

	for _, template := range []client.Object{pod, claim, &corev1.Secret{ObjectMeta: marked}} {
		object := template.DeepCopyObject().(client.Object)
		r.Expect(admin.Create(ctx, object)).To(Succeed())
		r.Expect(r.patch(admin, object, `{"metadata": {"annotations": {"by": "hand"}}}`)).To(Succeed())
		r.Expect(admin.Delete(ctx, object)).To(Succeed())
	}

	pod.Name = "db-evicted"
	r.Expect(admin.Create(ctx, pod)).To(Succeed())
	r.Expect(admin.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})).To(Succeed())
}

func TestADeletedEtcdProtectsNothing(t *testing.T) {
	r := install(t, env.Namespace(t))
	for name, policy := range map[string]metav1.DeletionPropagation{
		"fore": metav1.DeletePropagationForeground,
		"back": metav1.DeletePropagationBackground,
	} {
		c := r.create(name, nil)
		r.Expect(admin.Delete(t.Context(), c.Etcd, client.PropagationPolicy(policy))).To(Succeed())
		r.Expect(client.IgnoreNotFound(c.probe())).To(Succeed())
	}

	// No garbage collector runs here, so the children stay, first of an Etcd on its way out and then of none.
	c := r.create("orphan", nil)
	r.Expect(admin.Delete(t.Context(), c.Etcd, client.PropagationPolicy(metav1.DeletePropagationOrphan))).To(Succeed())
	r.Expect(r.patch(admin, c.children[1], `{"metadata": {"ownerReferences": null}}`)).To(Succeed())
	r.Expect(r.patch(admin, c.Etcd, `{"metadata": {"finalizers": null}}`)).To(Succeed())
	r.Expect(c.probe()).To(Succeed())
}

func TestNothingIsRefusedWhileTheOperatorIsDown(t *testing.T) {
	r := install(t, env.Namespace(t))
	c := r.create("db", nil)
	r.stop()
	r.Expect(r.scale(admin, c.set)).To(Succeed())
	r.Expect(admin.Delete(t.Context(), c.children[2])).To(Succeed())

	// An operator that hangs costs the webhook's timeout, and not the default of ten seconds.
	silent, err := net.Listen("tcp", r.address)
	r.Expect(err).NotTo(HaveOccurred())
	began := time.Now()
	r.Expect(errors.Join(c.probe(), silent.Close())).To(Succeed())
	r.Expect(time.Since(began)).To(BeNumerically("<", 9*time.Second))

	r.start()
	r.Eventually(c.probe).Should(beRefused())
}

func TestProtectionOutlastsTheLossOfItsKeysAndItsBundle(t *testing.T) {
	r := install(t, env.Namespace(t))
	c := r.create("db", nil)
	name := r.Namespace + "-etcd-druid"
	configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	bundle := func() string {
		r.Expect(admin.Get(t.Context(), client.ObjectKey{Name: name + "." + r.Namespace}, configuration)).To(Succeed())
		return string(configuration.Webhooks[0].ClientConfig.CABundle)
	}

	old := bundle()

	r.Expect(admin.Delete(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		Namespace: r.Namespace,
		Name:      name + "-webhook",
	}})).To(Succeed())

	r.Consistently(c.probe, 500*time.Millisecond).Should(beRefused())
	r.Eventually(bundle).Should(And(ContainSubstring(old), Not(Equal(old))))

	rotating := bundle()
	configuration.Webhooks[0].ClientConfig.CABundle = nil
	r.Expect(admin.Update(t.Context(), configuration)).To(Succeed())
	r.Eventually(bundle).Should(Equal(rotating))
	r.Eventually(c.probe).Should(beRefused())
}

func TestEachShardGuardsItsOwnEtcdsOnly(t *testing.T) {
	namespace := env.Namespace(t)
	blue := install(t, namespace, "--set", "labelSelector=shard=blue")
	green := install(t, namespace, "--set", "labelSelector=shard=green")
	blues := blue.create("blue", map[string]string{"shard": "blue"})
	greens := green.create("green", map[string]string{"shard": "green"})
	greenOperator, err := client.New(green.Account, client.Options{})
	green.Expect(err).NotTo(HaveOccurred())
	green.Expect(greenOperator.Delete(t.Context(), greens.set, client.DryRunAll)).To(Succeed())
	green.Expect(greenOperator.Delete(t.Context(), blues.set, client.DryRunAll)).To(beRefused())
}
