package storageclaim

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
)

func TestAClaimThatNamesNoClientGetsOnlyAnUnambiguousOne(t *testing.T) {
	g := NewWithT(t)

	annotated := func(name, value string) ocs.StorageClient {
		annotations := map[string]string{ocs.DefaultAnnotation: value}

		return ocs.StorageClient{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: annotations}}
	}
	ordinary := func(name string) ocs.StorageClient { return annotated(name, "") }
	defaultClient := func(name string) ocs.StorageClient { return annotated(name, "true") }

	g.Expect(chooseClient(nil)).To(BeEmpty())
	g.Expect(chooseClient([]ocs.StorageClient{ordinary("a")})).To(Equal("a"))
	g.Expect(chooseClient([]ocs.StorageClient{ordinary("a"), defaultClient("b")})).To(Equal("b"))
	g.Expect(chooseClient([]ocs.StorageClient{ordinary("a"), ordinary("b")})).To(BeEmpty())
	g.Expect(chooseClient([]ocs.StorageClient{defaultClient("a"), defaultClient("b")})).To(BeEmpty())
}
