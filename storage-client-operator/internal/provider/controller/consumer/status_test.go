package consumer

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/shared/component"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

func TestAConsumerIsWithinItsQuotaOnlyIfEveryShareIsMeasuredAndBothSumsFit(t *testing.T) {
	const quota = 100

	rapid.Check(t, func(t *rapid.T) {
		c := &storage.StorageConsumer{Spec: storage.StorageConsumerSpec{Quota: resource.NewQuantity(quota, resource.BinarySI)}}
		s := State{consumer: c}

		var used, provisioned int64
		allMeasured := true
		for i := range rapid.IntRange(0, 4).Draw(t, "shares") {
			measured := rapid.Bool().Draw(t, "measured")
			each := storage.StorageShare{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("share-", i)}}
			each.Status.Conditions = []metav1.Condition{component.Condition(share.ConditionMeasured, measured, "", "")}
			each.Status.Used = resource.NewQuantity(rapid.Int64Range(0, 60).Draw(t, "used"), resource.BinarySI)
			each.Status.Provisioned = resource.NewQuantity(rapid.Int64Range(0, 60).Draw(t, "provisioned"), resource.BinarySI)

			s.shares = append(s.shares, each)
			used += each.Status.Used.Value()
			provisioned += each.Status.Provisioned.Value()
			allMeasured = allMeasured && measured
		}

		want := metav1.ConditionTrue
		if used > quota || provisioned > quota {
			want = metav1.ConditionFalse
		} else if !allMeasured {
			want = metav1.ConditionUnknown
		}

		got := meta.FindStatusCondition(status(c, s, component.Report{}), ConditionWithinQuota)
		if got.Status != want {
			t.Fatalf("with %d used and %d provisioned: %v", used, provisioned, got)
		}
	})
}

func TestAConsumerIsCutOffOnlyOnceEveryShareSaysSo(t *testing.T) {
	cases := map[string]struct {
		access          []metav1.Condition
		done, deletable bool
	}{
		"no report yet": {},
		"keys":          {access: []metav1.Condition{component.Condition(share.ConditionAccessible, true, "HasKeys", "")}},
		"unknown": {access: []metav1.Condition{{
			Type:   share.ConditionAccessible,
			Status: metav1.ConditionUnknown,
		}}},
		"only the manager": {
			access:    []metav1.Condition{component.Condition(share.ConditionAccessible, true, share.ReasonManagerReachable, "")},
			deletable: true,
		},
		"no access": {
			access:    []metav1.Condition{component.Condition(share.ConditionAccessible, false, "DataKept", "")},
			done:      true,
			deletable: true,
		},
	}

	for name, each := range cases {
		g := NewWithT(t)

		s := State{
			consumer: &storage.StorageConsumer{Spec: storage.StorageConsumerSpec{State: storage.Offboarded}},
			shares:   make([]storage.StorageShare, 1),
		}

		s.shares[0].Status.Conditions = each.access

		g.Expect(awaitCutOff(t.Context(), nil, s)).To(HaveField("Done()", each.done), name)
		g.Expect(awaitRevocation(t.Context(), nil, s)).To(HaveField("Done()", each.deletable), name)
	}
}

func TestSilenceIsReportedAfterFiveMinutes(t *testing.T) {
	g := NewWithT(t)

	s := State{
		consumer: &storage.StorageConsumer{Spec: storage.StorageConsumerSpec{State: storage.Active}},
		heard:    time.Unix(1e9, 0),
	}

	g.Expect(s.heardAt(s.heard.Add(5 * time.Minute)).Status).To(Equal(metav1.ConditionTrue))
	g.Expect(s.heardAt(s.heard.Add(5*time.Minute + time.Second)).Status).To(Equal(metav1.ConditionFalse))
}
