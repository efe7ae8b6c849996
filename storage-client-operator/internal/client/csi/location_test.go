package csi

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAVolumesAttributesNameItsDataNamespace(t *testing.T) {
	g := NewWithT(t)

	image := map[string]string{"radosNamespace": "images"}
	subvolume := map[string]string{"subvolumePath": "/volumes/group/csi-vol-1/uuid", "radosNamespace": "journal"}

	g.Expect(dataNamespaceIn(image)).To(Equal("images"))
	g.Expect(dataNamespaceIn(subvolume)).To(Equal("group"))
	g.Expect(dataNamespaceIn(nil)).To(BeEmpty())
}
