package v1alpha1_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func TestFieldsFixedAtCreation(t *testing.T) {
	for _, field := range []string{"storageClass", "volumeClaimTemplate", "memberNamePrefix"} {
		t.Run(field, func(t *testing.T) {
			g := NewWithT(t)
			fixed := refusal("spec."+field, "after creation")
			g.Expect(edit(t, create(t, ""), field+": a")).To(fixed)

			etcd := create(t, field+": a")
			g.Expect(edit(t, etcd, field+": b")).To(fixed)
			g.Expect(edit(t, etcd, field+": null")).To(fixed)
			g.Expect(edit(t, etcd, "replicas: 5")).To(Succeed())
		})
	}
}

func TestClusterToJoinCanBeDroppedButNotAdded(t *testing.T) {
	g := NewWithT(t)
	join := "etcd: {bootstrapWithExistingCluster: {members: [{name: a, peerUrls: ['http://a:1']}], clientEndpoints: ['http://a']}}"
	etcd := create(t, join)
	g.Expect(edit(t, etcd, "etcd: null")).To(Succeed())
	g.Expect(edit(t, etcd, join)).To(refusal("spec.etcd.bootstrapWithExistingCluster", "cannot be added"))
}

func TestVolumesCannotShrink(t *testing.T) {
	shrinking := refusal("spec.storageCapacity", "cannot shrink")
	recordSize := func(t *testing.T, etcd client.Object, size string) {
		NewWithT(t).Expect(apiServer.Status().Patch(t.Context(), etcd, mergePatch(t, "status: {storageCapacity: "+size+"}"))).To(Succeed())
	}

	t.Run("below the old spec", func(t *testing.T) {
		g := NewWithT(t)
		etcd := create(t, "storageCapacity: 2Gi")
		g.Expect(edit(t, etcd, "storageCapacity: 2G")).To(shrinking)
		g.Expect(edit(t, etcd, "storageCapacity: 2147483647")).To(shrinking)
		g.Expect(edit(t, etcd, "storageCapacity: 2147483648")).To(Succeed())
		g.Expect(edit(t, etcd, "storageCapacity: lots")).To(refusal("positive quantity"))
	})

	t.Run("to or from the default", func(t *testing.T) {
		g := NewWithT(t)
		etcd := create(t, "")
		g.Expect(edit(t, etcd, "storageCapacity: 10Gi")).To(shrinking)
		g.Expect(edit(t, etcd, "storageCapacity: 20Gi")).To(Succeed())
		g.Expect(edit(t, etcd, "storageCapacity: null")).To(shrinking)
	})

	t.Run("but a growth that never happened can be reverted", func(t *testing.T) {
		g := NewWithT(t)
		etcd := create(t, "storageCapacity: 2Gi")
		recordSize(t, etcd, "2Gi")
		g.Expect(edit(t, etcd, "storageCapacity: 9Gi")).To(Succeed())
		g.Expect(edit(t, etcd, "storageCapacity: 1Gi")).To(shrinking)
		g.Expect(edit(t, etcd, "storageCapacity: 2Gi")).To(Succeed())
	})

	t.Run("and larger volumes than asked for block nothing else", func(t *testing.T) {
		g := NewWithT(t)
		etcd := create(t, "storageCapacity: 2Gi")
		recordSize(t, etcd, "8Gi")
		recordSize(t, etcd, "9Gi")
		g.Expect(edit(t, etcd, "replicas: 5")).To(Succeed())
		g.Expect(edit(t, etcd, "storageCapacity: 4Gi")).To(shrinking)
	})
}

func TestScaleGoesAnyWay(t *testing.T) {
	g := NewWithT(t)
	etcd := create(t,
		"storageClass: ssd, storageCapacity: 1Gi, etcd: {additionalAdvertisePeerURLs: [{memberName: main-2, urls: "+
			"['http://a:1']}]}")
	scale := func(replicas string) error {
		return apiServer.SubResource("scale").Patch(t.Context(), etcd.DeepCopy(), mergePatch(t, "spec: {replicas: "+replicas+"}"))
	}
	for _, replicas := range []string{"5", "3", "0", "1"} {
		g.Expect(scale(replicas)).To(Succeed())
	}

	g.Expect(apiServer.Get(t.Context(), client.ObjectKeyFromObject(etcd), etcd)).To(Succeed())
	g.Expect(etcd.Object["spec"]).To(HaveKeyWithValue("replicas", int64(1)))
	g.Expect(edit(t, etcd, "replicas: -1")).To(refusal("spec.replicas", "0 or more"))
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
