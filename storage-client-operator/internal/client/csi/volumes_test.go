package csi

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestAHandleGivesItsClusterIDOrNoneHoweverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id := rapid.StringMatching(`[a-z0-9-]{1,36}`).Draw(t, "ID")
		handle := fmt.Sprintf("0001-%04x-%s-0000000000000002-b0285c97-a0ce-11eb-8c66-0242ac110002", len(id), id)
		if got := ClusterIDOf(handle); got != id {
			t.Fatalf("%s gives %s", handle, got)
		}

		cut := handle[:rapid.IntRange(0, len(handle)).Draw(t, "length")]
		if got := ClusterIDOf(cut); got != id && got != "" {
			t.Fatalf("%s gives %s", cut, got)
		}
	})
}

func TestAVolumesAttributesNameItsPlace(t *testing.T) {
	g := NewWithT(t)

	g.Expect(placeIn(map[string]string{"radosNamespace": "images"})).To(Equal("images"))

	g.Expect(placeIn(map[string]string{
		"subvolumePath":  "/volumes/group/csi-vol-1/uuid",
		"radosNamespace": "journal",
	})).To(Equal("group"))

	g.Expect(placeIn(nil)).To(BeEmpty())
}
