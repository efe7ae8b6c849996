package identity

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

func TestConsentNeedsBothTheAnnotationAndADeletion(t *testing.T) {
	deleted := &metav1.Time{}

	cases := []struct {
		annotation string
		deletedAt  *metav1.Time
		want       remote.Consent
	}{
		{annotation: "true", deletedAt: deleted, want: remote.MayErase},
		{annotation: "true", deletedAt: nil, want: remote.MustKeepData},
		{annotation: "false", deletedAt: deleted, want: remote.MustKeepData},
		{annotation: "", deletedAt: deleted, want: remote.MustKeepData},
	}

	for _, test := range cases {
		object := &metav1.ObjectMeta{
			Annotations:       map[string]string{ocs.EraseAnnotation: test.annotation},
			DeletionTimestamp: test.deletedAt,
		}

		NewWithT(t).Expect(ConsentOf(object)).To(Equal(test.want), "%+v", test)
	}
}
