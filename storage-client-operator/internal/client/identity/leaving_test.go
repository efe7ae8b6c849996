package identity

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

func TestConsentTakesBothTheAnnotationAndADeletion(t *testing.T) {
	g := NewWithT(t)

	annotated := func(value string, deleted *metav1.Time) *metav1.ObjectMeta {
		return &metav1.ObjectMeta{
			Annotations:       map[string]string{ocs.EraseAnnotation: value},
			DeletionTimestamp: deleted,
		}
	}

	g.Expect(ConsentOf(annotated("true", &metav1.Time{}))).To(BeEquivalentTo(true))
	g.Expect(ConsentOf(annotated("true", nil))).To(BeEquivalentTo(false))
	g.Expect(ConsentOf(annotated("false", &metav1.Time{}))).To(BeEquivalentTo(false))
	g.Expect(ConsentOf(annotated("", &metav1.Time{}))).To(BeEquivalentTo(false))
}
