package storageclaim

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

func TestWhatAnOfferWouldStrand(t *testing.T) {
	here := ocs.Location{RadosNamespace: "here"}
	there := ocs.Location{RadosNamespace: "there"}
	files := func(journal string) *ocs.Location {
		return &ocs.Location{SubvolumeGroup: "here", RadosNamespace: journal}
	}
	holdings := []csi.Holding{{Description: "volume", Place: "here"}, {Description: "snapshot"}}

	cases := map[string]struct {
		offered  ocs.Location
		recorded *ocs.Location
		want     []string
	}{
		"the same place":                 {offered: here, recorded: &here},
		"the same place, with no record": {offered: here},
		"another place":                  {offered: there, recorded: &here, want: []string{"volume", "snapshot"}},
		"another place, with no record":  {offered: there, want: []string{"volume"}},
		"back from a wrong record":       {offered: here, recorded: &there, want: []string{"snapshot"}},
		"another journal": {
			offered:  *files("new"),
			recorded: files("old"),
			want:     []string{"volume", "snapshot"},
		},
		"the default journal by name": {offered: *files("csi"), recorded: files("")},
	}

	for name, each := range cases {
		NewWithT(t).Expect(strandedBy(each.offered, each.recorded, holdings)).To(Equal(each.want), name)
	}
}

func TestAClaimThatNamesNoClientGetsOnlyAnUnambiguousOne(t *testing.T) {
	g := NewWithT(t)

	named := func(name, isDefault string) ocs.StorageClient {
		return ocs.StorageClient{ObjectMeta: metav1.ObjectMeta{
			Name:        name,
			Annotations: map[string]string{ocs.DefaultAnnotation: isDefault},
		}}
	}

	g.Expect(choose(nil)).To(BeEmpty())
	g.Expect(choose([]ocs.StorageClient{named("a", "")})).To(Equal("a"))
	g.Expect(choose([]ocs.StorageClient{named("a", ""), named("b", "true")})).To(Equal("b"))
	g.Expect(choose([]ocs.StorageClient{named("a", ""), named("b", "")})).To(BeEmpty())
	g.Expect(choose([]ocs.StorageClient{named("a", "true"), named("b", "true")})).To(BeEmpty())
}
