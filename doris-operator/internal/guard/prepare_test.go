package guard

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

func TestDecide(t *testing.T) {
	tests := map[string]struct {
		roleFile    *string
		droppedFile string
		want        Plan
	}{
		"an empty FE": {
			droppedFile: "fe_1\n",
			want:        Plan{Empty: true},
		},
		"an FE that is still in the cluster": {
			roleFile:    new("#Mon\nrole=FOLLOWER\nname=fe_2\n"),
			droppedFile: "fe_1\nfe_22\n",
			want:        Plan{},
		},
		"a dropped FE": {
			roleFile:    new("role=FOLLOWER\r\nname=fe_2\r\n"),
			droppedFile: "fe_1\r\nfe_2",
			want:        Plan{DroppedName: "fe_2", Empty: true},
		},
		"a dropped FE with colons in its name": {
			roleFile:    new(`name=fd00\:\:1_9010_7`),
			droppedFile: "fd00::1_9010_7\n",
			want:        Plan{DroppedName: "fd00::1_9010_7", Empty: true},
		},
		"a role file with no name": {
			roleFile:    new(""),
			droppedFile: "\n\n",
			want:        Plan{},
		},
		"a dropped name in a comment": {
			roleFile:    new("#name=fe_1\nname=fe_2"),
			droppedFile: "fe_1",
			want:        Plan{},
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			g.Expect(Decide(test.roleFile, test.droppedFile)).To(Equal(test.want))
		})
	}
}

func TestOnlyADroppedFEsMetadataIsSetAside(t *testing.T) {
	fe := newContainer(t)
	fe.write("meta/"+RoleFile, "name=fe_1\n")
	fe.write("meta/bdb/0.jdb", "journal")

	fe.Expect(fe.Prepare()).To(BeZero())
	fe.Expect(fe.read("meta/bdb/0.jdb")).To(Equal("journal"))

	fe.write("orders/"+guardcontract.DroppedFile, "fe_1\n")

	fe.Expect(fe.Prepare()).To(Equal(Plan{DroppedName: "fe_1", Empty: true}))
	fe.Expect(filepath.Glob(fe.path("meta/*"))).To(ConsistOf(ContainSubstring("set-aside-")))
	fe.Expect(filepath.Glob(fe.path("meta/set-aside-*/*/*"))).To(
		ConsistOf(HaveSuffix("bdb/0.jdb"), HaveSuffix(RoleFile)))

	// At the next start, the FE is simply empty.
	fe.Expect(fe.Prepare()).To(Equal(Plan{Empty: true}))
}

func TestUnreadableMetadataIsNotMistakenForNone(t *testing.T) {
	fe := newContainer(t)

	// This makes RoleFile a directory, which cannot be read as a file.
	fe.write("meta/"+RoleFile+"/inside", "")

	fe.Expect(fe.Prepare()).Error().To(MatchError(ContainSubstring(RoleFile)))
}

func TestTheDefaultDirectoryShowsWhetherThereIsMetadata(t *testing.T) {
	const link = "default/" + RoleFile

	fe := newContainer(t)
	fe.Expect(fe.Prepare()).To(Equal(Plan{Empty: true}))
	fe.Expect(fe.path(link)).NotTo(BeAnExistingFile())

	fe.write("meta/"+RoleFile, "name=fe_1\n")
	fe.Expect(fe.Prepare()).To(BeZero())
	fe.Expect(fe.read(link)).To(Equal("name=fe_1\n"))

	fe.write("orders/"+guardcontract.DroppedFile, "fe_1")
	fe.Expect(fe.Prepare()).To(HaveField("DroppedName", "fe_1"))
	fe.Expect(fe.path(link)).NotTo(BeAnExistingFile())

	fe.MetaDir = fe.DefaultMetaDir
	fe.Expect(fe.Prepare()).To(Equal(Plan{Empty: true}))
	fe.Expect(os.Lstat(fe.path(link))).Error().To(MatchError(os.ErrNotExist), "Doris would write through the link")
}

func TestMetadataInTheDefaultDirectoryIsNotReplacedByALink(t *testing.T) {
	fe := newContainer(t)
	fe.write("default/"+RoleFile, "name=earlier\n")

	fe.Expect(fe.Prepare()).Error().NotTo(HaveOccurred())

	fe.Expect(fe.read("default/" + RoleFile)).To(Equal("name=earlier\n"))
}
