package webhook_test

import (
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
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func TestChildrenAreProtectedUntilTheAnnotationLiftsIt(t *testing.T) {
	ctx := t.Context()
	r := install(t, env.Namespace(t))
	db := r.createCluster("db", nil)

	for _, child := range db.children() {
		err := r.patch(child, `{"metadata": {"labels": {"app.kubernetes.io/managed-by": "me"}}}`)
		r.Expect(err).To(MatchError(ContainSubstring("kubectl -n " + r.watchedNamespace + " edit etcd db")))

		err = admin.Delete(ctx, child)
		r.Expect(err).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
		r.Expect(err).To(MatchError(ContainSubstring("delete etcd db")))
	}

	r.Expect(r.scale(admin, db.statefulSet)).To(MatchError(ContainSubstring("scale etcd db --replicas=N")))
	r.Expect(admin.DeleteAllOf(ctx, &corev1.ConfigMap{}, client.InNamespace(r.watchedNamespace))).To(beRefused())

	// A user's plan command is not refused.
	const edited = `{apiVersion: druid.gardener.cloud/v1alpha1, kind: Etcd, metadata: {name: db},
		spec: {replicas: 3, labels: {team: a}}}`

	plan := r.command(env.Config, edited, "plan", "-n", r.watchedNamespace, "-f", "-")
	r.Expect(plan(ctx)).To(Succeed())

	// Nor is the operator.
	r.Expect(r.patch(db.etcd, `{"spec": {"labels": {"team": "a"}}}`)).To(Succeed())

	podLabels := func() (map[string]string, error) {
		err := r.read(db.statefulSet)

		return db.statefulSet.Spec.Template.Labels, err
	}
	r.Eventually(podLabels).Should(HaveKey("team"))

	// Nor is an exempt account.
	r.Expect(r.scale(r.as(exemptUser), db.statefulSet)).To(Succeed())
	r.Expect(r.as(exemptUser).Delete(ctx, db.budget)).To(Succeed())

	// With the annotation, nobody is.
	lift := `{"metadata": {"annotations": {"` + v1alpha1.DisableProtectionAnnotation + `": ""}}}`
	r.Expect(r.patch(db.etcd, lift)).To(Succeed())
	r.Expect(r.scale(admin, db.statefulSet)).To(Succeed())
	r.Expect(admin.Delete(ctx, db.statefulSet)).To(Succeed())
}

func TestKubernetesAndTheRemediesAreNotHeldUp(t *testing.T) {
	ctx := t.Context()
	r := install(t, env.Namespace(t))
	db := r.createCluster("db", nil)

	r.Expect(admin.Status().Patch(ctx, db.statefulSet, mergePatch(`{"status": {"replicas": 2}}`))).To(Succeed())
	r.Expect(r.patch(db.clientService, `{"metadata": {"finalizers": ["example.com/load-balancer"]}}`)).To(Succeed())
	r.Expect(r.patch(db.clientService, `{"metadata": {"finalizers": null}}`)).To(Succeed())

	kubernetesUsers := []string{
		"system:kube-controller-manager",
		"system:serviceaccount:kube-system:generic-garbage-collector",
		"system:serviceaccount:kube-system:namespace-controller",
	}

	for _, user := range kubernetesUsers {
		err := r.as(user).DeleteAllOf(ctx, &corev1.ConfigMap{}, client.InNamespace(r.watchedNamespace), client.DryRunAll)
		r.Expect(err).To(Succeed(), user)
	}

	// These have the labels and the owner of a child, so it is their kind that lets them through.
	likeAChild := metav1.ObjectMeta{
		Namespace:       r.watchedNamespace,
		Name:            "db-0",
		Labels:          db.statefulSet.Labels,
		OwnerReferences: db.statefulSet.OwnerReferences,
	}

	pod := &corev1.Pod{
		ObjectMeta: likeAChild,
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "etcd", Image: "etcd.invalid/etcd"}}},
	}

	claim := &corev1.PersistentVolumeClaim{ObjectMeta: likeAChild}
	claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}

	secret := &corev1.Secret{ObjectMeta: likeAChild}

	for _, object := range []client.Object{pod.DeepCopy(), claim.DeepCopy(), secret.DeepCopy()} {
		r.Expect(admin.Create(ctx, object)).To(Succeed())
		r.Expect(r.patch(object, `{"metadata": {"annotations": {"by": "hand"}}}`)).To(Succeed())
		r.Expect(admin.Delete(ctx, object)).To(Succeed())
	}

	pod.Name = "db-evicted"
	r.Expect(admin.Create(ctx, pod)).To(Succeed())
	r.Expect(admin.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})).To(Succeed())
}

func TestADeletedEtcdProtectsNothing(t *testing.T) {
	ctx := t.Context()
	r := install(t, env.Namespace(t))

	policyByName := map[string]metav1.DeletionPropagation{
		"fore": metav1.DeletePropagationForeground,
		"back": metav1.DeletePropagationBackground,
	}

	for name, policy := range policyByName {
		deleted := r.createCluster(name, nil)

		r.Expect(admin.Delete(ctx, deleted.etcd, client.PropagationPolicy(policy))).To(Succeed())
		r.Expect(client.IgnoreNotFound(deleted.tryDeleting())).To(Succeed())
	}

	// No garbage collector runs here, so the children stay: first while the Etcd is being deleted, then without it.
	orphaned := r.createCluster("orphan", nil)

	r.Expect(admin.Delete(ctx, orphaned.etcd, client.PropagationPolicy(metav1.DeletePropagationOrphan))).To(Succeed())
	r.Expect(r.patch(orphaned.serviceAccount, `{"metadata": {"ownerReferences": null}}`)).To(Succeed())

	r.Expect(r.patch(orphaned.etcd, `{"metadata": {"finalizers": null}}`)).To(Succeed())
	r.Expect(orphaned.tryDeleting()).To(Succeed())
}

func TestNothingIsRefusedWhileTheOperatorIsDown(t *testing.T) {
	r := install(t, env.Namespace(t))
	db := r.createCluster("db", nil)

	r.stopOperator()

	r.Expect(r.scale(admin, db.statefulSet)).To(Succeed())
	r.Expect(admin.Delete(t.Context(), db.budget)).To(Succeed())

	// An operator that hangs costs the webhook's timeout, and not the default of ten seconds.
	hanging, err := net.Listen("tcp", r.webhookAddress)
	r.Expect(err).NotTo(HaveOccurred())

	began := time.Now()
	err = db.tryDeleting()
	waited := time.Since(began)

	r.Expect(hanging.Close()).To(Succeed())
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(waited).To(BeNumerically("<", 9*time.Second))

	r.startOperator()
	r.Eventually(db.tryDeleting).Should(beRefused())
}

func TestProtectionOutlastsTheLossOfItsKeysAndItsBundle(t *testing.T) {
	r := install(t, env.Namespace(t))
	db := r.createCluster("db", nil)
	fullName := r.Namespace + "-etcd-druid"

	configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	configuration.Name = fullName + "." + r.Namespace

	readBundle := func() string {
		r.Expect(r.read(configuration)).To(Succeed())

		return string(configuration.Webhooks[0].ClientConfig.CABundle)
	}

	oldBundle := readBundle()

	// Without its keys, the operator adds a new CA to the bundle, and keeps the old one.
	keys := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: r.Namespace, Name: fullName + "-webhook"}}
	r.Expect(admin.Delete(t.Context(), keys)).To(Succeed())

	r.Consistently(db.tryDeleting, 500*time.Millisecond).Should(beRefused())
	r.Eventually(readBundle).Should(And(ContainSubstring(oldBundle), Not(Equal(oldBundle))))

	// A bundle that is removed comes back.
	newBundle := readBundle()
	configuration.Webhooks[0].ClientConfig.CABundle = nil
	r.Expect(admin.Update(t.Context(), configuration)).To(Succeed())

	r.Eventually(readBundle).Should(Equal(newBundle))
	r.Eventually(db.tryDeleting).Should(beRefused())
}

func TestEachShardProtectsOnlyItsOwnEtcds(t *testing.T) {
	namespace := env.Namespace(t)
	blue := install(t, namespace, "--set", "labelSelector=shard=blue")
	green := install(t, namespace, "--set", "labelSelector=shard=green")

	blueCluster := blue.createCluster("blue", map[string]string{"shard": "blue"})
	greenCluster := green.createCluster("green", map[string]string{"shard": "green"})

	greenOperator, err := client.New(green.Account, client.Options{})
	green.Expect(err).NotTo(HaveOccurred())

	green.Expect(greenOperator.Delete(t.Context(), greenCluster.statefulSet, client.DryRunAll)).To(Succeed())
	green.Expect(greenOperator.Delete(t.Context(), blueCluster.statefulSet, client.DryRunAll)).To(beRefused())
}
