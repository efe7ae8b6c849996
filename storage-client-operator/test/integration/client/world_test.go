package client_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/storageclient"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// The default claims of the client "a".
const (
	blockClaim = "a-ceph-rbd"
	fileClaim  = "a-cephfs"
)

// world is the cluster of one test. The resource of its Trial is a StorageClient.
type world struct {
	testkit.Trial[*storageClient, storageclient.State, model]
	*WithT
	ctx context.Context
}

func newWorld(t *testing.T) world {
	return world{Trial: newSuite(defineClients).NewTrial(t), WithT: NewWithT(t), ctx: t.Context()}
}

// newConnectedWorld has the ready client "a" with its default claims, a DriverSet, and the given objects.
func newConnectedWorld(t *testing.T, objects ...client.Object) world {
	t.Helper()

	w := newWorld(t)
	w.Must(w.Create(newClient("a", withDefaultClaims), append(objects, newDriverSet("{}"))...))
	w.expectReady()

	return w
}

// clientCondition lets the controllers settle, and returns one of the client's conditions.
func (w world) clientCondition(conditionType string) string {
	return testkit.Condition(w.Settled(), conditionType)
}

// expectReady lets the controllers settle, and expects the client to be ready.
func (w world) expectReady() {
	w.Expect(w.clientCondition(component.ConditionReady)).To(HavePrefix("True"))
}

// clientStalled lets the controllers settle, and returns the client's condition Stalled.
func (w world) clientStalled() string {
	return w.clientCondition(component.ConditionStalled)
}

func (w world) claim(name string) *storageClaim {
	claim := &storageClaim{}
	w.Expect(w.Read(name, claim)).To(BeTrue(), name)

	return claim
}

func (w world) claimReady(name string) string {
	return testkit.Condition(w.claim(name), component.ConditionReady)
}

func (w world) blockClaimStalled() string {
	return testkit.Condition(w.claim(blockClaim), component.ConditionStalled)
}

// annotateClaim sets one of a claim's annotations to "true", and lets the controllers settle.
func (w world) annotateClaim(name, annotation string) {
	claim := w.claim(name)
	before := claim.DeepCopy()
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, annotation, "true")

	w.Must(w.Client.Patch(w.ctx, claim, client.MergeFrom(before)))
	w.Must(w.Settle())
}

func (w world) class(name string) *storagev1.StorageClass {
	class := &storagev1.StorageClass{}
	w.Read(name, class)

	return class
}

func (w world) csiConfig() csi.Config {
	configMap := &corev1.ConfigMap{}
	w.Read(csi.ConfigMapName, configMap)

	return csi.ParseConfig(configMap.Data[csi.ConfigKey])
}

// csiEntry returns a claim's entry in the drivers' config, or nil.
func (w world) csiEntry(claimName string) csi.Entry {
	return w.csiConfig()[csi.ClusterID(claimName)]
}

// podSpec returns the pod template of the Deployment or DaemonSet with that name.
func (w world) podSpec(name string) corev1.PodSpec {
	deployment := &appsv1.Deployment{}
	if w.Read(name, deployment) {
		return deployment.Spec.Template.Spec
	}

	daemonSet := &appsv1.DaemonSet{}
	w.Expect(w.Read(name, daemonSet)).To(BeTrue(), name)

	return daemonSet.Spec.Template.Spec
}

// objectMeta names an object in the operator's namespace.
func (w world) objectMeta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: w.Namespace, Name: name}
}

func (w world) deleteAndSettle(object client.Object) {
	w.Must(w.Client.Delete(w.ctx, object))
	w.Must(w.Settle())
}

// changeProvider changes the first provider.
func (w world) changeProvider(change func(*odfprovider.Provider)) {
	w.Model.first.Change(change)
}

// forgetConsumers makes the first provider forget all of its consumers.
func (w world) forgetConsumers() {
	w.changeProvider(func(p *odfprovider.Provider) { clear(p.Consumers) })
}

// providerCalls names the methods of the first provider that have been called.
func (w world) providerCalls() []string {
	var calls []string
	w.changeProvider(func(p *odfprovider.Provider) { calls = slices.Clone(p.Calls) })

	return calls
}

// consumerID is the ID that the client "a" has at the first provider.
func (w world) consumerID() string {
	return w.Model.first.ConsumerIDFor("a")
}

// consumer is the first provider's record of the client "a".
func (w world) consumer() *odfprovider.Consumer {
	return w.Model.first.Consumers[w.consumerID()]
}

// addBlockVolume creates the PersistentVolume pv-1 in the blockClaim's storage. See addTemporary for the result.
func (w world) addBlockVolume(t *testing.T, overlays ...string) (remove func()) {
	const manifest = `
metadata: {name: pv-1}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  claimRef: {namespace: shop, name: data}
  csi:
    driver: %s
    volumeHandle: 0001-%04x-%s-0000000000000002-b0285c97-a0ce-11eb-8c66-0242ac110002`

	clusterID := csi.ClusterID(blockClaim)

	volume := testkit.FromYAML[corev1.PersistentVolume](fmt.Sprintf(manifest, csi.RBDDriver, len(clusterID), clusterID))
	testkit.Merging[*corev1.PersistentVolume](overlays...)(volume)

	return w.addTemporary(t, volume)
}

// addTemporary creates an object, and returns a function that removes it despite any finalizers. If the test does
// not call that, it runs when the test ends.
func (w world) addTemporary(t *testing.T, object client.Object) (remove func()) {
	w.Put(object)

	remove = sync.OnceFunc(func() {
		// The test's context has ended by the time of its cleanup.
		ctx := context.WithoutCancel(w.ctx)

		w.Must(w.Client.Patch(ctx, object, mergePatch(`{"metadata": {"finalizers": null}}`)))
		w.Must(w.Client.Delete(ctx, object))
	})
	t.Cleanup(remove)

	return remove
}

// configure gives the operator's ConfigMap that data, lets the controllers settle, and returns the DriverSet's
// condition Stalled.
func (w world) configure(data map[string]string) string {
	w.Put(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: driverset.Name}, Data: data})

	// The kit runs only the library's controllers, so this one is run by hand, with the operator's own rights.
	asOperator, err := client.New(release.Account, client.Options{})
	w.Must(err)

	reconciler := &driverset.OperatorConfigMapReconciler{
		Client:            asOperator,
		Live:              asOperator,
		OperatorNamespace: w.Namespace,
	}
	request := reconcile.Request{NamespacedName: client.ObjectKey{Namespace: w.Namespace, Name: driverset.Name}}
	w.Expect(reconciler.Reconcile(w.ctx, request)).To(BeZero())

	// The kit has not seen that write, so the DriverSet is written once more through the kit.
	w.Put(w.driverSet())
	w.Must(w.Settle())

	return testkit.Condition(w.driverSet(), component.ConditionStalled)
}

// configureDrivers is configure with only the key drivers.yaml.
func (w world) configureDrivers(settings string) string {
	return w.configure(map[string]string{"drivers.yaml": settings})
}

func (w world) driverSet() *driverSet {
	set := &driverSet{}
	w.Read(driverset.Name, set)

	return set
}

// mayReadSecret asks the API server whether a ServiceAccount may read a Secret. An empty name means every Secret.
func (w world) mayReadSecret(account, namespace, name string) bool {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: "system:serviceaccount:" + w.Namespace + ":" + account,
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: namespace,
			Verb:      "get",
			Resource:  "secrets",
			Name:      name,
		},
	}}

	w.Must(w.Client.Create(w.ctx, review))

	return review.Status.Allowed
}
