package api_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func TestFieldsFixedAtCreation(t *testing.T) {
	for _, name := range []string{"storageClass", "volumeClaimTemplate", "memberNamePrefix"} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			beRefused := beRefusedWith("spec."+name, "after creation")

			withoutField := create(t, "")
			g.Expect(patchSpec(t, withoutField, name+": a")).To(beRefused)

			withField := create(t, name+": a")
			g.Expect(patchSpec(t, withField, name+": b")).To(beRefused)
			g.Expect(patchSpec(t, withField, name+": null")).To(beRefused)
			g.Expect(patchSpec(t, withField, "replicas: 5")).To(Succeed())
		})
	}
}

func TestClusterToJoinCanBeRemovedButNotAdded(t *testing.T) {
	g := NewWithT(t)

	const join = `etcd: {bootstrapWithExistingCluster: {
		members: [{name: a, peerUrls: ['http://a:1']}],
		clientEndpoints: ['http://a']}}`
	etcd := create(t, join)

	g.Expect(patchSpec(t, etcd, "etcd: null")).To(Succeed())
	g.Expect(patchSpec(t, etcd, join)).To(beRefusedWith("spec.etcd.bootstrapWithExistingCluster", "cannot be added"))
}

// reportVolumeSize writes the volumes' actual size to the status, as the operator does.
func reportVolumeSize(t *testing.T, etcd client.Object, size string) {
	t.Helper()

	patch := mergePatch(t, "status: {storageCapacity: "+size+"}")
	NewWithT(t).Expect(apiServer.Status().Patch(t.Context(), etcd, patch)).To(Succeed())
}

func TestVolumesCannotShrink(t *testing.T) {
	beRefused := beRefusedWith("spec.storageCapacity", "cannot shrink")

	t.Run("below the old spec", func(t *testing.T) {
		g := NewWithT(t)
		etcd := create(t, "storageCapacity: 2Gi")

		g.Expect(patchSpec(t, etcd, "storageCapacity: 2G")).To(beRefused)
		g.Expect(patchSpec(t, etcd, "storageCapacity: 2147483647")).To(beRefused)
		g.Expect(patchSpec(t, etcd, "storageCapacity: 2147483648")).To(Succeed())
		g.Expect(patchSpec(t, etcd, "storageCapacity: lots")).To(beRefusedWith("positive quantity"))
	})

	t.Run("to or from the default", func(t *testing.T) {
		g := NewWithT(t)
		etcd := create(t, "")

		g.Expect(patchSpec(t, etcd, "storageCapacity: 10Gi")).To(beRefused)
		g.Expect(patchSpec(t, etcd, "storageCapacity: 20Gi")).To(Succeed())
		g.Expect(patchSpec(t, etcd, "storageCapacity: null")).To(beRefused)
	})

	t.Run("but an expansion that never happened can be reverted", func(t *testing.T) {
		g := NewWithT(t)
		etcd := create(t, "storageCapacity: 2Gi")
		reportVolumeSize(t, etcd, "2Gi")

		g.Expect(patchSpec(t, etcd, "storageCapacity: 9Gi")).To(Succeed())
		g.Expect(patchSpec(t, etcd, "storageCapacity: 1Gi")).To(beRefused)
		g.Expect(patchSpec(t, etcd, "storageCapacity: 2Gi")).To(Succeed())
	})

	t.Run("and volumes that are larger than the spec block no other change", func(t *testing.T) {
		g := NewWithT(t)
		etcd := create(t, "storageCapacity: 2Gi")
		reportVolumeSize(t, etcd, "8Gi")
		reportVolumeSize(t, etcd, "9Gi")

		g.Expect(patchSpec(t, etcd, "replicas: 5")).To(Succeed())
		g.Expect(patchSpec(t, etcd, "storageCapacity: 4Gi")).To(beRefused)
	})
}

func TestScaleSubresourceScalesUpAndDown(t *testing.T) {
	g := NewWithT(t)
	etcd := create(t, `storageClass: ssd, storageCapacity: 1Gi,
		etcd: {additionalAdvertisePeerURLs: [{memberName: main-2, urls: ['http://a:1']}]}`)

	for _, replicas := range []string{"5", "3", "0", "1"} {
		patch := mergePatch(t, "spec: {replicas: "+replicas+"}")
		g.Expect(apiServer.SubResource("scale").Patch(t.Context(), etcd.DeepCopy(), patch)).To(Succeed())
	}

	g.Expect(apiServer.Get(t.Context(), client.ObjectKeyFromObject(etcd), etcd)).To(Succeed())
	g.Expect(etcd.Object["spec"]).To(HaveKeyWithValue("replicas", int64(1)))
	g.Expect(patchSpec(t, etcd, "replicas: -1")).To(beRefusedWith("spec.replicas", "0 or more"))
}

func TestStatusStartsUnobservedAndKeepsWhatIsSet(t *testing.T) {
	g := NewWithT(t)
	etcd := &v1alpha1.Etcd{
		ObjectMeta: metav1.ObjectMeta{Name: "main", Namespace: env.Namespace(t)},
		Spec:       v1alpha1.EtcdSpec{Replicas: 3}.WithDefaults(),
	}

	g.Expect(apiServer.Create(t.Context(), etcd)).To(Succeed())
	g.Expect(etcd.Status.ObservedGeneration).To(HaveValue(BeEquivalentTo(-1)))

	conditions := []metav1.Condition{{
		Type:               v1alpha1.ConditionReady,
		Status:             metav1.ConditionTrue,
		ObservedGeneration: 1,
		Reason:             v1alpha1.ReasonQuorate,
		Message:            "3 of 3 serve",
		LastTransitionTime: metav1.NewTime(time.Unix(1e9, 0)),
	}}
	etcd.SetConditions(conditions)
	etcd.Status.PendingSteps = conditions
	etcd.Status.ObservedGeneration = new(int64(1))
	g.Expect(apiServer.Status().Update(t.Context(), etcd)).To(Succeed())

	stored := &v1alpha1.Etcd{}
	g.Expect(apiServer.Get(t.Context(), client.ObjectKeyFromObject(etcd), stored)).To(Succeed())
	g.Expect(stored.GetConditions()).To(Equal(conditions))
	g.Expect(stored.Status.PendingSteps).To(Equal(conditions))
	g.Expect(stored.Status.Conditions[0].LastUpdateTime).To(Equal(conditions[0].LastTransitionTime))
	g.Expect(stored.Status.ObservedGeneration).To(HaveValue(BeEquivalentTo(1)))
}
