package csi

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestAHandleIsReadByItsLength(t *testing.T) {
	clusterIDs := map[string]string{
		"0001-0011-openshift-storage-0000000000000001-uuid": "openshift-storage",

		"0001-00ff-short": "",
		"static-image":    "",
		"":                "",
	}

	for handle, want := range clusterIDs {
		NewWithT(t).Expect(ClusterIDInHandle(handle)).To(Equal(want), handle)
	}
}

func TestAHandleGivesItsClusterIDOrNoneHoweverItIsCut(t *testing.T) {
	const format = "0001-%04x-%s-0000000000000002-b0285c97-a0ce-11eb-8c66-0242ac110002"

	rapid.Check(t, func(t *rapid.T) {
		clusterID := rapid.StringMatching(`[a-z0-9-]{1,36}`).Draw(t, "ID")
		handle := fmt.Sprintf(format, len(clusterID), clusterID)

		if got := ClusterIDInHandle(handle); got != clusterID {
			t.Fatalf("%s gives %s", handle, got)
		}

		length := rapid.IntRange(0, len(handle)).Draw(t, "length")
		truncated := handle[:length]

		if got := ClusterIDInHandle(truncated); got != clusterID && got != "" {
			t.Fatalf("%s gives %s", truncated, got)
		}
	})
}
