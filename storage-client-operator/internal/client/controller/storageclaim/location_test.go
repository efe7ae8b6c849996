package storageclaim

import (
	"testing"

	. "github.com/onsi/gomega"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
)

func TestWhichVolumesAGrantWouldLose(t *testing.T) {
	here := ocs.Location{RadosNamespace: "here"}
	there := ocs.Location{RadosNamespace: "there"}

	filesWithJournal := func(journal string) ocs.Location {
		return ocs.Location{SubvolumeGroup: "here", RadosNamespace: journal}
	}

	volumes := csi.Volumes{
		{Description: "volume", DataNamespace: "here"},
		{Description: "snapshot"},
	}

	cases := map[string]struct {
		granted  ocs.Location
		recorded *ocs.Location
		want     []string
	}{
		"the same location":                 {granted: here, recorded: &here},
		"the same location, with no record": {granted: here},
		"another location":                  {granted: there, recorded: &here, want: []string{"volume", "snapshot"}},
		"another location, with no record":  {granted: there, want: []string{"volume"}},
		"back from a wrong record":          {granted: here, recorded: &there, want: []string{"snapshot"}},
		"another journal": {
			granted:  filesWithJournal("new"),
			recorded: new(filesWithJournal("old")),
			want:     []string{"volume", "snapshot"},
		},
		"the default journal by name": {
			granted:  filesWithJournal("csi"),
			recorded: new(filesWithJournal("")),
		},
	}

	for name, test := range cases {
		lost := volumesLostAt(test.granted, test.recorded, volumes)

		NewWithT(t).Expect(lost).To(Equal(test.want), name)
	}
}
