package consumer

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

func TestAConsumersAccessHasEndedOnlyOnceEveryShareSaysSo(t *testing.T) {
	accessible := func(status metav1.ConditionStatus, reason string) []metav1.Condition {
		return []metav1.Condition{{Type: share.ConditionAccessible, Status: status, Reason: reason}}
	}

	cases := map[string]struct {
		shareConditions []metav1.Condition
		wantEnded       bool
		wantDeletable   bool
	}{
		"no report yet": {},
		"keys": {
			shareConditions: accessible(metav1.ConditionTrue, "HasKeys"),
		},
		"unknown": {
			shareConditions: accessible(metav1.ConditionUnknown, ""),
		},
		"only a revoked provisioner": {
			shareConditions: accessible(metav1.ConditionTrue, share.ReasonManagerReachable),
			wantDeletable:   true,
		},
		"no access": {
			shareConditions: accessible(metav1.ConditionFalse, "DataKept"),
			wantEnded:       true,
			wantDeletable:   true,
		},
	}

	for name, test := range cases {
		g := NewWithT(t)

		var ownShare storage.StorageShare
		ownShare.Status.Conditions = test.shareConditions

		state := State{
			consumer: &storage.StorageConsumer{Spec: storage.StorageConsumerSpec{State: storage.Offboarded}},
			shares:   []storage.StorageShare{ownShare},
		}

		g.Expect(awaitAccessEnded(t.Context(), nil, state)).To(HaveField("Done()", test.wantEnded), name)
		g.Expect(awaitKeysRevoked(t.Context(), nil, state)).To(HaveField("Done()", test.wantDeletable), name)
	}
}
