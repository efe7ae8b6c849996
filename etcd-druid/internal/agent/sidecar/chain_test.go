package sidecar

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

func TestASessionContinuesOnlyACompleteChainOfItsOwnEra(t *testing.T) {
	g := NewWithT(t)

	full := fullFile(4, 0)
	catalog := format.Catalog{Files: []format.File{full, deltaFile(3, 6, 0), deltaFile(7, 9, 0)}}
	completeChain := chain{full: full, head: 9, headTaken: testNow, complete: true}
	g.Expect(latestChain(catalog, format.Era{})).To(Equal(completeChain))

	laterEra := format.Era{Kept: 6, First: 1000}
	g.Expect(latestChain(catalog, laterEra).complete).To(BeFalse())

	afterHole := deltaFile(12, 15, 0)
	catalog.Files = append(catalog.Files, afterHole)
	g.Expect(latestChain(catalog, format.Era{}).complete).To(BeFalse())

	catalog.Files[3].Excluded = true
	g.Expect(latestChain(catalog, format.Era{})).To(Equal(completeChain))
}
