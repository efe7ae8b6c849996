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

func drawSize(t *rapid.T, label string) *resource.Quantity {
	return resource.NewQuantity(rapid.Int64Range(0, 60).Draw(t, label), resource.BinarySI)
}

func TestAConsumerIsWithinItsQuotaOnlyIfEveryShareIsMeasuredAndBothSumsFit(t *testing.T) {
	const quota = 100

	rapid.Check(t, func(t *rapid.T) {
		consumer := &storage.StorageConsumer{}
		consumer.Spec.Quota = resource.NewQuantity(quota, resource.BinarySI)
		state := State{consumer: consumer}

		var used, provisioned int64
		allMeasured := true

		for i := range rapid.IntRange(0, 4).Draw(t, "shares") {
			measured := rapid.Bool().Draw(t, "measured")

			drawn := storage.StorageShare{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("share-", i)}}
			drawn.Status.Conditions = []metav1.Condition{component.Condition(share.ConditionMeasured, measured, "", "")}
			drawn.Status.Used = drawSize(t, "used")
			drawn.Status.Provisioned = drawSize(t, "provisioned")
			state.shares = append(state.shares, drawn)

			used += drawn.Status.Used.Value()
			provisioned += drawn.Status.Provisioned.Value()
			allMeasured = allMeasured && measured
		}

		want := metav1.ConditionTrue
		if used > quota || provisioned > quota {
			want = metav1.ConditionFalse
		} else if !allMeasured {
			want = metav1.ConditionUnknown
		}

		conditions := status(consumer, state, component.Report{})

		got := meta.FindStatusCondition(conditions, ConditionWithinQuota)
		if got.Status != want {
			t.Fatalf("with %d used and %d provisioned: %v", used, provisioned, got)
		}
	})
}

func TestSilenceIsReportedAfterFiveMinutes(t *testing.T) {
	g := NewWithT(t)

	state := State{
		consumer:      &storage.StorageConsumer{Spec: storage.StorageConsumerSpec{State: storage.Active}},
		lastHeartbeat: time.Unix(1e9, 0),
	}
	fiveMinutesLater := state.lastHeartbeat.Add(5 * time.Minute)

	g.Expect(state.heardCondition(fiveMinutesLater).Status).To(Equal(metav1.ConditionTrue))
	g.Expect(state.heardCondition(fiveMinutesLater.Add(time.Second)).Status).To(Equal(metav1.ConditionFalse))
}
