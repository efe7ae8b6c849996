package component_test

import (
	"bytes"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/example/api"
)

type sizeIntent struct {
	Size int `json:"size,omitempty"`
}

var sizeRecord = component.Record[sizeIntent]{
	Key:         "size",
	BoundToName: true,
	Check: func(intent sizeIntent) error {
		if intent.Size < 0 {
			return errors.New("the size is negative")
		}

		return nil
	},
}

func siteNamed(name string) site {
	return &api.Website{ObjectMeta: metav1.ObjectMeta{Namespace: "blue", Name: name}}
}

func TestARecordIsStoredAsOneJSONObject(t *testing.T) {
	g := NewWithT(t)
	resource := siteNamed("a")
	unbound := component.Record[sizeIntent]{Key: "size"}

	g.Expect(sizeRecord.Entry(resource, sizeIntent{Size: 3})).To(HaveKeyWithValue("size", `{"for":"blue/a","size":3}`))
	g.Expect(sizeRecord.Entry(resource, sizeIntent{})).To(HaveKeyWithValue("size", `{"for":"blue/a"}`))
	g.Expect(unbound.Entry(resource, sizeIntent{Size: 3})).To(HaveKeyWithValue("size", `{"size":3}`))
	g.Expect(unbound.Entry(resource, sizeIntent{})).To(HaveKeyWithValue("size", `{}`))
}

func TestARecordIsReadOnlyByTheResourceThatItWasWrittenFor(t *testing.T) {
	g := NewWithT(t)
	stored := sizeRecord.Entry(siteNamed("a"), sizeIntent{Size: 3})

	g.Expect(sizeRecord.Read(siteNamed("a"), stored)).To(Equal(&sizeIntent{Size: 3}))
	g.Expect(sizeRecord.Read(siteNamed("copy"), stored)).To(BeNil())
	g.Expect(sizeRecord.Read(siteNamed("a"), sizeRecord.Removal())).To(BeNil())
	g.Expect(sizeRecord.Read(siteNamed("a"), nil)).To(BeNil())
}

func TestADamagedRecordIsRefusedWithTheRemedy(t *testing.T) {
	for _, text := range []string{
		`{"for":`,
		`[3]`,
		`{"for":"blue/a","size":"three"}`,
		`{"for":"blue/a","size":-1}`,
		`{"for":"blue/a","version":0}`,
	} {
		_, err := sizeRecord.Read(siteNamed("a"), map[string]string{"size": text})

		NewWithT(t).Expect(err).To(MatchError(MatchRegexp("the record size has been damaged .* Remove it")), text)
	}
}

func TestARecordIsUpgradedButNeverMisreadByAnEarlierRelease(t *testing.T) {
	g := NewWithT(t)
	resource := siteNamed("a")

	type replicasIntent struct {
		Replicas int `json:"replicas"`
	}

	renameSize := func(stored []byte) ([]byte, error) {
		return bytes.Replace(stored, []byte(`"size"`), []byte(`"replicas"`), 1), nil
	}
	later := component.Record[replicasIntent]{
		Key:         "size",
		BoundToName: true,
		Upgrades:    []func([]byte) ([]byte, error){renameSize},
	}

	first := sizeRecord.Entry(resource, sizeIntent{Size: 3})
	g.Expect(later.Read(resource, first)).To(Equal(&replicasIntent{Replicas: 3}))

	second := later.Entry(resource, replicasIntent{Replicas: 5})
	g.Expect(second).To(HaveKeyWithValue("size", `{"for":"blue/a","version":2,"replicas":5}`))
	g.Expect(later.Read(resource, second)).To(Equal(&replicasIntent{Replicas: 5}))
	g.Expect(sizeRecord.Read(resource, second)).Error().To(MatchError(component.ErrNewerRecord))
}

func TestARecordCannotHaveAFieldOfTheLibrarys(t *testing.T) {
	type release struct{ Version string }

	record := component.Record[release]{Key: "release"}

	NewWithT(t).Expect(func() { record.Entry(siteNamed("a"), release{}) }).To(PanicWith(ContainSubstring(`"version"`)))
}
